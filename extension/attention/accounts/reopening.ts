// The steps by which an agent is stopped and resumed in the same row.
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import type { Restorer } from '../../launch/restorer';
import { resultsOf } from '../../launch/results';
import type { RunningSession } from '../../sessions/session';
import { waitUntil } from '../../system/events';
import type { Outcomes } from '../../terminals/outcomes';
import type { SleeperParts } from '../putToSleep';

export interface ReopeningParts extends SleeperParts {
  readonly restorer: Restorer;
  readonly outcomes: Outcomes;
}

/** One that is still starting by then is left to it. */
const START_MS = 600_000;
const EXIT_MS = 20_000;
const EXIT_CHECK_MS = 100;

/** Its row is loading from here on, so that no click opens it, and no orchestrator is told that it has exited. */
export function stop(terminalId: string, { window, outcomes }: ReopeningParts): void {
  outcomes.set(terminalId, { kind: 'pending' });
  window.close(window.get(terminalId));
}

/** An agent writes to its transcript as it ends, and must not be left to go on by itself. */
export async function untilEnded(
  { owner }: RunningSession,
  { processes, liveSessions }: ReopeningParts,
): Promise<void> {
  const deadline = Date.now() + EXIT_MS;
  while (owner.kind === 'interactive' && (await processes.find(owner.pid))) {
    if (Date.now() > deadline) throw new Error(l10n.t('Its process {0} has not stopped.', owner.pid));
    await delay(EXIT_CHECK_MS);
  }
  await liveSessions.refresh();
}

export async function resume(
  terminalId: string,
  sessionId: string,
  { inOwnAccount }: { readonly inOwnAccount: boolean },
  parts: ReopeningParts,
): Promise<void> {
  const { restorer, outcomes, window } = parts;
  const start = { kind: 'resume', id: sessionId } as const;
  restorer.request(terminalId, { start, once: [], onlyConfirmed: true, inOwnAccount });
  // A restore leaves a pending terminal to whoever made it so.
  outcomes.dismiss([terminalId]);
  await restorer.restore([terminalId]);
  // The account may first ask for a login, or whether to trust the folder, and a no is the user's Cancel.
  const isStarting = (): boolean => {
    const phase = window.get(terminalId)?.run.phase;
    return phase === 'opening' || phase === 'starting' || outcomes.all.get(terminalId)?.kind === 'pending';
  };
  await waitUntil(() => !isStarting(), parts.agentStates.onDidChange, START_MS);
  const progress = resultsOf([terminalId], parts)[0]?.progress;
  if (progress?.state === 'failed') throw new Error(progress.reason);
  if (progress?.state === 'elsewhere') throw new Error(l10n.t('It is running already.'));
  if (!isStarting() && window.get(terminalId)?.run.phase !== 'live')
    throw new Error(l10n.t('It was not opened.'));
  outcomes.dismiss([terminalId]);
}
