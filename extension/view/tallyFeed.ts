import type { Tally } from '../../shared/changes';
import { splitHostId } from '../../shared/hosts';
import { hasOwnChanges, type LiveEdits } from '../changes/live/liveEdits';
import type { Works } from '../changes/works';
import type { History } from '../history/port';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { coalesce, Throttle } from '../system/scheduling';

export interface TallySources {
  readonly liveEdits: Pick<LiveEdits, 'follows' | 'tallies' | 'onDidChange'>;
  readonly works: Pick<Works, 'tallyOf' | 'onDidChange'>;
  readonly history: Pick<History, 'find'>;
  readonly reportError: ReportError;
}

/** Rows that are scrolled back to keep their count, and so their height. */
const KEPT = 500;
/** A count makes its row taller, so those that come together are shown together. */
const GATHER_MS = 150;

/** The counts on one page's rows: of every live session, and of the others that the page has in sight. */
export class TallyFeed implements Disposable {
  /** By session id, the latest last. */
  readonly #known = new Map<string, Tally>();
  #inSight: readonly string[] = [];
  /** Those that have been read since they came into sight, or were last live. */
  #fresh = new Set<string>();
  readonly #soon: Throttle;
  readonly #subscriptions: Disposable;

  constructor(
    private readonly parts: TallySources,
    onChange: () => void,
  ) {
    const { liveEdits, works } = parts;
    this.#soon = new Throttle(GATHER_MS, onChange);
    this.#takeLive();
    this.#subscriptions = disposeTogether(
      liveEdits.onDidChange(() => {
        this.#takeLive();
        onChange();
        void this.#read();
      }),
      works.onDidChange(() => {
        this.#fresh = new Set();
        void this.#read();
      }),
    );
  }

  /** Only of sessions that have edits. */
  get state(): Record<string, Tally> {
    return Object.fromEntries([...this.#known].filter(([, { files }]) => files > 0));
  }

  show(sessions: readonly string[]): void {
    // A host's files are not ours to read.
    this.#inSight = sessions.filter((id) => !splitHostId(id));
    for (const id of this.#fresh) if (!sessions.includes(id)) this.#fresh.delete(id);
    void this.#read();
  }

  dispose(): void {
    this.show([]);
    this.#soon.cancel();
    this.#subscriptions.dispose();
  }

  #takeLive(): void {
    for (const [id, tally] of this.parts.liveEdits.tallies) {
      this.#fresh.delete(id);
      this.#note(id, tally);
    }
  }

  #note(id: string, tally: Tally | undefined): void {
    this.#known.delete(id);
    if (tally) this.#known.set(id, tally);
    for (const oldest of this.#known.keys()) {
      if (this.#known.size <= KEPT) break;
      this.#known.delete(oldest);
    }
  }

  #next(): string | undefined {
    return this.#inSight.find((id) => !this.#fresh.has(id) && !this.parts.liveEdits.follows(id));
  }

  /** One at a time, so that a row which is scrolled away before its turn costs nothing. */
  readonly #read = coalesce(async () => {
    const { history, works, liveEdits, reportError } = this.parts;
    for (let id = this.#next(); id !== undefined; id = this.#next()) {
      this.#fresh.add(id);
      try {
        const stored = await history.find(id);
        const tally = stored && hasOwnChanges(stored) ? await works.tallyOf(stored) : undefined;
        if (liveEdits.follows(id)) continue;
        this.#note(id, tally);
        if (this.#inSight.length > 0) this.#soon.request();
      } catch (error) {
        reportError(error);
      }
    }
  });
}
