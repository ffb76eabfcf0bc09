import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { CommandArgument } from '../../../shared/commands';
import type { Role, Workspace } from '../../../shared/model';
import { hasWorkLeft, type SleeperParts } from '../../attention/putToSleep';
import { checkoutRootOf } from '../../launch/roles/agentsFiles';
import type { RoleDescriptions } from '../../launch/roles/descriptions';
import type { SessionIdentifier } from '../../sessions/identifier';
import {
  allowRoleIn,
  assignRole,
  newRoleId,
  putRole,
  removeRole,
  roleNameProblem,
  rolesOf,
} from '../../workspaces/roles';
import { terminalTitle } from '../../workspaces/titles';
import { confirm } from '../notify';
import type { Opener } from './opener';
import type { Handlers } from './register';
import { askRoleKind, askRoleName, pickRole, roleNamed } from './roleDialogs';
import type { Targets } from './targets';

interface Parts extends SleeperParts {
  readonly descriptions: RoleDescriptions;
  readonly identifier: SessionIdentifier;
  readonly targets: Targets;
  readonly opener: Opener;
}

type Names = 'addRole' | 'editRole' | 'manageRoles' | 'assignRole' | 'restartAgent';

export function roleCommands(parts: Parts): Handlers<Names> {
  const { store, window, descriptions, agentStates, identifier, targets, opener } = parts;

  async function edit({ id }: Role): Promise<void> {
    await descriptions.create(id, '');
    await vscode.window.showTextDocument(vscode.Uri.file(descriptions.fileOf(id)), { preview: false });
  }

  async function add(
    workspace: Workspace,
    given: CommandArgument<'addRole'> = {},
  ): Promise<Role | undefined> {
    const name = (given.name ?? (await askRoleName(workspace)))?.trim();
    if (name === undefined) return undefined;
    const problem = roleNameProblem(name, rolesOf(workspace));
    if (problem !== undefined) throw new Error(problem);
    const kind = given.kind ?? (await askRoleKind());
    if (kind === undefined) return undefined;
    const role = { id: newRoleId(name), name, kind };
    await descriptions.create(role.id, given.description ?? '');
    await store.update(workspace.id, putRole(role));
    await edit(role);
    return role;
  }

  async function rename(workspace: Workspace, role: Role): Promise<void> {
    const name = await askRoleName(workspace, role);
    if (name !== undefined) await store.update(workspace.id, putRole({ ...role, name }));
  }

  async function remove(workspace: Workspace, { id, name }: Role): Promise<void> {
    const detail = l10n.t('Its terminals stay, without a role. Their open dispatches are cancelled.');
    if (!(await confirm(l10n.t('Delete the role "{0}"?', name), detail, l10n.t('Delete')))) return;
    await store.update(workspace.id, removeRole(id));
    await descriptions.trash(id);
  }

  async function withRole(
    argument: CommandArgument<'manageRoles'>,
    act: (workspace: Workspace, role: Role) => Promise<void>,
  ): Promise<void> {
    const workspace = await targets.workspace(argument.workspace);
    if (!workspace) return;
    const role =
      argument.role === undefined
        ? await pickRole(workspace, l10n.t('Which role?'))
        : roleNamed(workspace, argument.role);
    if (role === 'new') await add(workspace);
    else if (typeof role === 'object') await act(workspace, role);
  }

  return {
    async addRole(argument) {
      await targets.inWorkspaceOrNew(argument.workspace, (workspace) => add(workspace, argument));
    },

    editRole: (argument) => withRole(argument, (_, role) => edit(role)),

    manageRoles: (argument) =>
      withRole(argument, async (workspace, role) => {
        const actions = [
          { label: `$(edit) ${l10n.t('Edit description')}`, run: () => edit(role) },
          { label: `$(tag) ${l10n.t('Rename…')}`, run: () => rename(workspace, role) },
          { label: `$(trash) ${l10n.t('Delete…')}`, run: () => remove(workspace, role) },
        ];
        await (await vscode.window.showQuickPick(actions, { title: role.name }))?.run();
      }),

    async assignRole({ role: reference, ...argument }) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const { workspace, terminal } = found;
      if (terminal.kind !== 'agent')
        throw new Error(l10n.t('"{0}" runs no agent, so it cannot have a role.', terminalTitle(terminal)));
      let role: Awaited<ReturnType<typeof pickRole>>;
      if (reference === undefined)
        role = await pickRole(workspace, l10n.t('Role of "{0}"', terminalTitle(terminal)), true);
      else role = reference === '' ? 'none' : roleNamed(workspace, reference);
      if (role === 'new') role = await add(workspace);
      if (role === undefined) return;
      const assign = assignRole(terminal.id, role === 'none' ? undefined : role);
      const folder = await checkoutRootOf(terminal.cwd);
      const askAgain = allowRoleIn(folder, workspace.roleFolders?.[folder] === true ? true : undefined);
      await store.update(workspace.id, (saved) => askAgain(assign(saved)));
    },

    async restartAgent(argument) {
      const found = await targets.terminal(argument);
      if (!found) return;
      const { id, kind } = found.terminal;
      const name = terminalTitle(found.terminal);
      if (kind !== 'agent' || !window.get(id))
        throw new Error(l10n.t('No agent runs in "{0}" in this window.', name));
      if (agentStates.ofTerminal(id)?.phase !== 'resting' || (await hasWorkLeft(found, parts))) {
        const detail = l10n.t('What runs in its terminal stops. Its conversation is kept.');
        if (!(await confirm(l10n.t('Restart "{0}" now?', name), detail, l10n.t('Restart')))) return;
      }
      await identifier.sweep([id]);
      await store.flush();
      window.close(id);
      await opener.open(found.workspace, [id], (restorer) => restorer.restore([id]));
    },
  };
}
