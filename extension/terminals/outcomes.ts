import * as l10n from '@vscode/l10n';
import type { AgentId, SavedTerminal } from '../../shared/model';
import { agents } from '../agents';
import { Emitter } from '../system/events';
import { launchFolderOf } from '../workspaces/lookup';
import { notInstalledMessage } from '../launch/executables';
import type { RestoreQuestion, Step } from '../launch/planRestore';

/** What the last restore did with a terminal. Whether a launch then worked is read from the terminal. */
export type Outcome = Origin &
  (
    | { readonly kind: 'pending' | 'resumed' | 'fresh' | 'reattached' | 'declined' }
    | { readonly kind: 'elsewhere'; readonly holder?: string }
    | { readonly kind: 'failed'; readonly reason: string; readonly missingAgent?: AgentId }
  );

export interface Origin {
  /** The terminal has just been made, so it is not coming back. */
  readonly isNew?: boolean;
}

export function outcomeOf(step: Step): Outcome {
  switch (step.action) {
    case 'resume':
      return { kind: 'resumed' };
    case 'fresh':
      return { kind: 'fresh' };
    case 'reattach':
      return { kind: 'reattached' };
    case 'ask':
      return { kind: 'pending' };
    case 'elsewhere':
      return { kind: 'elsewhere', holder: step.holder };
    case 'skip':
      return step.cause === 'not-installed'
        ? { kind: 'failed', reason: notInstalledMessage(agents[step.agent]), missingAgent: step.agent }
        : { kind: 'failed', reason: step.reason };
  }
}

export function outcomeOfDeclining(terminal: SavedTerminal, question: RestoreQuestion): Outcome {
  if (question === 'folder')
    return { kind: 'failed', reason: l10n.t('Its folder is gone: {0}', launchFolderOf(terminal)) };
  if (question === 'lost-conversation') return { kind: 'failed', reason: l10n.t('Its transcript is gone.') };
  return { kind: 'declined' };
}

/** The outcomes that the user has not dismissed yet, by terminal id. */
export class Outcomes {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #outcomes = new Map<string, Outcome>();

  get all(): ReadonlyMap<string, Outcome> {
    return this.#outcomes;
  }

  set(terminalId: string, outcome: Outcome): void {
    this.#outcomes.set(terminalId, outcome);
    this.#changed.fire();
  }

  /** Leaves alone any outcome that a later restore has set meanwhile. */
  dismissAfter(delayMs: number, terminalIds: readonly string[]): void {
    const current = new Map(this.#outcomes);
    const unchanged = (id: string): boolean => this.#outcomes.get(id) === current.get(id);
    setTimeout(() => this.dismiss(terminalIds.filter(unchanged)), delayMs).unref();
  }

  dismiss(terminalIds: readonly string[]): void {
    for (const id of terminalIds) this.#outcomes.delete(id);
    this.#changed.fire();
  }
}
