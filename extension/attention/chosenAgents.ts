import * as l10n from '@vscode/l10n';
import type { z } from 'zod';
import type { AgentStates } from '../sessions/state/agentStates';
import { messageOf } from '../system/errors';
import type { onAgents } from '../workspaces/arguments';
import { holdersOf, type Located } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly agentStates: AgentStates;
  readonly targets: Targets;
}

/** The saved terminals that an action's argument names, by themselves or by their session. */
export async function chosenAgents(
  { session, ...argument }: z.infer<typeof onAgents>,
  { store, agentStates, targets }: Parts,
): Promise<Located[]> {
  if (session === undefined || argument.terminal !== undefined) return targets.terminals(argument);
  const found = agentStates.ofSession(session)?.saved ?? holdersOf(session, store.workspaces)[0];
  if (!found) throw new Error(l10n.t('Add the session to a workspace first.'));
  return [found];
}

/** One agent's refusal stops no other. Returns those that did not refuse. */
export async function tryEach(
  chosen: readonly Located[],
  act: (located: Located) => Promise<void>,
  refusals: string[],
): Promise<Located[]> {
  const done: Located[] = [];
  for (const located of chosen) {
    await act(located).then(
      () => done.push(located),
      (error: unknown) => refusals.push(messageOf(error)),
    );
  }
  return done;
}
