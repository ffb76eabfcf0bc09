import * as l10n from '@vscode/l10n';
import { labelOfAgent } from '../agents';
import type { Outcomes } from '../terminals/outcomes';
import type { WorkspaceStore } from '../workspaces/store';

/** From here on a code is a signal's, as at a shutdown, and no failure of the agent's. */
const FIRST_SIGNAL_CODE = 128;

export const isFailure = (code: number): boolean => code > 0 && code < FIRST_SIGNAL_CODE;

export interface EndingParts {
  readonly store: Pick<WorkspaceStore, 'locate'>;
  readonly outcomes: Outcomes;
}

/** With no tab to look at, its row says how it ended. Without a code, its holder was killed. */
export function noteFailure(
  terminalId: string,
  { code, said }: { readonly code?: number; readonly said?: string },
  { store, outcomes }: EndingParts,
): void {
  const saved = store.locate(terminalId)?.terminal;
  if (saved?.kind !== 'agent') return;
  const { label } = labelOfAgent(saved.agent);
  const what =
    code === undefined
      ? l10n.t('{0} ended, since the process that kept it alive was killed.', label)
      : l10n.t('{0} exited with code {1} while no tab showed it.', label, code);
  outcomes.set(terminalId, { kind: 'failed', reason: said === undefined ? what : `${what} ${said}` });
}
