import { dispatchesIn, isChecking, isOpen, type Message, type MessageFiles } from '../messages/messageFile';
import type { LiveSessions } from '../sessions/liveSessions';
import { messageOf } from '../system/errors';
import { isWithin, realFolder } from '../system/paths';
import type { OtherWindows } from '../windows/otherWindows';
import type { Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { removeTerminal } from '../workspaces/edits';
import { allTerminals, type Located } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { inspectWorktree, type Occupancy, ourWorktrees, removeWorktree } from '../worktrees/cleanup';
import { findRepository } from '../worktrees/create';
import type { WorktreeFacts } from '../worktrees/planCleanup';

export interface WorktreeCleanupParts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly tabs: Pick<Tabs, 'all'>;
  readonly liveSessions: LiveSessions;

  readonly messageFiles: MessageFiles;
}

export interface Listed {
  readonly repository: string;
  readonly facts: WorktreeFacts;
  /** The saved ones that have their folder in it. */
  readonly terminals: readonly Located[];
  /** Their open dispatches, which are cancelled when they leave the team. */
  readonly tasks: readonly Message[];
}

/** Lists and removes worktrees, knowing who is in them. */
export class WorktreeCleanup {
  constructor(private readonly parts: WorktreeCleanupParts) {}

  /** Those of the repositories that these folders are in. */
  async list(folders: readonly string[]): Promise<{ all: Listed[]; problems: string[] }> {
    const repositories = new Set<string | undefined>();
    for (const folder of new Set(folders)) repositories.add(await findRepository(folder));
    const users = await this.#users();
    const [all, problems] = [[] as Listed[], [] as string[]];
    for (const repository of [...repositories].flatMap((each) => each ?? [])) {
      for (const { path } of await ourWorktrees(repository)) {
        const terminals = await this.#terminalsIn(path);
        try {
          const facts = await inspectWorktree(repository, path, {
            users,
            baseBranch: savedBaseBranchOf(terminals),
          });
          all.push({ repository, facts, terminals, tasks: await this.#tasksOf(terminals) });
        } catch (error) {
          problems.push(`${path}: ${messageOf(error)}`);
        }
      }
    }
    return { all, problems };
  }

  /** Answers as `removeWorktree` does. */
  async remove({ repository, facts, terminals }: Listed): Promise<string | undefined> {
    const occupancy = { users: await this.#users(), baseBranch: savedBaseBranchOf(terminals) };
    const answer = await removeWorktree(repository, facts, occupancy);
    for (const { workspace, terminal } of terminals)
      await this.parts.store.update(workspace.id, removeTerminal(terminal.id));
    return answer;
  }

  async #terminalsIn(worktree: string): Promise<Located[]> {
    const all = allTerminals(this.parts.store.workspaces);
    const folders = await Promise.all(all.map(({ terminal: { cwd } }) => realFolder(cwd).catch(() => cwd)));
    return all.filter((_, index) => isWithin(worktree, folders[index] ?? ''));
  }

  async #tasksOf(terminals: readonly Located[]): Promise<Message[]> {
    const tasks: Message[] = [];
    for (const { workspace, terminal } of terminals) {
      const dispatches = dispatchesIn(await this.parts.messageFiles.read(workspace.id));
      tasks.push(
        ...dispatches.filter((each) => each.to === terminal.id && isOpen(each) && !isChecking(each)),
      );
    }
    return tasks;
  }

  async #users(): Promise<Occupancy['users']> {
    const { store, window, otherWindows, tabs, liveSessions } = this.parts;
    await Promise.all([store.reload(), otherWindows.refresh(), liveSessions.rescan()]);
    const open = [
      ...window.terminals.map(({ id, sessionId }) => ({ terminalId: id, sessionId })),
      ...otherWindows.holdings,
    ];
    const nameOf = (sessionId: string): string =>
      store.locate(open.find((each) => each.sessionId === sessionId)?.terminalId ?? '')?.terminal.name ??
      liveSessions.all.find(({ id }) => id === sessionId)?.title ??
      sessionId;
    return [
      ...open.flatMap(({ terminalId }) => store.locate(terminalId)?.terminal ?? []),
      ...[...liveSessions.running, ...liveSessions.all].map(({ id, cwd }) => ({ name: nameOf(id), cwd })),
      ...tabs.all().filter((tab) => !window.inTab(tab) && tab.origin !== 'hidden'),
    ].flatMap(({ name, cwd }) => (cwd === undefined ? [] : { name: `"${name}"`, folder: cwd }));
  }
}

function savedBaseBranchOf(terminals: readonly Located[]): string | undefined {
  return terminals.flatMap(({ terminal }) => (terminal.kind === 'agent' && terminal.baseBranch) || [])[0];
}
