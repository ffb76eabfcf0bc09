// The part of Pi's API for extensions that our plugin uses.

export interface Message {
  readonly role: string;
  readonly content?: string | readonly { readonly type: string; readonly text?: string }[];
  readonly stopReason?: string;
  readonly errorMessage?: string;
}

export interface SessionEntry {
  readonly timestamp: string;
  readonly message?: Message;
}

export interface Context {
  readonly cwd: string;
  /** Older versions have only `hasUI`. */
  readonly mode?: string;
  readonly hasUI: boolean;
  readonly sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getSessionName(): string | undefined;
    /** Oldest first. */
    getBranch(): readonly SessionEntry[];
  };
  isIdle(): boolean;
}

export interface PiEvent {
  readonly systemPrompt?: string;
  readonly systemPromptOptions?: { readonly sections?: Record<string, string> };
  /** Of a dialog. */
  readonly kind?: string;
}

export interface Pi {
  on(event: string, handler: (event: PiEvent, context: Context) => unknown): void;
  sendUserMessage(text: string, options: { readonly deliverAs: 'followUp' }): void;
  registerMcpServer(name: string, server: object): void;
}
