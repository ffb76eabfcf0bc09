import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { Id, Name, type Workspace } from '../../shared/model';
import { action, type Actions } from '../system/action';
import type { Ui } from '../system/ui';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import { inWorkspace } from './arguments';
import { workspaceNameProblem } from './create';
import { describeWorkspace } from './describe';
import { changeWorkspace } from './edits';
import type { WorkspaceFiles } from './files';
import { terminalIdsOf, unusedName } from './lookup';
import { asStored, pickSetting, WorkspaceSettings } from './settings';
import type { WorkspaceStore } from './store';
import type { Targets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly files: WorkspaceFiles;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly targets: Targets;
  readonly ui: Ui;
}

const onDamagedWorkspace = z.strictObject({ workspace: Id });

/** What is saved of a workspace. None of these opens or closes a terminal. */
export function workspaceActions({ store, files, window, otherWindows, targets, ui }: Parts): Actions {
  async function undoDeletion(deleted: Workspace, wasActive: boolean): Promise<void> {
    await store.manage(() => files.create({ ...deleted, name: unusedName(deleted.name, store.workspaces) }));
    if (wasActive && !targets.active) window.setActiveWorkspace(deleted.id);
  }

  return {
    createWorkspace: action({
      title: 'Create Workspace',
      menus: [{ on: 'dashboard', group: '1_new' }],
      argument: z.strictObject({ name: Name.optional() }),
      async run({ name }) {
        await targets.create(name);
      },
    }),

    renameWorkspace: action({
      title: 'Rename Workspace…',
      inPalette: 'hasWorkspace',
      menus: [{ on: 'workspace', when: '!readOnly', group: '3_edit@1' }],
      argument: inWorkspace.extend({ name: Name.optional() }),
      async run(argument) {
        const workspace = await targets.workspaceAskedFor(argument);
        if (!workspace) return;
        const problemOf = (text: string): string | undefined =>
          workspaceNameProblem(
            text,
            store.workspaces.filter(({ id }) => id !== workspace.id),
          );
        const name =
          argument.name ??
          (await ui.input({
            title: l10n.t('Rename workspace'),
            value: workspace.name,
            problemOf,
          }));
        if (name === undefined) return;
        const problem = problemOf(name);
        if (problem !== undefined) throw new Error(problem);
        await store.update(workspace.id, changeWorkspace({ name }));
      },
    }),

    deleteWorkspace: action({
      title: 'Delete Workspace…',
      inPalette: 'hasWorkspace',
      menus: [{ on: 'workspace', when: '!readOnly', group: '9_close@2' }],
      argument: inWorkspace,
      async run(argument) {
        const workspace = await targets.workspaceAskedFor(argument);
        if (!workspace) return;
        const question = l10n.t('Delete the workspace "{0}"?', workspace.name);
        const detail = l10n.t('Its open terminals keep running, and no conversation is deleted.');
        if (!(await ui.confirm(question, detail, l10n.t('Delete')))) return;
        const deleted = await store.manage(() => files.trash(workspace.id));
        if (!deleted) return;
        const wasActive = window.activeWorkspaceId === deleted.id;
        if (wasActive) window.setActiveWorkspace(undefined);
        ui.notify('info', l10n.t('Deleted the workspace "{0}".', deleted.name), {
          title: l10n.t('Undo'),
          run: () => undoDeletion(deleted, wasActive),
        });
      },
    }),

    workspaceSettings: action({
      title: 'Workspace Settings…',
      inPalette: false,
      menus: [{ on: 'workspace', when: '!readOnly', group: '3_edit@2' }],
      argument: inWorkspace.extend(WorkspaceSettings.shape),
      async run(argument) {
        const workspace = await targets.workspaceAskedFor(argument);
        if (!workspace) return;
        const isGiven = argument.terminalLocation !== undefined || argument.keepAlive !== undefined;
        const chosen = isGiven ? argument : await pickSetting(workspace, ui);
        if (chosen) await store.update(workspace.id, changeWorkspace(asStored(chosen)));
      },
    }),

    showWorkspaceInfo: action({
      title: 'Show Workspace Info',
      inPalette: false,
      menus: [{ on: 'workspace', group: '3_edit@3' }],
      argument: inWorkspace,
      async run(argument) {
        const workspace = await targets.workspaceAskedFor(argument);
        if (!workspace) return;
        const file = files.pathOf(workspace.id);
        const ids = terminalIdsOf(workspace);
        const info = describeWorkspace(workspace, {
          file,
          here: window.activeWorkspaceId === workspace.id || ids.some((id) => window.get(id)),
          elsewhere: otherWindows.ownerOf(ids, workspace.id) !== undefined,
        });
        await ui.inform(
          workspace.name,
          info,
          {
            title: l10n.t('Copy info'),
            run: () => ui.copy(`${workspace.name}\n${info}`),
          },
          {
            title: l10n.t('Open store file'),
            run: () => ui.open({ file }),
          },
        );
      },
    }),

    recoverWorkspace: action({
      title: 'Restore Last Good Version',
      inPalette: false,
      argument: onDamagedWorkspace,
      run: ({ workspace }) => store.manage(() => files.recover(workspace)),
    }),

    discardDamagedWorkspace: action({
      title: 'Discard Damaged Workspace',
      inPalette: false,
      argument: onDamagedWorkspace,
      run: ({ workspace }) => store.manage(() => files.discardLastGood(workspace)),
    }),
  };
}
