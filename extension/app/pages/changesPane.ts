import { resolve } from 'node:path';
import type { SessionChanges } from '../../../shared/changes';
import type { ChangesIntent, ChangesPaneState } from '../../../shared/changesPane';
import { signsOfCommit } from '../../changes/live/commitTimes';
import type { LiveEdits } from '../../changes/live/liveEdits';
import { timed, Unhurried } from '../../changes/live/unhurried';
import type { ChangesOnDemand } from '../../changes/onDemand';
import type { Works } from '../../changes/works';
import type { StoredSession } from '../../history/port';
import type { TranscriptReader } from '../../history/transcripts/reader';
import { messageOf } from '../../system/errors';
import { type Disposable, disposeTogether, onChangeOf } from '../../system/events';
import { findCheckout } from '../../system/git';
import { coalesce } from '../../system/scheduling';
import { PathWatcher } from '../../system/watch';
import type { PageParts } from './intents';

export interface ChangesParts extends PageParts {
  readonly liveEdits: LiveEdits;
  readonly works: Pick<Works, 'tallyOf' | 'onDidChange'>;
  readonly changes: Pick<ChangesOnDemand, 'describe' | 'onDidChange'>;
}

const PACING = { settleMs: 300, freeMs: 50, restFactor: 10 };
/** A change of any other file shows when the page gets the focus, or the agent does something. */
const WATCHED_FILES = 50;

/** What one session has changed, beside its conversation. Until its tab is chosen, it knows only how many files. */
export class ChangesPane implements Disposable {
  /** Set while the list is on screen. */
  #following: (Disposable & { readonly watcher: PathWatcher }) | undefined;
  #listing: ChangesPaneState['listing'] = null;
  #problem: string | null = null;
  #pastCount: number | undefined;
  /** By file id, what the user has ticked and the listing does not show yet. */
  readonly #ticks = new Map<string, { readonly isReviewed: boolean }>();
  readonly #subscriptions: Disposable;

  constructor(
    private readonly reader: Pick<TranscriptReader, 'session' | 'onDidChange'>,
    private readonly parts: ChangesParts,
    private readonly onChange: () => void,
  ) {
    const { liveEdits, works } = parts;
    const recount = (): void => void this.#count().catch(parts.reportError);
    this.#subscriptions = disposeTogether(
      onChangeOf(() => liveEdits.of(this.#id)?.tally, liveEdits.onDidChange)(recount),
      works.onDidChange(recount),
    );
    recount();
  }

  get state(): ChangesPaneState {
    const listing = this.#listing;
    const files = listing?.files.map((file) => ({ ...file, ...this.#ticks.get(file.id) }));
    return {
      count: files?.length ?? this.parts.liveEdits.of(this.#id)?.tally.files ?? this.#pastCount ?? 0,
      listing: listing && files ? { ...listing, files } : null,
      problem: this.#problem,
    };
  }

  async handle(intent: ChangesIntent): Promise<void> {
    const { actions } = this.parts;
    const session = this.#id;
    switch (intent.does) {
      case 'show':
        this.#following ??= this.#follow();
        return this.#describe();
      case 'hide':
        this.hide();
        return;
      case 'markReviewed': {
        const tick = { isReviewed: intent.reviewed };
        this.#ticks.set(intent.file, tick);
        this.onChange();
        await actions.click('markReviewed', { ...intent, session });
        await this.#describe();
        if (this.#ticks.get(intent.file) === tick) this.#ticks.delete(intent.file);
        this.onChange();
        return;
      }
      default:
        return actions.click(intent.does, { ...intent, session });
    }
  }

  hide(): void {
    if (!this.#following) return;
    this.#following.dispose();
    [this.#following, this.#listing, this.#problem] = [undefined, null, null];
    this.onChange();
  }

  dispose(): void {
    this.#following?.dispose();
    this.#following = undefined;
    this.#subscriptions.dispose();
  }

  get #id(): string {
    return this.reader.session.transcript.id;
  }

  #follow(): Disposable & { readonly watcher: PathWatcher } {
    const { liveEdits, works, changes, reportError } = this.parts;
    const unhurried = new Unhurried(PACING, () => timed(this.#describe));
    const soon = (): void => unhurried.request();
    const now = (): void => void this.#describe();
    const watcher = new PathWatcher(soon, reportError);
    const all = disposeTogether(
      unhurried,
      watcher,
      onChangeOf(() => this.reader.session.transcript.stamp, this.reader.onDidChange)(soon),
      // Its subagents' edits come this way, and so do other agents' in the same checkout.
      liveEdits.onDidChange(soon),
      works.onDidChange(now),
      changes.onDidChange(now),
    );
    return { ...all, watcher };
  }

  readonly #count = coalesce(async () => {
    const { liveEdits, works } = this.parts;
    if (!liveEdits.follows(this.#id)) this.#pastCount = (await works.tallyOf(this.reader.session)).files;
    this.onChange();
  });

  /** Never rejects. A failure leaves the last listing. */
  readonly #describe = coalesce(async () => {
    const [following, { session }] = [this.#following, this.reader];
    if (!following) return;
    try {
      const listing = await this.parts.changes.describe(session);
      const watched = await pathsToWatch(session, listing);
      if (following !== this.#following) return;
      [this.#listing, this.#problem] = [listing, null];
      following.watcher.watchOnly(watched);
    } catch (error) {
      if (following === this.#following) this.#problem = messageOf(error);
    }
    this.onChange();
  });
}

/** A tick lasts only until its file changes, so those files come first. */
async function pathsToWatch({ cwd }: StoredSession, { files }: SessionChanges): Promise<string[]> {
  if (cwd === undefined) return [];
  const checkout = await findCheckout(cwd).catch(() => undefined);
  const first = files.toSorted((a, b) => Number(b.isReviewed) - Number(a.isReviewed)).slice(0, WATCHED_FILES);
  return [
    ...first.map(({ path }) => resolve(checkout?.root ?? cwd, path)),
    ...(checkout ? signsOfCommit(checkout) : []),
  ];
}
