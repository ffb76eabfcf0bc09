// The part of opencode 1.19.5's interface for terminal plugins that we use.

export interface Session {
  readonly id: string;
  readonly parentID?: string;
  readonly directory: string;
  readonly title: string;
  readonly revert?: { readonly messageID: string };
}

export interface Model {
  readonly providerID: string;
  readonly modelID: string;
}

export interface Failure {
  readonly name: string;
  readonly data?: { readonly message?: string };
}

export interface Message {
  readonly id: string;
  readonly role: 'user' | 'assistant';
  readonly time: { readonly created: number; readonly completed?: number };
  readonly agent?: string;
  readonly model?: Model & { readonly variant?: string };
  readonly finish?: string;
  readonly error?: Failure;
  /** True for the reply that a compaction leaves. */
  readonly summary?: unknown;
}

export interface Part {
  readonly type: string;
  readonly text?: string;
  readonly tool?: string;
  readonly callID?: string;
  readonly state?: { readonly status: string; readonly input?: unknown };
}

interface Request {
  readonly id: string;
  readonly sessionID: string;
  readonly tool?: { readonly messageID: string; readonly callID: string };
}

export interface PermissionRequest extends Request {
  readonly permission: string;
}

export interface QuestionRequest extends Request {
  readonly questions: readonly {
    readonly multiple?: boolean;
    readonly options: readonly { readonly label: string }[];
  }[];
}

export interface Status {
  readonly type: 'idle' | 'busy' | 'retry';
}

interface Events {
  'session.created': { readonly info: Session };
  'session.updated': { readonly info: Session };
  'session.status': { readonly sessionID: string; readonly status: Status };
  'session.error': { readonly sessionID?: string; readonly error?: Failure };
  'permission.asked': PermissionRequest;
  'server.instance.disposed': { readonly directory: string };
}

/** It does not reject when opencode refuses. */
type Call<Data = unknown> = (given: object) => Promise<{ readonly data?: Data; readonly error?: unknown }>;

export interface Api {
  readonly route: {
    readonly current: { readonly name: string; readonly params?: { readonly sessionID?: string } };
    navigate(name: 'session', params: { sessionID: string }): void;
  };
  readonly state: {
    readonly ready: boolean;
    readonly path: { readonly directory: string };
    readonly provider: readonly { readonly id: string; readonly models: object }[];
    readonly session: {
      get(id: string): Session | undefined;
      /** The last hundred, once the session has been shown. */
      messages(id: string): readonly Message[];
      status(id: string): Status | undefined;
      permission(id: string): readonly PermissionRequest[];
      question(id: string): readonly QuestionRequest[];
    };
    part(messageId: string): readonly Part[];
  };
  readonly client: {
    readonly session: {
      readonly get: Call<Session>;
      readonly messages: Call<readonly { readonly info: Message }[]>;
      readonly promptAsync: Call;
    };
    /** Only this one takes an id. 1.17.0 lacks it. */
    readonly v2?: { readonly session?: { readonly create?: Call } };
    readonly permission: { readonly reply: Call };
    readonly question: { readonly reply: Call; readonly reject: Call };
    readonly mcp: { readonly add: Call; readonly status: Call<object> };
    /** All but those of servers. */
    readonly tool: { readonly ids: Call<readonly string[]> };
  };
  readonly event: {
    on<Type extends keyof Events>(type: Type, listener: (event: { properties: Events[Type] }) => void): void;
  };
  readonly keymap: { dispatchCommand(name: string): unknown };
  readonly slots: { register(plugin: { slots: { app(): null } }): void };
  readonly lifecycle: { onDispose(listener: () => void): void };
}
