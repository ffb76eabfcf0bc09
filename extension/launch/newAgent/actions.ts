import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { AgentId, type Workspace } from '../../../shared/model';
import { agentIdFor, terminalAgents } from '../../agents';
import { repositoriesIn } from '../../history/repositories';
import type { AgentStates } from '../../sessions/state/agentStates';
import { action, type Actions } from '../../system/action';
import { isFolder } from '../../system/files';
import { notifyFailure } from '../../system/ui';
import type { Editor } from '../../windows/editor';
import { FilePath, inWorkspace, LongText } from '../../workspaces/arguments';
import type { WorktreePreparer } from '../../worktrees/preparer';
import { canHaveWorktrees } from '../agentQuestions';
import type { InstalledAgents } from '../installed';
import type { NewTerminals } from '../newTerminals';
import { type BoxParts, type Ground, rowsOf } from './box';
import { branchFor } from './branch';
import type { SetupMemory } from './memory';
import { habitsOnHost, MayHaveStarted, startOnHost } from './onHost';
import { invocationOf, type Setup } from './setup';
import { type Habits, suggestFor, suggestPlace } from './suggest';

interface Parts extends BoxParts {
  readonly setupMemory: SetupMemory;
  readonly newTerminals: NewTerminals;
  readonly installed: InstalledAgents;
  readonly worktrees: WorktreePreparer;
  readonly agentStates: Pick<AgentStates, 'ofSession'>;
  readonly collisions: { editorsIn(folder: string): Promise<readonly string[]> };
  readonly userHome: string;
  readonly editor: Editor;
}

const Argument = inWorkspace.extend({
  host: z.string().trim().optional(),
  task: LongText.trim().optional(),
  cwd: FilePath.optional(),
  agent: AgentId.transform(agentIdFor).optional(),
  model: z.string().trim().optional(),
  worktree: z
    .union([
      z.boolean(),
      z
        .string()
        .trim()
        .transform((name) => name || false),
    ])
    .optional(),
  mode: z.string().trim().optional(),
});
type Argument = z.output<typeof Argument>;

