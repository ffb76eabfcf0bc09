import * as l10n from '@vscode/l10n';
import type { z } from 'zod';
import type { HeldAgents } from '../keepAlive/heldAgents';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { action, type Actions } from '../system/action';
import type { Ui } from '../system/ui';
import { onSession, onTerminal } from '../workspaces/arguments';
import type { Targets } from '../workspaces/targets';
import type { Opener } from './opener';

interface Parts {
  readonly agentStates: AgentStates;
  readonly heldAgents: Pick<HeldAgents, 'stop'>;
  readonly opener: Opener;
  readonly targets: Targets;
  readonly ui: Ui;
}

const onAgent = onTerminal.extend(onSession.shape);

/** For the agents that run without a tab. */
export function heldActions({ agentStates, heldAgents, opener, targets, ui }: Parts): Actions {
  async function stateOf({ session, ...where }: z.infer<typeof onAgent>): Promise<AgentState | undefined> {
    if (session === undefined || where.terminal !== undefined)
      return agentStates.ofTerminal((await targets.terminal(where))?.terminal.id ?? '');
    const state = agentStates.ofSession(session);
    if (!state) throw new Error(l10n.t('That session is not running.'));
    return state;
  }

  return {
    attachAgent: action({
      title: 'Attach',
      inPalette: false,
      menus: [{ on: 'agent', when: 'unseen', group: '1_open@1' }],
      argument: onAgent,
      async run(argument) {
        const state = await stateOf(argument);
        if (state?.unseenIn !== undefined) await opener.attach(state.unseenIn, state.title);
        else if (state?.isOpen && state.saved) await opener.goTo(state.saved);
        else if (state) throw new Error(l10n.t('"{0}" no longer runs without a tab.', state.title));
      },
    }),

    stopAgent: action({
      title: 'Stop',
      inPalette: false,
      menus: [{ on: 'agent', when: 'unseen', group: '9_close@1' }],
      argument: onAgent,
      async run(argument) {
        const state = await stateOf(argument);
        if (!state || (!state.isOpen && !state.session)) return;
        const { unseenIn, title, phase } = state;
        if (unseenIn === undefined) throw new Error(l10n.t('"{0}" no longer runs without a tab.', title));
        const question = l10n.t('Stop "{0}" in the middle of its turn?', title);
        const isBusy = phase === 'working' || phase === 'waiting';
        if (
          isBusy &&
          !(await ui.confirm(question, l10n.t('The conversation stays in the history.'), l10n.t('Stop')))
        )
          return;
        await heldAgents.stop([unseenIn]);
      },
    }),
  };
}
