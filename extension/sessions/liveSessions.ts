import { isDeepStrictEqual } from 'node:util';
import type { AgentId } from '../../shared/model';
import {
  type AgentHome,
  agents,
  homeFolderOf,
  type HomeRef,
  type LiveSession,
  type SessionChoice,
} from '../agents';
import { messageOf, type ReportError } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import { ancestorsOf, type Processes } from '../system/processes';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';

export interface ObservedSession extends LiveSession {
  /** Of an interactive session's process, nearest first. */
  readonly ancestors: readonly number[];
}

export interface ObservedChoice extends SessionChoice, Pick<LiveSession, 'agent' | 'homeFolder'> {}

interface Parts {
  readonly processes: Processes;
  readonly platform: NodeJS.Platform;
  readonly userHome: string;
  readonly reportError: ReportError;
}

/** Scans one config folder whenever its files change. */
class WatchedHome implements Disposable {
  sessions: readonly ObservedSession[] = [];
  /** Why the last scan failed. Its sessions stay as they were: unreadable is not empty. */
  problem: string | undefined;
  readonly #watcher: PathWatcher;

  constructor(
    readonly agent: AgentId,
    readonly folder: string,
    readonly home: AgentHome,
    private readonly parts: Parts,
    private readonly onChange: () => void,
  ) {
    this.#watcher = new PathWatcher(() => void this.refresh(), parts.reportError);
  }

  readonly refresh = coalesce(async () => {
    const before = [this.sessions, this.problem];
    try {
      const { sessions, watch } = await this.home.scan();
      this.#watcher.watchOnly(watch);
      this.sessions = await Promise.all(sessions.map((session) => this.#withAncestors(session)));
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
    }
    if (!isDeepStrictEqual([this.sessions, this.problem], before)) this.onChange();
  });

  dispose(): void {
    this.#watcher.dispose();
  }

  async #withAncestors(session: LiveSession): Promise<ObservedSession> {
    const { owner } = session;
    if (owner.kind !== 'interactive') return { ...session, ancestors: [] };
    const known = this.sessions.find(
      (other) => other.id === session.id && isDeepStrictEqual(other.owner, owner),
    );
    return {
      ...session,
      ancestors: known?.ancestors ?? (await ancestorsOf(this.parts.processes, owner.pid)),
    };
  }
}

/** The running sessions of every config folder that has been asked about. */
export class LiveSessions implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #homes = new Map<`${AgentId}:${string}`, WatchedHome>();

  constructor(private readonly parts: Parts) {}

  get all(): readonly ObservedSession[] {
    return [...this.#homes.values()].flatMap(({ sessions }) => sessions);
  }

  get problems(): readonly string[] {
    return [...this.#homes.values()].flatMap(({ problem }) => problem ?? []);
  }

  /** Starts to watch a config folder, if it is not watched yet. */
  observe(ref: HomeRef): Pick<WatchedHome, 'home' | 'problem'> {
    const { processes, platform, userHome } = this.parts;
    const folder = homeFolderOf(ref, userHome);
    let watched = this.#homes.get(`${ref.agent}:${folder}`);
    if (!watched) {
      const home = agents[ref.agent].openHome(folder, processes, platform);
      watched = new WatchedHome(ref.agent, folder, home, this.parts, () => this.#changed.fire());
      this.#homes.set(`${ref.agent}:${folder}`, watched);
      void watched.refresh();
    }
    return watched;
  }

  /** Of one agent, or of all. */
  async listChoices(wanted: AgentId | undefined): Promise<ObservedChoice[]> {
    const homes = [...this.#homes.values()].filter(({ agent }) => agent === (wanted ?? agent));
    const lists = homes.map(async ({ agent, folder, home, refresh }) => {
      await refresh();
      return (await home.listChoices()).map((choice) => ({ ...choice, agent, homeFolder: folder }));
    });
    return (await Promise.all(lists)).flat();
  }

  async refresh(): Promise<void> {
    await Promise.all([...this.#homes.values()].map((home) => home.refresh()));
  }

  dispose(): void {
    for (const home of this.#homes.values()) home.dispose();
  }
}
