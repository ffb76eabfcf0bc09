import * as l10n from '@vscode/l10n';
import { agents } from '../agents';
import { action, type Actions } from '../system/action';
import type { Ui } from '../system/ui';
import { inWorkspace } from '../workspaces/arguments';
import { newAgentArgument, newPlainArgument, type NewTerminals } from './newTerminals';

export function newTerminalActions({ newTerminals, ui }: { newTerminals: NewTerminals; ui: Ui }): Actions {
  return {
    newClaudeTerminal: action({
      title: 'New Claude Terminal',
      key: 'ctrl+alt+a',
      menus: [{ on: 'workspace', when: '!readOnly', group: '2_new@1' }],
      secondClick: 'overlaps',
      argument: newAgentArgument,
      run: (argument) => newTerminals.open('claude', argument),
    }),

    newCodexTerminal: action({
      title: 'New Codex Terminal',
      menus: [{ on: 'workspace', when: '!readOnly', group: '2_new@2' }],
      secondClick: 'overlaps',
      argument: newAgentArgument,
      run: (argument) => newTerminals.open('codex', argument),
    }),

    newPlainTerminal: action({
      title: 'New Plain Terminal',
      key: 'ctrl+alt+t',
      menus: [{ on: 'workspace', when: '!readOnly', group: '2_new@3' }],
      secondClick: 'overlaps',
      argument: newPlainArgument,
      run: (argument) => newTerminals.open(undefined, argument),
    }),

    newTerminal: action({
      title: 'New Terminal…',
      secondClick: 'overlaps',
      argument: inWorkspace,
      async run(argument) {
        const kinds = [
          ...Object.values(agents).map(({ id, label }) => ({
            icon: 'sparkle',
            label: label,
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
