import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { Id } from '../../shared/model';
import { action, type Actions } from '../system/action';
import { quotedList } from '../system/text';
import type { Ui } from '../system/ui';
import type { Tab, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { inWorkspace, onTerminal, Reference } from '../workspaces/arguments';
import type { Located } from '../workspaces/lookup';
import { moveTerminals } from '../workspaces/moves';
import type { PrivateValues } from '../workspaces/privateValues';
import { memberOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';
import { undoOfRemoving } from '../workspaces/undo';
import type { Adopter } from './adoption';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly window: ThisWindow;
  readonly tabs: Tabs;
  readonly adopter: Adopter;
  readonly targets: Targets;
  readonly ui: Ui;
}

/** Which workspace a terminal belongs to. */
export function membershipActions({
  store,
  privateValues,
  window,
  tabs,
  adopter,
  targets,
  ui,
}: Parts): Actions {
  const membershipOf = (tab: Tab): Located | undefined => store.locate(window.inTab(tab)?.id ?? '');

  async function tabWithShell(pid: number): Promise<Tab> {
    const all = tabs.all();
    const tab = await Promise.any(
      all.map(async (each) => ((await each.shellPid()) === pid ? each : Promise.reject(new Error()))),
    ).catch(() => undefined);
    if (!tab) throw new Error(l10n.t('No terminal of this window has the shell {0}.', pid));
    return tab;
  }

  async function pickStrayTab(): Promise<Tab | undefined> {
    const strays = tabs.all().filter((tab) => tab.origin !== 'hidden' && !membershipOf(tab));
    if (strays.length === 0) throw new Error(l10n.t('No open terminal is outside a workspace.'));
    if (strays.length === 1) return strays[0];
    const items = strays.map((tab) => ({
      tab,
      label: tab.name,
      description: tab.cwd ?? '',
    }));
    return (await ui.pick(items, { title: l10n.t('Which terminal?') }))?.tab;
  }

  return {
    /** `pid` is that of the terminal's shell. */
    addOpenTerminalToWorkspace: action({
      title: 'Add Open Terminal to Workspace',
      inPalette: 'hasStrayTab',
      menus: [{ on: 'terminalTab', group: 'aiWorkspace' }],
      argument: inWorkspace.extend({ pid: z.int().positive().optional() }),
      async run(argument) {
        const tab = argument.pid === undefined ? await pickStrayTab() : await tabWithShell(argument.pid);
        if (!tab) return;
        const member = membershipOf(tab);
        if (member) {
          ui.notify(
            'info',
            l10n.t('"{0}" is in "{1}" already.', terminalTitle(member.terminal), member.workspace.name),
          );
          return;
        }
        const workspace = await targets.workspaceOrNew(argument.workspace);
        if (workspace && !(await adopter.adopt(tab, workspace))) {
          throw new Error(l10n.t('"{0}" has no running shell, so it was not added.', tab.name));
        }
      },
    }),

    /** Without `before`, to the end of the list. */
    moveTerminal: action({
      title: 'Move Terminal to Workspace…',
      inPalette: false,
      menus: [{ on: 'agent', when: 'editable', group: '4_edit@4' }],
      secondClick: 'runs',
      argument: onTerminal.extend({
        terminals: z.array(Id).min(1).optional(),
        to: Reference.optional(),
        before: Reference.optional(),
      }),
      async run(argument) {
        const moving = await targets.terminals(argument);
        if (moving.length === 0) return;
        const before =
          argument.before === undefined
            ? undefined
            : await targets.terminal({ workspace: argument.to, terminal: argument.before });
        const to =
          before?.workspace ??
          (await (argument.to === undefined ? targets.pickWorkspace() : targets.workspace(argument.to)));
        if (!to) return;
        await store.updateTogether(
          [to.id, ...moving.map(({ workspace }) => workspace.id)],
          moveTerminals({
            terminalIds: moving.map(({ terminal }) => terminal.id),
            to: to.id,
            before: before?.terminal.id,
          }),
        );
        const dropped = moving.filter(
          (located) => memberOf(located) && !memberOf(store.locate(located.terminal.id)),
        );
        if (dropped.length > 0) {
          const names = quotedList(dropped.map(({ terminal }) => terminalTitle(terminal)));
          ui.notify(
            'info',
            l10n.t('{0} moved without a role: "{1}" has no free role of that name.', names, to.name),
          );
        }
      },
    }),

    removeTerminal: action({
      title: 'Remove Terminal from Workspace',
      inPalette: false,
      menus: [{ on: 'agent', when: 'editable', group: '9_close@2' }],
      argument: onTerminal,
      async run(argument) {
        const found = await targets.terminal(argument);
        if (!found) return;
        const { terminal, workspace } = found;
        const open = window.get(terminal.id);
        if (!open?.tab && !open?.holder) {
          const undo = await undoOfRemoving([terminal.id], workspace, { store, privateValues });
          await adopter.release(terminal.id);
          ui.notify(
            'info',
            l10n.t('Removed "{0}" from "{1}".', terminalTitle(terminal), workspace.name),
            undo,
          );
          return;
        }
        const answer = await ui.choose(
          l10n.t('Remove "{0}" from "{1}"?', terminalTitle(terminal), workspace.name),
          l10n.t('It will not come back with the workspace. No conversation is deleted.'),
          { close: l10n.t('Close and remove'), keep: l10n.t('Remove only') },
        );
        if (answer !== undefined) await adopter.release(terminal.id, { closes: answer === 'close' });
      },
    }),
  };
}