export function newAgentActions(parts: Parts): Actions {
  const { setupMemory, newTerminals, installed, worktrees, targets, editor, ui } = parts;

  async function habitsOf(all: Habits['used'], host: string | undefined): Promise<Habits> {
    const used = all.filter((each) => each.host === host);
    if (host !== undefined) return habitsOnHost(host, used, parts);
    const agents = (await installed.among(terminalAgents)).map(({ id }) => id);
    return { used, window: editor.folders()[0], agents };
  }

  async function setupFrom(
    { host, cwd, agent, model, worktree, mode }: Argument,
    habits: Habits,
    likelyFolder: string | undefined,
  ): Promise<Setup> {
    const place = suggestPlace(habits);
    const folder = habits.folders
      ? (cwd ?? habits.folders[0] ?? '~')
      : await (cwd === undefined
          ? usualFolder(likelyFolder ?? place.folder)
          : newTerminals.existingFolder(cwd));
    const usual = suggestFor(agent ?? place.agent, folder, habits);
    return {
      ...(host !== undefined && { host }),
      folder,
      agent: usual.agent,
      model: model ?? usual.model,
      worktree: worktree ?? place.worktree,
      mode: mode ?? usual.mode,
    };
  }

  async function usualFolder(suggested: string | undefined): Promise<string> {
    const firstThere = async (folders: readonly (string | undefined)[]): Promise<string | undefined> => {
      for (const folder of folders) if (folder !== undefined && (await isFolder(folder))) return folder;
      return undefined;
    };
    return (
      (await firstThere([suggested, ...editor.folders()])) ??
      (await firstThere(await repositoriesIn(parts.history))) ??
      parts.userHome
    );
  }

  async function folderFor({ folder, worktree }: Setup, task: string): Promise<string> {
    if (worktree === false) return folder;
    worktrees.refuseRestricted();
    const name = worktree === true ? await branchFor(task, folder) : worktree;
    return ui.progress(l10n.t('Making the worktree {0}', name), () => worktrees.open(folder, name));
  }

  async function start(setup: Setup, task: string, named: Workspace | undefined): Promise<void> {
    if (setup.host !== undefined) return startOnHost(setup.host, setup, task, parts);
    const invocation = invocationOf(setup, task);
    const cwd = await folderFor({ ...setup, folder: await newTerminals.existingFolder(setup.folder) }, task);
    const workspace = named ?? (await targets.workspaceFor(setup.folder));
    await newTerminals.start(setup.agent, workspace, cwd, invocation);
  }

  async function groundOf({ host, folder, worktree }: Setup): Promise<Ground> {
    if (host !== undefined) return { hasWorktrees: true, editors: [] };
    const hasWorktrees = editor.isTrusted() && (await canHaveWorktrees(folder));
    const ids = hasWorktrees && worktree === false ? await parts.collisions.editorsIn(folder) : [];
    return { hasWorktrees, editors: ids.flatMap((id) => parts.agentStates.ofSession(id)?.title ?? []) };
  }

  /** Each machine has its own folders, agents and habits. Undefined if that one cannot be asked. */
  async function movedTo(host: string | undefined): Promise<[Setup, Habits] | undefined> {
    try {
      const habits = await habitsOf(await setupMemory.read(), host);
      return [await setupFrom({ host }, habits, undefined), habits];
    } catch (error) {
      notifyFailure(ui, error);
      return undefined;
    }
  }

  async function ask(first: Setup, firstHabits: Habits, named: Workspace | undefined): Promise<void> {
    const workspace = named ?? targets.active;
    let [setup, habits, task] = [first, firstHabits, ''];
    const left = new Map<string | undefined, [Setup, Habits]>();
    for (;;) {
      const ground = await groundOf(setup);
      const title =
        workspace && setup.host === undefined
          ? l10n.t('New agent in "{0}"', workspace.name)
          : l10n.t('New agent');
      const placeholder = l10n.t('What should it do?');
      const answer = await ui.compose(rowsOf(setup, habits, ground, parts), {
        title,
        placeholder,
        value: task,
      });
      if (!answer) return;
      task = answer.text;
      if (answer.item.change) {
        const changed = { ...setup, ...(await answer.item.change()) };
        // Back on a machine, its choices are as they were left.
        left.set(setup.host, [changed.host === setup.host ? changed : setup, habits]);
        [setup, habits] = left.get(changed.host) ?? (await movedTo(changed.host)) ?? [setup, habits];
        continue;
      }
      try {
        await setupMemory.add(setup, habits.window);
        const worktree = ground.hasWorktrees && setup.worktree;
        await start({ ...setup, worktree, ...answer.item.instead }, task.trim(), workspace);
        return;
      } catch (error) {
        notifyFailure(ui, error);
        // Otherwise the box comes back, with the task still in it.
        if (error instanceof MayHaveStarted) return;
      }
    }
  }

  return {
    newAgent: action({
      title: 'New Agent…',
      icon: 'add',
      keys: { chord: 'n' },
      menus: [
        { on: 'dashboard', group: 'navigation@1' },
        { on: 'workspace', when: '!readOnly', group: '2_new@0' },
      ],
      secondClick: 'overlaps',
      argument: Argument,
      async run(argument) {
        const { workspace, task } = argument;
        const host = argument.host ? (await parts.hosts.named(argument.host)).name : undefined;
        const named = workspace === undefined ? undefined : await targets.workspace(workspace);
        // A program sees no box, so it must not get a mode that the user once chose there.
        const habits = await habitsOf(task === undefined ? await setupMemory.read() : [], host);
        const isAnother = named !== undefined && named.id !== targets.active?.id;
        const setup = await setupFrom(
          { ...argument, host },
          habits,
          isAnother ? named.terminals.at(-1)?.cwd : undefined,
        );
        await (task === undefined ? ask(setup, habits, named) : start(setup, task, named));
      },
    }),
  };
}
