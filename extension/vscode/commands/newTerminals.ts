import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { CommandArgument } from '../../../shared/commands';
import type { AgentId, Role, SavedTerminal, Workspace } from '../../../shared/model';
import { agents } from '../../agents';
import type { LaunchRequest } from '../../launch/requests';
import { isFolder } from '../../system/files';
import { expandHome } from '../../system/paths';
import { newAgentTerminal, newPlainTerminal, terminalNameFor } from '../../workspaces/create';
import { addTerminal } from '../../workspaces/edits';
import type { PrivateValues } from '../../workspaces/privateValues';
import { assignmentProblem, assignRole } from '../../workspaces/roles';
import type { WorkspaceStore } from '../../workspaces/store';
import type { WorktreePreparer } from '../../worktrees/preparer';
import type { FolderPicker } from '../folderPicker';
import { defaultHomeOf } from '../settings';
import { askVariant, askWorktree } from './agentDialogs';
import type { Opener } from './opener';
import type { Handlers } from './register';
import { roleNamed } from './roleDialogs';
import type { Targets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly targets: Targets;
  readonly opener: Opener;
  readonly folderPicker: FolderPicker;
  readonly preparer: WorktreePreparer;
}

type Names = 'newTerminal' | 'newClaudeTerminal' | 'newCodexTerminal' | 'newPlainTerminal';
type Argument = CommandArgument<'newClaudeTerminal'>;

export function newTerminalCommands({
  store,
  privateValues,
  targets,
  opener,
  folderPicker,
  preparer,
}: Parts): Handlers<Names> {
  async function place(
    argument: Argument,
    title: string,
  ): Promise<{ workspace: Workspace; cwd: string } | undefined> {
    const given = argument.cwd === undefined ? undefined : await existingFolder(argument.cwd);
    const workspace = await targets.workspace(argument.workspace);
    const cwd = workspace && (given ?? (await folderPicker.pick(title)));
    return workspace && cwd !== undefined ? { workspace, cwd } : undefined;
  }

  async function saveAndOpen(
    workspace: Workspace,
    terminal: SavedTerminal,
    request?: LaunchRequest,
    role?: Role,
  ): Promise<void> {
    await store.update(workspace.id, (saved) => assignRole(terminal.id, role)(addTerminal(terminal)(saved)));
    await opener.open(workspace, [terminal.id], (restorer) => restorer.launchNew(terminal.id, request));
  }

  async function openPlain(argument: Argument): Promise<void> {
    const where = await place(argument, l10n.t('Folder for the new terminal'));
    if (!where) return;
    const { workspace, cwd } = where;
    const { name, namedBy } = naming(argument.name, cwd, workspace);
    await saveAndOpen(workspace, { ...newPlainTerminal(name, cwd), namedBy });
  }

  async function openAgent(agent: AgentId, argument: Argument): Promise<void> {
    const where = await place(argument, l10n.t('Folder for {0}', agents[agent].label));
    if (!where) return;
    const { workspace } = where;
    const role = argument.role === undefined ? undefined : roleNamed(workspace, argument.role);
    const problem = role && assignmentProblem(workspace, role);
    if (problem !== undefined) throw new Error(problem);
    const asks = argument.cwd === undefined;
    const worktree = argument.worktree ?? (asks ? await askWorktree(where.cwd) : '');
    if (worktree === undefined) return;
    const args = argument.args ?? (asks ? await askVariant(agents[agent]) : []);
    if (!args) return;
    const cwd = worktree === '' ? where.cwd : await preparer.open(where.cwd, worktree);
    const invocation = agents[agent].parseArguments(args);
    const named = naming(argument.name ?? invocation.name, cwd, workspace);
    const configured = defaultHomeOf(agent);
    const home = configured && resolve(cwd, configured);
    await saveAndOpen(
      workspace,
      await newAgentTerminal({ agent, home, ...named, cwd }, invocation, privateValues),
      invocation,
      role,
    );
  }

  const open = (agent: AgentId | undefined, argument: Argument): Promise<void> =>
    targets.inWorkspaceOrNew(argument.workspace, ({ id: workspace }) =>
      agent ? openAgent(agent, { ...argument, workspace }) : openPlain({ ...argument, workspace }),
    );

  return {
    newClaudeTerminal: (argument) => open('claude', argument),
    newCodexTerminal: (argument) => open('codex', argument),
    newPlainTerminal: (argument) => open(undefined, argument),
    async newTerminal(argument) {
      const kinds = [
        ...Object.values(agents).map(({ id, label }) => ({
          label: `$(sparkle) ${label}`,
          open: () => open(id, argument),
        })),
        { label: `$(terminal) ${l10n.t('Plain terminal')}`, open: () => open(undefined, argument) },
      ];
      await (await vscode.window.showQuickPick(kinds, { title: l10n.t('New terminal') }))?.open();
    },
  };
}

function naming(
  given: string | undefined,
  cwd: string,
  workspace: Workspace,
): Pick<SavedTerminal, 'name' | 'namedBy'> {
  return given === undefined
    ? { name: terminalNameFor(cwd, workspace), namedBy: 'default' }
    : { name: given, namedBy: 'user' };
}

/** A relative path starts at the window's first folder. */
async function existingFolder(path: string): Promise<string> {
  const expanded = expandHome(path, homedir());
  const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!isAbsolute(expanded) && base === undefined) {
    throw new Error(l10n.t('{0} is a relative path, and this window has no folder to start it from.', path));
  }
  const folder = resolve(base ?? '', expanded);
  if (!(await isFolder(folder))) throw new Error(l10n.t('There is no folder {0}.', folder));
  return folder;
}
