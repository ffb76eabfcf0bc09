import { isDeepStrictEqual } from 'node:util';
import {
  type AgentHome,
  findTerminalAgent,
  reportsFolderIn,
  type Scan,
  type Home,
  type LiveSession,
} from '../agents';
import type { History } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import { messageOf } from '../system/errors';
import { ancestorsOf, type Processes } from '../system/processes';
import { type Host, isProved, type RunningSession, type Session } from './session';
import type { StoppedTurns } from './stoppedTurns';

export interface ScannerParts {
  readonly history: Pick<History, 'find' | 'scanLive'>;
  readonly processes: Processes;
  readonly platform: NodeJS.Platform;
  readonly dataFolder: string;
  readonly stoppedTurns: StoppedTurns;
}

export interface HomeScan extends Pick<Scan, 'otherHomes' | 'elsewhere'> {
  readonly sessions: readonly Session[];
  /** The files and folders whose change makes this scan out of date. */
  readonly watch: readonly string[];
  readonly crowdedFolders?: readonly string[];
  /** Why its processes could not be told. Their sessions stay as they were: unreadable is not empty. */
  readonly failure?: string;
  /** That, and whatever else could not be read. */
  readonly problems: readonly string[];
}

interface Part extends Omit<Scan, 'sessions'> {
  readonly sessions: readonly Session[];
  readonly failure?: string;
}

/** An agent may write a last record as it leaves a session. */
const LAST_WRITE_MS = 2000;

/** Finds the live sessions of one config folder. */
export class HomeScanner {
  readonly agentHome: AgentHome | undefined;
  #running: Part = { sessions: [], watch: [] };
  #recorded: Part = { sessions: [], watch: [] };

  constructor(
    readonly home: Home,
    private readonly parts: ScannerParts,
  ) {
    const { processes, platform, dataFolder } = parts;
    this.agentHome = findTerminalAgent(home.agent)?.openHome(home.folder, {
      processes,
      platform,
      reportsFolder: reportsFolderIn(dataFolder, home.agent),
    });
  }

  /** Never rejects. Looking at records can mean listing a whole history, so it can be left out. */
  async scan(withRecords: boolean): Promise<HomeScan> {
    const keep =
      (before: Part) =>
      (error: unknown): Part => ({ ...before, failure: messageOf(error) });
    this.#running = await this.#findRunning().catch(keep(this.#running));
    if (withRecords) this.#recorded = await this.#findRecorded().catch(keep(this.#recorded));

    const parts = [this.#running, this.#recorded];
    const problems = parts.flatMap(({ failure }) => failure ?? []);
    const reading = parts
      .flatMap(({ sessions }) => sessions)
      .filter((session) => !this.#isExplained(session))
      .map((session) =>
        // A session whose transcript cannot be read is still live.
        this.#withTranscript(session).catch((error: unknown) => (problems.push(messageOf(error)), session)),
      );
    return {
      sessions: await Promise.all(reading),
      watch: parts.flatMap(({ watch }) => watch),
      otherHomes: this.#running.otherHomes,
      elsewhere: this.#running.elsewhere,
      crowdedFolders: this.#running.crowdedFolders,
      failure: this.#running.failure,
      problems: problems.sort(),
    };
  }

  /** Its file changed a moment ago, but we know which process did that. */
  #isExplained({ id, inferred, activeAt }: Session): boolean {
    const { sessions, left = {} } = this.#running;
    return (
      inferred && (activeAt <= (left[id] ?? 0) + LAST_WRITE_MS || sessions.some((each) => each.id === id))
    );
  }

  async #findRunning(): Promise<Part> {
    const { sessions = [], watch = [], ...others } = (await this.agentHome?.scan()) ?? {};
    const describing = sessions.map(async (session): Promise<RunningSession> => ({
      ...(await this.parts.stoppedTurns.review(session)),
      home: this.home,
      host: hostOf(session, sessions),
      ancestors: await this.#ancestorsOf(session),
      // Until its first message, a name is in no transcript.
      title: session.name,
      updatedAt: session.activeAt,
      inferred: false,
    }));
    return { ...others, sessions: await Promise.all(describing), watch };
  }

  async #findRecorded(): Promise<Part> {
    const { sessions, watch } = await this.parts.history.scanLive(this.home);
    return {
      watch,
      sessions: sessions.map((session) => ({
        ...session,
        home: this.home,
        host: session.inferred ? 'unknown' : 'app',
        ancestors: [],
        updatedAt: session.activeAt,
      })),
    };
  }

  async #ancestorsOf({ id, owner }: LiveSession): Promise<readonly number[]> {
    const pid = 'pid' in owner ? owner.pid : undefined;
    if (pid === undefined) return [];
    const known = this.#running.sessions.find(
      (other) => other.id === id && isDeepStrictEqual(other.owner, owner),
    );
    return known?.ancestors ?? ancestorsOf(this.parts.processes, pid);
  }

  async #withTranscript(session: Session): Promise<Session> {
    const isBlank = isProved(session) && !session.conversation;
    const stored = isBlank ? undefined : await this.parts.history.find(session.id, this.home);
    if (!stored) return session;
    const { transcript, ...summary } = stored;
    return {
      ...session,
      ...summary,
      // It may have been resumed in another folder than it began in.
      cwd: session.cwd ?? summary.cwd,
      updatedAt: Math.max(session.updatedAt, updatedAtOf(stored)),
      file: transcript.file,
    };
  }
}

function hostOf({ owner, loadedAt }: LiveSession, all: readonly LiveSession[]): Host {
  if (owner.kind === 'headless') return owner.role;
  if (owner.kind !== 'interactive') return owner.kind;
  // After `/new`, an agent may hold the thread that it left for another minute. Its terminal no longer shows it.
  const wasLeft = all.some(
    (other) =>
      other.owner.kind === 'interactive' && other.owner.pid === owner.pid && other.loadedAt > loadedAt,
  );
  return wasLeft ? 'background' : 'terminal';
}
