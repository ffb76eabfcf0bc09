import { isDeepStrictEqual } from 'node:util';
import type { AgentId } from '../../shared/model';
import {
  type AgentHome,
  findTerminalAgent,
  type Home,
  homeFolderOf,
  type HomeRef,
  keyOfHome,
  type LiveSession,
  type SessionChoice,
  unknownAgentMessage,
} from '../agents';
import { updatedAtOf } from '../history/updatedAt';
import type { ReportError } from '../system/errors';
import { type Disposable, Emitter, onChangeOf } from '../system/events';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import type { Homes } from './homes';
import { type HomeScan, HomeScanner, type ScannerParts } from './homeScanner';
import { isProved, oneOfEach, type RunningSession, type Session } from './session';
import { hasUntracedWriter } from './untracedRuns';

export interface ObservedChoice extends SessionChoice, Pick<LiveSession, 'agent' | 'homeFolder'> {}

interface Parts extends ScannerParts {
  readonly homes: Homes;
  readonly userHome: string;
  readonly reportError: ReportError;
}

/** A killed agent leaves its record behind, so another machine's word counts only for this long. */
const BELIEVED_MS = 24 * 60 * 60 * 1000;

/** Scans one config folder whenever its files change. */
class WatchedHome implements Disposable {
  readonly scanner: HomeScanner;
  last: HomeScan = { sessions: [], watch: [], problems: [] };
  readonly #watcher: PathWatcher;
  readonly #crowdWatcher: PathWatcher;
  #wantsRecords = false;

  constructor(
    home: Home,
    parts: Parts,
    private readonly onChange: () => void,
  ) {
    this.scanner = new HomeScanner(home, parts);
    this.#watcher = new PathWatcher(() => void this.scan(true), parts.reportError);
    this.#crowdWatcher = new PathWatcher(() => void this.scan(false), parts.reportError, 0);
  }

  scan(withRecords: boolean): Promise<void> {
    this.#wantsRecords ||= withRecords;
    return this.#scan();
  }

  dispose(): void {
    this.#watcher.dispose();
    this.#crowdWatcher.dispose();
  }

  readonly #scan = coalesce(async () => {
    const withRecords = this.#wantsRecords;
    this.#wantsRecords = false;
    const scan = await this.scanner.scan(withRecords);
    this.#watcher.watchOnly(scan.watch);
    this.#crowdWatcher.watchOnly(scan.crowdedFolders ?? []);
    if (isDeepStrictEqual(scan, this.last)) return;
    this.last = scan;
    this.onChange();
  });
}

/** The one list of the sessions that are live on the machine, kept up to date. */
export class LiveSessions implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;

  /** Only when a session has begun or ended. */
  readonly onDidChangeIds = onChangeOf(() => this.#all.map(({ id }) => id).sort(), this.onDidChange);

  readonly #homes = new Map<string, WatchedHome>();
  #all: readonly Session[] = [];
  #running: readonly RunningSession[] = [];

  constructor(private readonly parts: Parts) {
    for (const home of parts.homes.all()) this.#watch(home);
  }

  /** Each conversation once, most recently active first. */
  get all(): readonly Session[] {
    return this.#all;
  }

  /** Those that are proved to run. A conversation that two processes hold is here twice. */
  get running(): readonly RunningSession[] {
    return this.#running;
  }

  get pids(): readonly number[] {
    return this.#running.flatMap(({ owner }) => ('pid' in owner ? (owner.pid ?? []) : []));
  }

  get problems(): readonly string[] {
    const scanned = [...this.#homes.values()].flatMap(({ last }) => last.problems);
    return [...new Set([...scanned, ...this.parts.homes.problems])];
  }

  /** Starts to watch a terminal's config folder. Returns why that cannot be read, if it cannot. */
  observe(ref: HomeRef): string | undefined {
    if (!findTerminalAgent(ref.agent)) return unknownAgentMessage(ref.agent);
    const home = { agent: ref.agent, folder: homeFolderOf(ref, this.parts.userHome) };
    this.parts.homes.add(home);
    return this.#watch(home).last.failure;
  }

  foldersOf(agent: AgentId): string[] {
    return this.parts.homes.all().flatMap((home) => (home.agent === agent ? home.folder : []));
  }

  homeIn(agent: AgentId, folder: string): AgentHome {
    const { agentHome } = this.#watch({ agent, folder }).scanner;
    if (!agentHome) throw new Error(unknownAgentMessage(agent));
    return agentHome;
  }

  /**
   * Whether an agent on another machine may have this session or, where only our plugin can tell, one started by hand.
   * What we have seen run ourselves is in doubt only while something else writes to it.
   */
  async mayRunUntraced(ref: HomeRef, id: string, wasSeenToRun: boolean): Promise<boolean> {
    const agent = findTerminalAgent(ref.agent);
    if (!agent) return false;
    const home = { agent: agent.id, folder: homeFolderOf(ref, this.parts.userHome) };
    const watched = this.#watch(home);
    if (Date.now() - (watched.last.elsewhere?.[id] ?? 0) < BELIEVED_MS) return true;
    if (!agent.isInteractive) return false;
    await watched.scan(true);
    const isInferred = watched.last.sessions.some((each) => each.id === id && each.inferred);
    const stored = isInferred || !wasSeenToRun ? await this.parts.history.find(id, home) : undefined;
    if (!stored) return false;
    const unproved = { cwd: stored.cwd, writtenAt: updatedAtOf(stored), isInferred };
    return hasUntracedWriter(agent, unproved, this.#running, this.parts);
  }

  /** Of one agent, or of all. */
  async listChoices(wanted: AgentId | undefined): Promise<ObservedChoice[]> {
    await this.refresh();
    const lists = [...this.#homes.values()].map(async ({ scanner: { home, agentHome } }) => {
      const agent = findTerminalAgent(home.agent)?.id;
      if (!agentHome || !agent || agent !== (wanted ?? agent)) return [];
      return (await agentHome.listChoices()).map((choice) => ({ ...choice, agent, homeFolder: home.folder }));
    });
    return (await Promise.all(lists)).flat();
  }

  /** Brings `running` up to date. */
  async refresh(): Promise<void> {
    await Promise.all([...this.#homes.values()].map((home) => home.scan(false)));
  }

  /** Brings everything up to date, the list of config folders too. */
  async rescan(): Promise<void> {
    const { homes } = this.parts;
    await homes.refresh();
    const wanted = homes.all().map((home) => this.#watch(home));
    for (const [key, watched] of this.#homes) {
      if (wanted.includes(watched)) continue;
      watched.dispose();
      this.#homes.delete(key);
      this.#gather();
    }
    await Promise.all(wanted.map((home) => home.scan(true)));
  }

  dispose(): void {
    for (const home of this.#homes.values()) home.dispose();
  }

  #watch(home: Home): WatchedHome {
    let watched = this.#homes.get(keyOfHome(home));
    if (!watched) {
      watched = new WatchedHome(home, this.parts, () => this.#gather());
      this.#homes.set(keyOfHome(home), watched);
      void watched.scan(true);
    }
    return watched;
  }

  #gather(): void {
    // A flag can choose a config folder that no variable names.
    for (const { scanner, last } of [...this.#homes.values()])
      for (const home of last.otherHomes ?? []) this.observe({ agent: scanner.home.agent, home });
    const sessions = [...this.#homes.values()].flatMap(({ last }) => last.sessions);
    [this.#all, this.#running] = [oneOfEach(sessions), sessions.filter(isProved)];
    this.#changed.fire();
  }
}
