import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { Id } from '../../shared/model';
import { SessionId } from '../../shared/sessions';
import { action, type Actions } from '../system/action';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import { socketOf } from '../windows/goToWindow';
import { requestAction } from '../windows/requests';
import type { ThisWindow } from '../windows/thisWindow';
import { onSession, onTerminal } from '../workspaces/arguments';
import type { Targets } from '../workspaces/targets';
import type { SessionAssigner } from './assigner';
import type { Dismissals } from './dismissals';
import { isClosable, type SessionNavigator } from './navigator';
import type { AgentState } from './state/agentState';
import type { AgentStates } from './state/agentStates';
import type { SessionTargets } from './targets';

interface Parts {
  readonly window: ThisWindow;
  readonly agentStates: AgentStates;
  readonly navigator: SessionNavigator;
  readonly dismissals: Dismissals;
  readonly assigner: SessionAssigner;
  readonly targets: Targets;
  readonly sessionTargets: SessionTargets;
  readonly editor: Editor;
  readonly ui: Ui;
}

export function liveSessionActions(parts: Parts): Actions {
  const { window, agentStates, navigator, dismissals, assigner, targets, sessionTargets, editor, ui } = parts;

  async function close(live: AgentState): Promise<void> {
    const busy = live.phase === 'working' || live.phase === 'waiting';
    const question = l10n.t('Close "{0}" in the middle of its turn?', live.title);
    if (
      busy &&
      !(await ui.confirm(question, l10n.t('The conversation stays in the history.'), l10n.t('Close')))
    )
      return;
    const place = agentStates.ofSession(live.id)?.place;
    const closed = await (place?.kind === 'window'
      ? requestAction(socketOf(place.window), 'closeHere', { session: live.id })
      : navigator.act('close', live.id));
    if (closed !== true) throw new Error(l10n.t('Its tab was not found, so nothing was closed.'));
  }

  return {
    closeSession: action({
      title: 'Close or Dismiss Session',
      inPalette: false,
      menus: [{ on: 'agent', when: 'live && !unseen && !onHost', group: '9_close@1' }],
      argument: onSession,
      async run(argument) {
        const live = (await sessionTargets.session(argument.session))?.live;
        const state = live && agentStates.ofSession(live.id);
        if (!live || !state) return;
        if (isClosable(state)) await close(state);
        else dismissals.add(live);
      },
    }),

    assignClaudeSession: action({
      title: 'Assign Conversation…',
      inPalette: false,
      menus: [{ on: 'more', when: 'editable', group: '2_terminal@2' }],
      argument: onTerminal,
      async run(argument) {
        const terminal = (await targets.terminal(argument))?.terminal;
        if (terminal) await assigner.assignByHand(terminal);
      },
    }),

    showHere: action({
      viaSocket: true,
      argument: onSession.extend({ terminals: z.array(Id).default([]) }),
      async run({ session, terminals }) {
        if (session === undefined) terminals.flatMap((id) => window.get(id)?.tab ?? [])[0]?.focus();
        else await navigator.act('show', session);
        return editor.raise();
      },
    }),

    closeHere: action({
      viaSocket: true,
      argument: z.strictObject({ session: SessionId }),
      run: ({ session }) => navigator.act('close', session),
    }),
  };
}
