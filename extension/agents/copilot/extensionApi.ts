// The part of Copilot's API for extensions that our plugin uses.
import type { Fields } from '../fields';

/** In the launch's folder, until the first session has taken the name in it. */
export const NAME_FILE = 'name.txt';
/** Likewise, until the first session has been set to manual approval. */
export const MANUAL_FILE = 'manual.txt';
/** In the launch's folder, if it has taken the place of Copilot's library for extensions. */
export const SDK_FOLDER = 'sdk';

export interface LiveEvent {
  readonly type: string;
  readonly data: Fields;
  readonly timestamp: string;
  /** Of a subagent. */
  readonly agentId?: string;
}

type Handled = Promise<{ readonly success: boolean }>;

export interface Session {
  readonly sessionId: string;
  /** Its folder in `session-state`. A session that runs elsewhere has none. */
  readonly workspacePath?: string;
  on(handler: (event: LiveEvent) => void): void;
  send(message: { readonly prompt: string }): Promise<unknown>;
  /** Not public, but the only way to the requests that concern the terminal and not one session. */
  readonly connection?: {
    sendRequest(method: 'session.getForeground', given: object): Promise<{ readonly sessionId?: string }>;
    onNotification(method: 'session.lifecycle', handler: (event: Fields) => void): void;
  };
  readonly rpc: {
    readonly metadata: {
      snapshot(): Promise<{ readonly workingDirectory: string; readonly workspace?: Fields }>;
      isProcessing(): Promise<{ readonly processing: boolean }>;
    };
    readonly name: { set(given: { readonly name: string }): Promise<unknown> };
    readonly permissions: {
      getMode(): Promise<Fields>;
      setMode(given: { readonly mode: 'manual' }): Handled;
      pendingRequests(): Promise<{ readonly items: readonly { requestId: string; request: unknown }[] }>;
    };
    readonly ui: {
      handlePendingElicitation(given: { requestId: string; result: object }): Handled;
      handlePendingExitPlanMode(given: { requestId: string; response: object }): Handled;
    };
  };
}

export interface Sdk {
  joinSession(config: { readonly systemMessage?: { mode: 'append'; content: string } }): Promise<Session>;
}
