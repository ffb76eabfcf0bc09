import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Tab, Tabs } from '../../windows/tabs';
import type { ThisWindow } from '../../windows/thisWindow';
import type { Adopter } from '../../terminals/adoption';
import { addTerminal } from '../../workspaces/edits';
import type { Located } from '../../workspaces/lookup';
import { moveTerminals } from '../../workspaces/moves';
import type { PrivateValues } from '../../workspaces/privateValues';
import { memberOf } from '../../workspaces/roles';
import type { WorkspaceStore } from '../../workspaces/store';
import { terminalTitle } from '../../workspaces/titles';
import { choose, notify } from '../notify';
import { quotedList, withoutIcons } from '../text';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly window: ThisWindow;
  readonly tabs: Tabs;
  readonly adopter: Adopter;
  readonly targets: Targets;
}

type Names = 'addOpenTerminalToWorkspace' | 'moveTerminal' | 'removeTerminal';

/** Which workspace a terminal belongs to. */
export function membershipCommands({
  store,
  privateValues,
  window,
  tabs,
  adopter,
  targets,
}: Parts): Handlers<Names> {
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
      label: withoutIcons(tab.name),
      description: withoutIcons(tab.cwd ?? ''),
    }));
    return (await vscode.window.showQuickPick(items, { title: l10n.t('Which terminal?') }))?.tab;
  }

  return {
    async addOpenTerminalToWorkspace(argument) {
      const tab = argument.pid === undefined ? await pickStrayTab() : await tabWithShell(argument.pid);
      if (!tab) return;
      const member = membershipOf(tab);
      if (member) {
        notify(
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

    async moveTerminal(argument) {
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
        notify(
          'info',
          l10n.t('{0} moved without a role: "{1}" has no free role of that name.', names, to.name),
        );
      }
    },

    async removeTerminal(argument) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const { terminal, workspace } = found;
      const tab = window.get(terminal.id)?.tab;
      if (!tab) {
        const saveValues = await privateValues.remember(terminal);
        await adopter.release(terminal.id);
        notify('info', l10n.t('Removed "{0}" from "{1}".', terminalTitle(terminal), workspace.name), {
          title: l10n.t('Undo'),
          run: () => saveValues().then(() => store.update(workspace.id, addTerminal(terminal))),
        });
        return;
      }
      const answer = await choose(
        l10n.t('Remove "{0}" from "{1}"?', terminalTitle(terminal), workspace.name),
        l10n.t('It will not come back with the workspace. No conversation is deleted.'),
        { close: l10n.t('Close and remove'), keep: l10n.t('Remove only') },
      );
      if (answer !== undefined) await adopter.release(terminal.id);
      if (answer === 'close') tab.close();
    },
  };
}
