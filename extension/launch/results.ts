import type { SavedTerminal } from '../../shared/model';
import { waitUntil } from '../system/events';
import { isAtStartDialog } from '../windows/terminalState';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import type { Outcome, Outcomes } from '../terminals/outcomes';
import { type RestoreProgress, progressOf } from '../terminals/progress';

export interface RestoreResult {
  readonly terminal: SavedTerminal;
  readonly outcome: Outcome;
  readonly progress: RestoreProgress;
}

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly outcomes: Outcomes;
}

/** An agent at a dialog that we cannot see can take any time. Its row goes on telling the story. */
const PATIENCE_MS = 30_000;

export function resultsOf(
  terminalIds: readonly string[],
  { store, window, outcomes }: Parts,
): RestoreResult[] {
  return terminalIds.flatMap((id) => {
    const terminal = store.locate(id)?.terminal;
    const outcome = outcomes.all.get(id);
    if (!terminal || !outcome) return [];
    return [{ terminal, outcome, progress: progressOf(terminal, outcome, window.get(id), Date.now()) }];
  });
}

/** Waits for the launched agents to show up, to fail or to ask something. */
export async function settledResultsOf(
  terminalIds: readonly string[],
  parts: Parts,
): Promise<RestoreResult[]> {
  const isSettled = ({ terminal, progress }: RestoreResult): boolean => {
    const open = parts.window.get(terminal.id);
    return progress.state !== 'pending' || (open !== undefined && isAtStartDialog(open));
  };
  const settled = (): boolean => resultsOf(terminalIds, parts).every(isSettled);
  await waitUntil(settled, parts.window.onDidChange, PATIENCE_MS);
  return resultsOf(terminalIds, parts);
}
