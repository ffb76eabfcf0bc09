import { newSessionId } from '../sessionId';
import type { Api, Session } from './api';

/** With `--continue` and nothing to continue, it stays at its start page. */
const CONTINUES_WITHIN_MS = 10_000;

export interface OnScreen {
  readonly id: string;
  /** Undefined at the start page. Its id is ours, and becomes a session's when we bring the first message. */
  readonly session?: Session;
}

/** Tells which conversation the terminal shows. */
export class Screen {
  #shown: OnScreen | undefined;
  /** By session, whether it has messages. Undefined while that is being asked. */
  readonly #hasMessages = new Map<string, boolean | undefined>();
  readonly #passesStartPageUntil: number;

  /** `flags` may make it leave the start page by itself, which then must not pass for a new conversation. */
  constructor(
    private readonly api: Api,
    flags: readonly string[],
  ) {
    const has = (pattern: RegExp): boolean => flags.some((word) => pattern.test(word));
    const patience = has(/^(-c|--continue|--prompt)(=|$)/) ? CONTINUES_WITHIN_MS : 0;
    this.#passesStartPageUntil = has(/^(-s|--session)/) ? Infinity : Date.now() + patience;
  }

  /** Undefined while it is loading one. */
  look(): OnScreen | undefined {
    const { name, params } = this.api.route.current;
    const last = this.#shown;
    if (name === 'home') {
      if (!last && Date.now() < this.#passesStartPageUntil) return undefined;
      // An older version cannot give a session our id, so its start page has none.
      if (!this.api.client.v2?.session?.create) return (this.#shown = undefined);
      return (this.#shown = last && !last.session ? last : { id: newSessionId() });
    }
    // Any other page, such as that of a diff, lies over the conversation.
    if (name !== 'session') return last;
    const session = this.rootOf(params?.sessionID ?? '');
    if (!session || (session.id !== last?.id && !this.#isLoaded(session.id))) return undefined;
    return (this.#shown = { id: session.id, session });
  }

  /** The conversation that a subagent works for, else the session itself. */
  rootOf(id: string): Session | undefined {
    const session = this.api.state.session.get(id);
    return session?.parentID === undefined ? session : (this.rootOf(session.parentID) ?? session);
  }

  /** Only then has it taken up the agent and model of the last prompt. */
  #isLoaded(sessionID: string): boolean {
    if (this.api.state.session.messages(sessionID).length > 0) return true;
    if (!this.#hasMessages.has(sessionID)) {
      this.#hasMessages.set(sessionID, undefined);
      this.api.client.session.messages({ sessionID, limit: 1 }).then(
        ({ data }) => this.#hasMessages.set(sessionID, !!data?.length),
        () => this.#hasMessages.delete(sessionID),
      );
    }
    // Behind a subagent's page, it is not loaded at all.
    const isOpen = this.api.route.current.params?.sessionID === sessionID;
    return !isOpen || this.#hasMessages.get(sessionID) === false;
  }
}
