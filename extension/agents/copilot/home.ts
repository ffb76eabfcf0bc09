import { join } from 'node:path';
import { unlessMissing } from '../../system/errors';
import type { LogTail } from '../../system/jsonl';
import type { AgentHome, LiveSession, Scan, SessionChoice, StoredConversation } from '../agent';
import type { HomeParts } from '../descriptor';
import { findInput } from '../inputs';
import { Reports } from '../reporting/reports';
import { titleFrom } from '../words';
import { Input } from './events';
import { type HeldLock, Locks } from './locks';
import { EVENTS_FILE, findSession } from './sessionFiles';
import { activityOf, afterExit, type Standing, tailEvents } from './standing';
import { readStoredConversation } from './storedConversation';
import { readWorkspace, type Workspace } from './workspace';

/** A lock is written about when the first event of its process is, and not long after. */
const LATE_LOCK_MS = 5000;

/** Our plugin's report outranks a session's files, which tell of those that have none. */
export class CopilotHome implements AgentHome {
  readonly #reports: Reports;
  readonly #locks: Locks;
  #tails = new Map<string, LogTail<Standing>>();
  #sessions: readonly LiveSession[] = [];

  constructor(
    private readonly folder: string,
    private readonly stateFolder: string,
    parts: HomeParts,
  ) {
    this.#reports = new Reports({ agent: 'copilot', folder }, parts);
    this.#locks = new Locks(stateFolder, parts);
  }

  async scan(): Promise<Scan> {
    const { sessions: reported, left, elsewhere, crowdedFolders = [] } = await this.#reports.scan();
    const locks = (await this.#locks.find()).filter(
      ({ id, pid }) => !reported.some((each) => each.id === id && isRunBy(each, pid)),
    );
    const ids = [...reported, ...locks].map(({ id }) => id);
    this.#tails = new Map(
      ids.map((id) => [id, this.#tails.get(id) ?? tailEvents(join(this.stateFolder, id, EVENTS_FILE))]),
    );
    const sessions = await Promise.all([
      ...reported.map(async (session) => withHistory(session, await this.#standingOf(session.id))),
      ...locks.map(async (lock) => {
        const session = await this.#describe(lock);
        // The lock comes before the question whether to trust the folder, and our plugin after it.
        return lock.awaitsPlugin && !session.conversation ? [] : behind(reported, lock.pid, session);
      }),
    ]);
    this.#sessions = sessions.flat();
    const watched = new Set([...this.#locks.watched, ...ids]);
    return {
      sessions: this.#sessions,
      left,
      elsewhere,
      watch: [...this.#tails.values()].map(({ file }) => file),
      crowdedFolders: [
        ...crowdedFolders,
        this.stateFolder,
        this.#locks.hintFile,
        ...[...watched].map((id) => join(this.stateFolder, id)),
      ],
    };
  }

  listChoices(): Promise<SessionChoice[]> {
    return Promise.resolve(
      this.#sessions.map(({ id, cwd, name, activeAt, conversation }) => ({
        id,
        cwd,
        title: name,
        activeAt,
        recorded: conversation !== undefined,
      })),
    );
  }

  async findConversation(sessionId: string): Promise<StoredConversation | undefined> {
    const file = findSession(this.stateFolder, sessionId)?.file;
    return file === undefined ? undefined : unlessMissing(readStoredConversation(file));
  }

  async findInput(sessionId: string, marker: string, since: number): Promise<string | undefined> {
    return findInput(findSession(this.stateFolder, sessionId)?.file, Input, marker, since);
  }

  /** A session whose events cannot be read is still live. */
  async #standingOf(id: string): Promise<Standing | undefined> {
    return this.#tails
      .get(id)
      ?.read()
      .catch(() => undefined);
  }

  async #describe({ id, owner, lockedAt }: HeldLock): Promise<LiveSession> {
    const found = await this.#standingOf(id);
    const state = found && found.at < lockedAt - LATE_LOCK_MS ? afterExit(found) : found;
    const { cwd, name } = await readWorkspace(join(this.stateFolder, id)).catch((): Workspace => ({}));
    const activity = state ? activityOf(state) : ({ state: 'idle' } as const);
    return {
      agent: 'copilot',
      id,
      homeFolder: this.folder,
      owner,
      // A process keeps the sessions that it has left. Its sidebar goes back to one without an event.
      loadedAt: Math.max(lockedAt, state?.resumedAt ?? 0),
      name: titleFrom(name),
      cwd: cwd ?? state?.cwd,
      activity,
      activeAt: Math.max(lockedAt, state?.at ?? 0),
      turnStartedAt: state?.turnStartedAt,
      lastReply: activity.state === 'idle' ? state?.reply : undefined,
      requests: Object.entries(state?.asked ?? {}).map(([key, details]) => ({
        id: key,
        details,
        canAnswer: false,
      })),
      conversation: state && { mode: state.mode },
    };
  }
}

function isRunBy({ owner }: LiveSession, pid: number): boolean {
  return 'pid' in owner && owner.pid === pid;
}

/** A plugin knows only what has happened since it was loaded. */
function withHistory(session: LiveSession, state: Standing | undefined): LiveSession {
  if (!state) return session;
  const conversation = { mode: session.conversation?.mode ?? state.mode };
  if (session.turnStartedAt !== undefined || session.activity?.state !== 'idle')
    return { ...session, conversation };
  // The events of a first turn can be on disk before the plugin has reported it.
  if (state.at >= session.loadedAt) return { ...session, conversation };
  const { doing, reply } = afterExit(state);
  return { ...session, conversation, activity: doing, lastReply: session.lastReply ?? reply };
}

/** A plugin reports each session once it is on screen, so one that only a lock tells of is not. */
function behind(reported: readonly LiveSession[], pid: number, session: LiveSession): LiveSession {
  const shownAt = reported.flatMap((each) => (isRunBy(each, pid) ? each.loadedAt - 1 : []));
  return { ...session, loadedAt: Math.min(session.loadedAt, ...shownAt) };
}
