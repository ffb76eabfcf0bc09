import * as l10n from '@vscode/l10n';
import { continueAtResetIn, continueAtResetMessage, willContinue } from '../messages/atReset';
import { limitOf } from '../sessions/state/agentState';
import { action, type Actions } from '../system/action';
import { onAgents } from '../workspaces/arguments';
import type { Located } from '../workspaces/lookup';
import { chosenAgents, tryEach } from './chosenAgents';
import { replierOf } from './replyActions';

type Parts = Parameters<typeof replierOf>[0];

export function limitActions(parts: Parts): Actions {
  const { agentStates, messageFiles, messageQueue } = parts;
  const { whyNoReply } = replierOf(parts);

  /** Does nothing to an agent that has gone on, so a late second click is harmless. */
  async function schedule(located: Located): Promise<void> {
    const { workspace, terminal } = located;
    const problem = await whyNoReply(located);
    const state = agentStates.ofTerminal(terminal.id);
    if (state?.status === 'waiting') return;
    if (problem !== undefined) throw new Error(problem);
    const limit = state && limitOf(state);
    if (!limit) return;
    const { messages } = await messageFiles.read(workspace.id);
    if (willContinue(state, messages)) return;
    const message = continueAtResetMessage(terminal, { ...limit, sessionId: state.id }, messages);
    await messageQueue.post(workspace.id, message);
  }

  async function cancel({ workspace, terminal }: Located): Promise<void> {
    await messageFiles.reload();
    const message = continueAtResetIn(messageFiles.get(workspace.id).messages, terminal.id);
    if (message) await messageQueue.cancel(workspace.id, message.id, l10n.t('The user cancelled it.'));
  }

  const forEach = (act: (located: Located) => Promise<void>) =>
    async function run(argument: Parameters<typeof chosenAgents>[0]): Promise<void> {
      const refusals: string[] = [];
      await tryEach(await chosenAgents(argument, parts), act, refusals);
      if (refusals.length > 0) throw new Error(refusals.join(' '));
    };

  return {
    continueAtReset: action({
      title: 'Continue at Reset',
      inPalette: false,
      menus: [{ on: 'agent', when: 'canContinueAtReset', group: '2_run@0' }],
      argument: onAgents,
      run: forEach(schedule),
    }),

    cancelContinueAtReset: action({
      title: 'Cancel Continue at Reset',
      inPalette: false,
      argument: onAgents,
      run: forEach(cancel),
    }),
  };
}
