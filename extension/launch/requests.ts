import type { Start } from '../agents';
import { savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';

/** What a launch has been asked to do beyond what is saved. */
export interface LaunchRequest {
  readonly start: Start;
  readonly once: readonly string[];
  /** The user has only agreed to the saved conversation, and asked for nothing more. */
  readonly onlyConfirmed?: boolean;
  /** The user has just chosen its account. */
  readonly inOwnAccount?: boolean;
  /** The user wants it though it may still run elsewhere. */
  readonly evenIfRunning?: boolean;
}

/**
 * Each is kept until its agent has had it, so that Retry loses neither a choice nor a first prompt.
 * It lapses once its terminal has another conversation, which it would otherwise push out.
 */
export class LaunchRequests {
  /** By terminal id. */
  readonly #pending = new Map<string, { readonly request: LaunchRequest; readonly savedThen?: string }>();

  constructor(private readonly store: Pick<WorkspaceStore, 'locate'>) {}

  set(terminalId: string, request: LaunchRequest): void {
    this.#pending.set(terminalId, { request, savedThen: this.#savedIn(terminalId) });
  }

  get(terminalId: string): LaunchRequest | undefined {
    const pending = this.#pending.get(terminalId);
    return pending?.savedThen === this.#savedIn(terminalId) ? pending?.request : undefined;
  }

  delete(terminalId: string): void {
    this.#pending.delete(terminalId);
  }

  #savedIn(terminalId: string): string | undefined {
    return savedSessionIdOf(this.store.locate(terminalId)?.terminal);
  }
}
