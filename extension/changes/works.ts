import type { Tally } from '../../shared/changes';
import type { DeedFollower, Detail } from '../agents';
import type { History, StoredSession } from '../history/port';
import { messageOf, type ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { keepLatest } from '../system/iterables';
import { Queue } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import { type ChangeNotes, notesFolderOf, openChangeNotes } from './notes';
import type { Work, WorkMaker } from './work';

/** How many sessions are followed, in each detail, and how many past ones keep their tally. */
const MOST_FOLLOWED = { hunks: 200, whole: 2 };
const MOST_TALLIES = 2000;

interface Parts {
  readonly history: Pick<History, 'followDeeds'>;
  readonly dataFolder: string;
  readonly reportError: ReportError;
  /** A program that ends at once needs no watch. */
  readonly watches?: boolean;
}

interface Followed {
  readonly queue: Queue;
  readonly follower: Promise<DeedFollower | undefined>;
  maker?: WorkMaker;
}

/** A follower reads one account's files, and a conversation can go on in another. */
const keyOf = ({ home, transcript }: StoredSession): string => `${home.folder}\0${transcript.id}`;

/** What each session has done to files, by its records. It starts no process. */
export class Works implements Disposable {
  readonly #changed = new Emitter();
  /** After a mark or an undo, by any peer. */
  readonly onDidChange = this.#changed.event;
  readonly notes: ChangeNotes;
  readonly #followed = { hunks: new Map<string, Followed>(), whole: new Map<string, Followed>() };
  readonly #tallies = new Map<string, { readonly stamp: string; readonly tally: Tally }>();
  readonly #watcher: PathWatcher;
  readonly #subscriptions: Disposable;

  constructor(private readonly parts: Parts) {
    const changed = (): void => this.#changed.fire();
    this.notes = openChangeNotes(parts.dataFolder, parts.reportError);
    this.#watcher = new PathWatcher(changed, parts.reportError);
    this.#subscriptions = disposeTogether(this.notes.onDidChange(changed), this.notes, this.#watcher);
  }

  /** Enough to count with. It reads only what has been added since it was last asked. */
  of(session: StoredSession): Promise<Work> {
    return this.#read(session, 'hunks', this.#follow(session, 'hunks'));
  }

  /** With all that the records hold, and sure to be up to date. */
  inFull(session: StoredSession): Promise<Work> {
    return this.#read(session, 'whole', this.#follow(session, 'whole'));
  }

  /** For a conversation that is over: only the result is kept. */
  async tallyOf(session: StoredSession): Promise<Tally> {
    const { id } = session.transcript;
    const notes = await this.notes.read(id).catch(() => undefined);
    const stamp = JSON.stringify([
      session.transcript.stamp,
      notes?.undone.map(({ copies, isComplete }) => isComplete && copies),
    ]);
    const known = this.#tallies.get(id);
    if (known?.stamp === stamp) return known.tally;
    const followed = this.#followed.hunks.get(keyOf(session)) ?? this.#open(session, 'hunks');
    const { tally } = await this.#read(session, 'hunks', followed);
    keepLatest(this.#tallies, id, { stamp, tally }, MOST_TALLIES);
    return tally;
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #open(session: StoredSession, detail: Detail): Followed {
    return { queue: new Queue(), follower: this.parts.history.followDeeds(session, detail) };
  }

  #follow(session: StoredSession, detail: Detail): Followed {
    const [all, id] = [this.#followed[detail], keyOf(session)];
    return keepLatest(all, id, all.get(id) ?? this.#open(session, detail), MOST_FOLLOWED[detail]);
  }

  #read({ transcript }: StoredSession, detail: Detail, followed: Followed): Promise<Work> {
    return followed.queue.run(async () => {
      const follower = await followed.follower;
      const deeds = (await follower?.read(transcript, detail === 'whole')) ?? {
        own: [],
        ofSubagents: [],
        problems: [],
      };
      const hasEdits = [deeds.own, ...deeds.ofSubagents].some((all) =>
        all.some(({ kind }) => kind === 'edits'),
      );
      if (hasEdits && this.parts.watches !== false)
        this.#watcher.watchOnly([notesFolderOf(this.parts.dataFolder)]);
      const problems = [...deeds.problems];
      const notes = hasEdits
        ? await this.notes.read(transcript.id).catch((error: unknown) => void problems.push(messageOf(error)))
        : undefined;
      const undone = new Set(notes?.undone.flatMap(({ edits, isComplete }) => (isComplete ? edits : [])));
      followed.maker ??= new (await import('./work')).WorkMaker();
      return followed.maker.make({ ...deeds, problems }, undone);
    });
  }
}
