import { join } from 'node:path';
import type { ThreadsState } from '../../shared/threads';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { type Disposable, disposeTogether, Emitter, type Event } from '../system/events';
import { isFolder } from '../system/files';
import type { Editor } from '../windows/editor';
import type { CurrentThread, ThreadMemory } from './memory';
import { THREADS } from './names';
import type { Survey } from './survey';

export interface AgentOnThread extends Pick<CurrentThread, 'workspace' | 'thread'> {
  readonly state: AgentState;
}

/** The threads that one window sees, and which conversation works on which. */
export class WindowThreads implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  /** Far more often than `onDidChange`: at each change of a status. */
  readonly onDidChangeAgents: Event;
  readonly #subscriptions: Disposable;
  #names: ThreadsState['threadNames'] = {};

  constructor(
    readonly memory: ThreadMemory,
    readonly editor: Pick<Editor, 'folders' | 'onDidChangeFolders'>,
    private readonly agentStates: Pick<AgentStates, 'current' | 'onDidChange'>,
  ) {
    const update = (): void => {
      this.#names = Object.fromEntries(memory.currentThreads.map(({ by, thread }) => [by, thread]));
      this.#changed.fire();
    };
    this.onDidChangeAgents = agentStates.onDidChange;
    this.#subscriptions = disposeTogether(
      memory,
      memory.onDidChange(update),
      editor.onDidChangeFolders(update),
    );
    memory.follow();
  }

  get names(): ThreadsState['threadNames'] {
    return this.#names;
  }

  /** The live and the saved ones. */
  get agents(): AgentState[] {
    const { byTerminal, bySession } = this.agentStates.current;
    const all = new Set([...bySession.values(), ...byTerminal.values()]);
    return [...all].filter(({ agent, isSubagent }) => agent !== undefined && !isSubagent);
  }

  /** Those that are closed come last. Otherwise the latest to take up its thread comes first. */
  get agentsOnThreads(): AgentOnThread[] {
    const bySession = new Map(this.agents.reverse().map((state) => [state.sessionId, state]));
    const isGone = ({ state }: AgentOnThread): number => Number(state.phase === 'gone');
    return this.memory.currentThreads
      .flatMap(({ by, workspace, thread }) => {
        const state = bySession.get(by);
        return state ? { workspace, thread, state } : [];
      })
      .reverse()
      .sort((first, second) => isGone(first) - isGone(second));
  }

  /** Where agents work, and where the threads are that they are on. The order does not follow their statuses. */
  get agentFolders(): string[] {
    const distinct = (folders: string[]): string[] => [...new Set(folders)].sort();
    return [
      ...distinct(this.agents.flatMap(({ cwd }) => cwd ?? [])),
      ...distinct(this.agentsOnThreads.map(({ workspace }) => workspace)),
    ];
  }

  /** Cheaper than a survey, since it passes over the agents' folders unless one is on a thread. */
  async hasAny(): Promise<boolean> {
    if (this.agentsOnThreads.length > 0 || (await this.memory.defaultWorkspace()) !== undefined) return true;
    for (const folder of this.editor.folders()) {
      // Most folders have none of that name, and then the code that reads threads is not loaded.
      if (!(await isFolder(join(folder, THREADS)))) continue;
      if (await (await import('./locate')).hasThreads(folder)) return true;
    }
    return false;
  }

  async survey(): Promise<Survey> {
    const { surveyFolders } = await import('./survey');
    return surveyFolders(this.editor.folders(), this.agentFolders, this.memory);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}
