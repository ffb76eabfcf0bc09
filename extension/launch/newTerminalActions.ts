import * as l10n from '@vscode/l10n';
import type { CommandName } from '../../shared/commands';
import {
  type Agent,
  agents,
  defaultAgent,
  findTerminalAgent,
  type TerminalAgent,
  terminalAgents,
} from '../agents';
import type { AgentApps } from '../sessions/apps';
import { type Action, action, type Actions } from '../system/action';
import type { Ui } from '../system/ui';
import { inWorkspace, nothing } from '../workspaces/arguments';
import { newAgentArgument, newPlainArgument, type NewTerminals } from './newTerminals';

interface Parts {
  readonly newTerminals: NewTerminals;
  readonly installed: { among(agents: readonly TerminalAgent[]): Promise<TerminalAgent[]> };
  readonly apps: AgentApps;
  readonly ui: Ui;
}

/** The action that starts a new session of this agent, if it has one. */
export function newSessionCommandOf({ id, label, app }: Agent): CommandName | undefined {
  const name = label.replace(/^./, (first) => first.toUpperCase());
  if (findTerminalAgent(id)) return `new${name}Terminal` as CommandName;
  return app?.newCommand === undefined ? undefined : (`new${name}Session` as CommandName);
}

export function newTerminalActions({ newTerminals, installed, apps, ui }: Parts): Actions {
  const inTerminal = ({ id, label }: Agent, index: number): Action =>
    action({
      title: `New ${label} Terminal`,
      inPalette: `has.${id}`,
      keys:
        id === defaultAgent.id
          ? { chord: 'a', direct: { key: 'ctrl+alt+a', mac: 'cmd+alt+a', takenInCursor: true } }
          : undefined,
      menus: [{ on: 'workspace', when: `!readOnly && aiWorkspace.has.${id}`, group: `2_new@${index + 1}` }],
      secondClick: 'overlaps',
      argument: newAgentArgument,
      run: (argument) => newTerminals.open(id, argument),
    });

  const inItsApp = ({ id, label }: Agent): Action =>
    action({
      title: `New ${label} Session`,
      inPalette: `has.${id}`,
      argument: nothing,
      async run() {
        if (!(await apps.startNew(id)))
          throw new Error(l10n.t('{0} is not installed in this editor.', label));
      },
    });

  const ofAgents = agents.flatMap((agent, index) => {
    const name = newSessionCommandOf(agent);
    return name
      ? [[name, findTerminalAgent(agent.id) ? inTerminal(agent, index) : inItsApp(agent)] as const]
      : [];
  });

  return {
    ...Object.fromEntries(ofAgents),

    newPlainTerminal: action({
      title: 'New Plain Terminal',
      // Cmd+Alt+T is the editor's Close Other Editors.
      keys: { chord: 't', direct: { key: 'ctrl+alt+t', mac: 'ctrl+alt+t' } },
      menus: [{ on: 'workspace', when: '!readOnly', group: `2_new@${terminalAgents.length + 1}` }],
      secondClick: 'overlaps',
      argument: newPlainArgument,
      run: (argument) => newTerminals.open(undefined, argument),
    }),

    newTerminal: action({
      title: 'New Terminal…',
      inPalette: false,
      secondClick: 'overlaps',
      argument: inWorkspace,
      async run(argument) {
        const kinds = [
          ...(await installed.among(terminalAgents)).map(({ id, label }) => ({
            icon: 'sparkle',
            label,
            open: () => newTerminals.open(id, argument),
          })),
          {
            icon: 'terminal',
            label: l10n.t('Plain terminal'),
            open: () => newTerminals.open(undefined, argument),
          },
        ];
        await (await ui.pick(kinds, { title: l10n.t('New terminal') }))?.open();
      },
    }),
  };
}
