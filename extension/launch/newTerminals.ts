import { isAbsolute, resolve } from 'node:path';
import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { type AgentId, Name, type Role, type SavedTerminal, type Workspace } from '../../shared/model';
import { assertCanJoinTeam, type Invocation, labelOfAgent, terminalAgentOf } from '../agents';
import type { AgentSettings } from '../agents/settings';
import type { History } from '../history/port';
import { repositoriesIn } from '../history/repositories';
import { isFolder } from '../system/files';
import { expandHome } from '../system/paths';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import { FilePath, inWorkspace, Reference } from '../workspaces/arguments';
import { newAgentTerminal, newPlainTerminal, terminalNameFor } from '../workspaces/create';
import { addTerminal } from '../workspaces/edits';
import type { PrivateValues } from '../workspaces/privateValues';
import { assignmentProblem, assignRole, roleNamed } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import type { WorktreePreparer } from '../worktrees/preparer';
import { askVariant, askWorktree } from './agentQuestions';
import type { Opener } from './opener';
import type { LaunchRequest } from './requests';

interface Parts {
  readonly store: WorkspaceStore;
  readonly privateValues: PrivateValues;
  readonly history: History;
  readonly targets: Targets;
  readonly opener: Opener;
  readonly worktrees: WorktreePreparer;
  readonly settings: AgentSettings;
  readonly userHome: string;
  readonly editor: Editor;
  readonly ui: Ui;
}

export const newPlainArgument = inWorkspace.extend({ cwd: FilePath.optional(), name: Name.optional() });
export const newAgentArgument = newPlainArgument.extend({
  worktree: z.string().trim().optional(),
  role: Reference.optional(),
  args: z.array(z.string()).max(200).optional(),
});
type Argument = z.infer<typeof newAgentArgument>;

/** Saves a new terminal in a workspace, and opens it. */
export class NewTerminals {
  constructor(private readonly parts: Parts) {}

  /** Without an agent it is a plain one. */
  async open(agent: AgentId | undefined, argument: Argument): Promise<void> {
    const { targets } = this.parts;
    const given = argument.cwd === undefined ? undefined : await this.existingFolder(argument.cwd);
    await targets.inWorkspaceOrNew(argument.workspace, async (workspace) => {
      const title = agent
        ? l10n.t('Folder for {0}', labelOfAgent(agent).label)
        : l10n.t('Folder for the new terminal');
      const cwd = given ?? (await targets.pickFolder(title, repositoriesIn(this.parts.history)));
      if (cwd === undefined) return;
      if (agent) return this.#openAgent(agent, workspace, cwd, argument);
      const { name, namedBy } = naming(argument.name, cwd, workspace);
      await this.#saveAndOpen(workspace, { ...newPlainTerminal(name, cwd), namedBy });
    });
  }

  async #openAgent(agent: AgentId, workspace: Workspace, folder: string, argument: Argument): Promise<void> {
    const { worktrees, editor, ui } = this.parts;
    const role = argument.role === undefined ? undefined : roleNamed(workspace, argument.role);
    if (role) assertCanJoinTeam(agent);
    const problem = role && assignmentProblem(workspace, role);
    if (problem !== undefined) throw new Error(problem);

    const asks = argument.cwd === undefined;
    const worktree = argument.worktree ?? (asks && editor.isTrusted() ? await askWorktree(folder, ui) : '');
    if (worktree === undefined) return;
    const args = argument.args ?? (asks ? await askVariant(terminalAgentOf(agent), ui) : []);
    if (!args) return;
    const cwd = worktree === '' ? folder : await worktrees.open(folder, worktree);

    const invocation = terminalAgentOf(agent).parseArguments(args);
    await this.start(
      agent,
      workspace,
      cwd,
      { ...invocation, name: argument.name ?? invocation.name },
      { role },
    );
  }

  /** Asks nothing. */
  async start(
    agent: AgentId,
    workspace: Workspace,
    cwd: string,
    invocation: Invocation,
    {
      role,
      id,
      home: givenHome,
    }: { readonly role?: Role; readonly id?: string; readonly home?: string } = {},
  ): Promise<void> {
    const { privateValues, settings } = this.parts;
    const named = naming(invocation.name, cwd, workspace);
    const configured = givenHome ?? settings.defaultHomeOf(agent);
    const home = configured && resolve(cwd, configured);
    const terminal = await newAgentTerminal({ agent, home, ...named, cwd }, invocation, privateValues);
    await this.#saveAndOpen(workspace, { ...terminal, id: id ?? terminal.id }, invocation, role);
  }

  async #saveAndOpen(
    workspace: Workspace,
    terminal: SavedTerminal,
    request?: LaunchRequest,
    role?: Role,
  ): Promise<void> {
    const { store, opener } = this.parts;
    await store.update(workspace.id, (saved) => assignRole(terminal.id, role)(addTerminal(terminal)(saved)));
    await opener.open(workspace, [terminal.id], { isNew: true, requests: { [terminal.id]: request } });
  }

  /** A relative path starts at the window's first folder. */
  async existingFolder(path: string): Promise<string> {
    const expanded = expandHome(path, this.parts.userHome);
    const [base] = this.parts.editor.folders();
    if (!isAbsolute(expanded) && base === undefined)
      throw new Error(
        l10n.t('{0} is a relative path, and this window has no folder to start it from.', path),
      );
    const folder = resolve(base ?? '', expanded);
    if (!(await isFolder(folder))) throw new Error(l10n.t('There is no folder {0}.', folder));
    return folder;
  }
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
