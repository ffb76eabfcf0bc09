import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Workspace } from '../../../shared/model';
import { describeWorkspace } from '../../workspaces/describe';
import type { OtherWindows } from '../../windows/otherWindows';
import type { ThisWindow } from '../../windows/thisWindow';
import { workspaceNameProblem } from '../../workspaces/create';
import { changeWorkspace } from '../../workspaces/edits';
import type { WorkspaceFiles } from '../../workspaces/files';
import { terminalIdsOf, unusedName } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { confirm, inform, notify } from '../notify';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly files: WorkspaceFiles;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly targets: Targets;
}

type Names =
  | 'createWorkspace'
  | 'renameWorkspace'
  | 'deleteWorkspace'
  | 'workspaceSettings'
  | 'showWorkspaceInfo'
  | 'recoverWorkspace'
  | 'discardDamagedWorkspace';

/** What is saved of a workspace. None of these opens or closes a terminal. */
export function workspaceCommands({ store, files, window, otherWindows, targets }: Parts): Handlers<Names> {
  async function undoDeletion(deleted: Workspace, wasActive: boolean): Promise<void> {
    await store.manage(() => files.create({ ...deleted, name: unusedName(deleted.name, store.workspaces) }));
    if (wasActive && !targets.active) window.setActiveWorkspace(deleted.id);
  }

  return {
    async createWorkspace({ name }) {
      await targets.create(name);
    },

    async renameWorkspace(argument) {
      const workspace = await targets.workspaceAskedFor(argument);
      if (!workspace) return;
      const problemOf = (text: string): string | undefined =>
        workspaceNameProblem(
          text,
          store.workspaces.filter(({ id }) => id !== workspace.id),
        );
      const name =
        argument.name ??
        (await vscode.window.showInputBox({
          title: l10n.t('Rename workspace'),
          value: workspace.name,
          validateInput: problemOf,
        }));
      if (name === undefined) return;
      const problem = problemOf(name);
      if (problem !== undefined) throw new Error(problem);
      await store.update(workspace.id, changeWorkspace({ name }));
    },

    async deleteWorkspace(argument) {
      const workspace = await targets.workspaceAskedFor(argument);
      if (!workspace) return;
      const question = l10n.t('Delete the workspace "{0}"?', workspace.name);
      const detail = l10n.t('Its open terminals keep running, and no conversation is deleted.');
      if (!(await confirm(question, detail, l10n.t('Delete')))) return;
      const deleted = await store.manage(() => files.trash(workspace.id));
      if (!deleted) return;
      const wasActive = window.activeWorkspaceId === deleted.id;
      if (wasActive) window.setActiveWorkspace(undefined);
      notify('info', l10n.t('Deleted the workspace "{0}".', deleted.name), {
        title: l10n.t('Undo'),
        run: () => undoDeletion(deleted, wasActive),
      });
    },

    async workspaceSettings(argument) {
      const workspace = await targets.workspaceAskedFor(argument);
      const chosen = workspace && (argument.terminalLocation ?? (await pickLocation(workspace)));
      if (!workspace || !chosen) return;
      const terminalLocation = chosen === 'global' ? undefined : chosen;
      await store.update(workspace.id, changeWorkspace({ terminalLocation }));
    },

    async showWorkspaceInfo(argument) {
      const workspace = await targets.workspaceAskedFor(argument);
      if (!workspace) return;
      const file = files.pathOf(workspace.id);
      const ids = terminalIdsOf(workspace);
      const info = describeWorkspace(workspace, {
        file,
        here: window.activeWorkspaceId === workspace.id || ids.some((id) => window.get(id)),
        elsewhere: otherWindows.ownerOf(ids, workspace.id) !== undefined,
      });
      await inform(
        workspace.name,
        info,
        {
          title: l10n.t('Copy info'),
          run: () => vscode.env.clipboard.writeText(`${workspace.name}\n${info}`),
        },
        {
          title: l10n.t('Open store file'),
          run: () => vscode.window.showTextDocument(vscode.Uri.file(file)),
        },
      );
    },

    recoverWorkspace: ({ workspace }) => store.manage(() => files.recover(workspace)),
    discardDamagedWorkspace: ({ workspace }) => store.manage(() => files.discardLastGood(workspace)),
  };
}

async function pickLocation(workspace: Workspace): Promise<'global' | 'editor' | 'panel' | undefined> {
  const items = (
    [
      ['global', l10n.t('Follow the global setting')],
      ['editor', l10n.t('Editor area')],
      ['panel', l10n.t('Terminal panel')],
    ] as const
  ).map(([location, label]) => ({
    location,
    label,
    description: location === (workspace.terminalLocation ?? 'global') ? l10n.t('current') : undefined,
  }));
  const title = l10n.t('Where should the terminals of "{0}" open?', workspace.name);
  return (await vscode.window.showQuickPick(items, { title }))?.location;
}
