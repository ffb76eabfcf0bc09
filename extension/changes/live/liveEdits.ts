import { isDeepStrictEqual } from 'node:util';
import type { Tally } from '../../../shared/changes';
import type { Label } from '../../agents';
import type { History } from '../../history/port';
import type { Session } from '../../sessions/session';
import type { AgentState } from '../../sessions/state/agentState';
import type { AgentStates } from '../../sessions/state/agentStates';
import type { ReportError } from '../../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../../system/events';
import { realFile } from '../../system/paths';
import { Queue } from '../../system/scheduling';
import type { Works } from '../works';
import { type Location, locator } from './locations';
import { timed, Unhurried } from './unhurried';

interface Parts {
  readonly agentStates: Pick<AgentStates, 'current' | 'onDidChange'>;
  readonly history: Pick<History, 'find'>;
  readonly works: Pick<Works, 'of' | 'onDidChange'>;
  readonly reportError: ReportError;
}

export interface TouchedFile extends Location {
  /** Of its latest edit. */
  readonly at: number;
}

export interface LiveWork {
  readonly tally: Tally;
  /** The session's, without links. */
  readonly folder?: string;
  /** By the path that is recorded. */
  readonly files: ReadonlyMap<string, TouchedFile>;
}

interface Followed {
  readonly reading: Unhurried;
  session: Session;
  signs: unknown;
  work?: LiveWork;
}

/** Most readings take a few milliseconds. One under thousands of subagents is made every ten seconds at most. */
const PACING = { settleMs: 500, freeMs: 10, restFactor: 1000 };

/** A subagent's edits count as its parent's. */
export function hasOwnChanges({ isSubagent }: Label): boolean {
  return !isSubagent;
}

/** What each live session has edited. It reads only after a session has done something, and starts no process. */
export class LiveEdits implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;

  /** By session id. */
  readonly #followed = new Map<string, Followed>();
  /** A window can start beside dozens of sessions. */
  readonly #turns = new Queue();
  readonly #subscriptions: Disposable;

  constructor(private readonly parts: Parts) {
    this.#subscriptions = disposeTogether(
      parts.agentStates.onDidChange(() => this.#follow()),
      parts.works.onDidChange(() => {
        for (const { reading } of this.#followed.values()) reading.hurry();
      }),
    );
  }

  follows(sessionId: string): boolean {
    return this.#followed.has(sessionId);
  }

  /** The same object for as long as nothing in it changes. */
  of(sessionId: string): LiveWork | undefined {
    return this.#followed.get(sessionId)?.work;
  }

  /** By session id. */
  get tallies(): (readonly [string, Tally])[] {
    return [...this.#followed].flatMap(([id, { work }]) => (work ? [[id, work.tally] as const] : []));
  }

  dispose(): void {
    this.#subscriptions.dispose();
    for (const { reading } of this.#followed.values()) reading.dispose();
    this.#followed.clear();
  }

  #follow(): void {
    const ended = new Map(this.#followed);
    for (const state of this.parts.agentStates.current.bySession.values()) {
      const { id, session } = state;
      if (session?.file === undefined || !hasOwnChanges(session)) continue;
      ended.delete(id);
      const [followed, signs] = [this.#followed.get(id) ?? this.#add(session), signsOfWork(state)];
      if (!isDeepStrictEqual(signs, followed.signs)) followed.reading.request();
      Object.assign(followed, { session, signs });
    }
    for (const [id, { reading }] of ended) {
      reading.dispose();
      this.#followed.delete(id);
    }
    if (ended.size > 0) this.#changed.fire();
  }

  #add(session: Session): Followed {
    const read = (): Promise<void> => this.#read(followed).catch(this.parts.reportError);
    const reading = new Unhurried(PACING, () => this.#turns.run(() => timed(read)));
    const followed: Followed = { reading, session, signs: undefined };
    this.#followed.set(session.id, followed);
    return followed;
  }

  async #read(followed: Followed): Promise<void> {
    const { id, home, cwd } = followed.session;
    const stored = this.#followed.get(id) === followed && (await this.parts.history.find(id, home));
    if (!stored) return;
    const { tally, edits } = await this.parts.works.of(stored);
    const latest = new Map<string, number>();
    for (const { path, movedTo = path, at = 0 } of edits) latest.set(path, at).set(movedTo, at);

    const [files, locate] = [new Map<string, TouchedFile>(), locator()];
    for (const [recorded, at] of latest)
      files.set(recorded, { ...(followed.work?.files.get(recorded) ?? (await locate(recorded))), at });
    const work = { tally, files, folder: cwd && files.size > 0 ? await realFile(cwd) : undefined };
    if (isDeepStrictEqual(work, followed.work)) return;
    followed.work = work;
    this.#changed.fire();
  }
}

/** These change whenever a transcript of its family gains a call or a result. */
function signsOfWork({ id, session, subagents }: AgentState): unknown {
  return [
    id,
    session?.file,
    session?.updatedAt,
    session?.activeAt,
    session?.doing,
    subagents.map(signsOfWork),
  ];
}
