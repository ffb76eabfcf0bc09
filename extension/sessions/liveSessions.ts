import { isDeepStrictEqual } from 'node:util';
import type { AgentId } from '../../shared/model';
import {
  type AgentHome,
  agentOf,
  agents,
  type Home,
  homeFolderOf,
  type HomeRef,
  keyOfHome,
  type LiveSession,
  type SessionChoice,
} from '../agents';
import { messageOf, type ReportError } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import { ancestorsOf, type Processes } from '../system/processes';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import type { StoppedTurns } from './stoppedTurns';

export interface ObservedSession extends LiveSession {
  /** Of its own process, nearest first: they tell its terminal or, for a panel, its window. */
  readonly ancestors: readonly number[];
}

export interface ObservedChoice extends SessionChoice, Pick<LiveSession, 'agent' | 'homeFolder'> {}

interface Parts {
  readonly processes: Processes;
  readonly platform: NodeJS.Platform;
  readonly userHome: string;
  readonly stoppedTurns?: StoppedTurns;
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
    private readonly onScan: (changed: boolean) => void,
  ) {
    this.#watcher = new PathWatcher(() => void this.refresh(), parts.reportError);
  }

  readonly refresh = coalesce(async () => {
    const before = [this.sessions, this.problem];
    try {
      const { sessions, watch } = await this.home.scan();
      this.#watcher.watchOnly(watch);
      const { stoppedTurns } = this.parts;
      this.sessions = await Promise.all(
        sessions.map(async (each) => this.#withAncestors((await stoppedTurns?.review(each)) ?? each)),
      );
      this.problem = undefined;
    } catch (error) {
      this.problem = messageOf(error);
    }
    this.onScan(!isDeepStrictEqual([this.sessions, this.problem], before));
  });

  dispose(): void {
    this.#watcher.dispose();
  }

  async #withAncestors(session: LiveSession): Promise<ObservedSession> {
    const { owner } = session;
    const pid = 'pid' in owner ? owner.pid : undefined;
    if (pid === undefined) return { ...session, ancestors: [] };
    const known = this.sessions.find(
      (other) => other.id === session.id && isDeepStrictEqual(other.owner, owner),
    );
    return {
      ...session,
      ancestors: known?.ancestors ?? (await ancestorsOf(this.parts.processes, pid)),
    };
  }
}

/** The running sessions of every config folder that has been asked about. */
export class LiveSessions implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #scanned = new Emitter();
  readonly onDidScan = this.#scanned.event;
  readonly #homes = new Map<string, WatchedHome>();
  /** Those that a terminal or a shell uses. They are watched for good. */
  readonly #observed = new Set<WatchedHome>();

  constructor(private readonly parts: Parts) {}

  get all(): readonly ObservedSession[] {
    return [...this.#homes.values()].flatMap(({ sessions }) => sessions);
  }

  get pids(): readonly number[] {
    return this.all.flatMap(({ owner }) => ('pid' in owner ? (owner.pid ?? []) : []));
  }

  get problems(): readonly string[] {
    return [...this.#homes.values()].flatMap(({ problem }) => problem ?? []);
  }

  get observedHomes(): readonly Home[] {
    return [...this.#observed].map(({ agent, folder }) => ({ agent, folder }));
  }

  /** Starts to watch a config folder, if it is not watched yet. */
  observe(ref: HomeRef): Pick<WatchedHome, 'home' | 'problem'> {
    const watched = this.#watch(ref.agent, homeFolderOf(ref, this.parts.userHome));
    this.#observed.add(watched);
    return watched;
  }

  homeIn(agent: AgentId, folder: string): AgentHome {
    return this.#watch(agent, folder).home;
  }

  /** Watches these beside the observed ones, in place of those that it was given before. */
  alsoWatch(homes: readonly Home[]): void {
    const wanted = homes.flatMap(({ agent, folder }) => {
      const id = agentOf(agent)?.id;
      return id ? this.#watch(id, folder) : [];
    });
    for (const [key, watched] of this.#homes) {
      if (wanted.includes(watched) || this.#observed.has(watched)) continue;
      watched.dispose();
      this.#homes.delete(key);
      this.#changed.fire();
    }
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

  #watch(agent: AgentId, folder: string): WatchedHome {
    const key = keyOfHome({ agent, folder });
    let watched = this.#homes.get(key);
    if (!watched) {
      const home = agents[agent].openHome(folder, this.parts.processes, this.parts.platform);
      watched = new WatchedHome(agent, folder, home, this.parts, (changed) => {
        if (changed) this.#changed.fire();
        this.#scanned.fire();
      });
      this.#homes.set(key, watched);
      void watched.refresh();
    }
    return watched;
  }
}
