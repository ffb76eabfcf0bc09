import { isDeepStrictEqual } from 'node:util';
import type { RecoveryState } from '../../../shared/snapshots';
import type { Documents } from '../../system/documents';
import { type ReportError } from '../../system/errors';
import type { Disposable, Event } from '../../system/events';
import { touch } from '../../system/files';
import { coalesce, Throttle } from '../../system/scheduling';
import { GRACE_MS, type Presence } from '../../windows/presence';
import { savedSessionIdOf } from '../../workspaces/lookup';
import { examineStop } from './examineStop';
import { abandonedIn, untakenIn, withOffer, withoutOffered, withTaker } from './offer';
import { nextOpen, OUTLIVED_MS } from './planRecovery';
import {
  type ActiveWorkspace,
  countOf,
  heartbeatFileOf,
  NOTHING,
  only,
  type OpenRecord,
  openRecords,
  type OpenSession,
  type OpenSet,
  type RecordedTerminal,
  without,
} from './record';
import { Recorder, type RecorderParts } from './recorder';

interface Parts extends RecorderParts {
  readonly dataFolder: string;
  readonly editorId: string;
  readonly windowId: string;
  /** The background peer records nothing, or it would overwrite what the editor had open when it stopped. */
  readonly isBackground?: boolean;
  readonly reportError: ReportError;
}

/** After an editor has stopped, turns what its windows' presence files say was open into an offer. */
export class Recovery implements Disposable {
  readonly onDidChange: Event;
  readonly recorder: Recorder;
  /** True in the one window that has found something newly lost. */
  readonly started: Promise<boolean>;
  readonly #record: Documents<OpenRecord>;
  /** A sign of life after a session has gone shows that no crash of ours took it. */
  readonly #outlive = new Throttle(OUTLIVED_MS + 500, () => void this.record().catch(this.parts.reportError));
  /** By window id, when this window first found it dead. */
  readonly #foundDead = new Map<string, number>();
  #unsaved: readonly OpenSession[] | undefined;
  #disposed = false;
  #hasTakenOver: Promise<boolean>;
  #start: (hasFoundLoss: boolean) => void = () => undefined;

  constructor(private readonly parts: Parts) {
    this.#record = openRecords(parts.dataFolder, parts.reportError);
    this.#record.follow([parts.editorId]);
    this.onDidChange = this.#record.onDidChange;
    this.recorder = new Recorder(parts);
    this.started = new Promise((resolve) => (this.#start = resolve));
    this.#hasTakenOver = parts.isBackground ? Promise.resolve(false) : this.#tryTakeOver();
  }

  /** Without what is being restored, and terminals that have been removed since. */
  get lost(): OpenSet {
    const { terminals, sessions } = untakenIn(this.#known);
    return { terminals: terminals.filter(({ id }) => this.parts.store.locate(id)), sessions };
  }

  /** At the stop, the latest stop first. */
  get wereActive(): readonly ActiveWorkspace[] {
    return (this.#known.offer?.active ?? []).filter(({ id }) => this.parts.store.get(id));
  }

  get state(): RecoveryState['recovery'] {
    const [count, offer] = [countOf(this.lost), this.#known.offer];
    return offer && count > 0 ? { count, stoppedAt: offer.stoppedAt } : null;
  }

  /** Each editor examines its own windows. */
  readonly isAwaited = ({ id, editorId, background }: Presence): boolean =>
    editorId !== undefined && !background && !this.#known.doneWith?.includes(id);

  reload(): Promise<void> {
    return this.#record.reload();
  }

  async dismiss(set: OpenSet): Promise<void> {
    await this.#update((record) => withoutOffered(record, set));
  }

  /**
   * Calls `reopen` with those of `wanted` that no other window has taken first. They stay in the file until they
   * are on record as open. What it returns as left out, or all after an error, is offered again.
   */
  async restore(wanted: OpenSet, reopen: (taken: OpenSet) => Promise<OpenSet>): Promise<void> {
    let taken = NOTHING;
    await this.#update((record) => {
      taken = without(wanted, without(wanted, untakenIn(record)));
      return withTaker(record, taken, this.parts.windowId);
    });
    if (countOf(taken) === 0) return;
    let left = taken;
    try {
      left = await reopen(taken);
      await this.record();
    } finally {
      await this.#update((record) =>
        withTaker(withoutOffered(record, without(taken, left)), left, undefined),
      );
    }
  }

  readonly record = coalesce(async () => {
    const { dataFolder, editorId, presence, store, isBackground } = this.parts;
    if (isBackground) return;
    if (!(await this.#hasTakenOver)) this.#hasTakenOver = this.#tryTakeOver();
    // Or what the dead windows had open would pass for closed by the user, and never be offered.
    if (!(await this.#hasTakenOver)) return;
    const sessions = await this.recorder.liveSessions();
    const present = await this.recorder.describe(sessions);
    if (this.#disposed) return;
    const unsaved = nextOpen(this.#unsaved ?? [], present, Date.now());
    // Every other window would read the file again at each message of each session.
    if (!this.#unsaved || withoutTimes(unsaved) !== withoutTimes(this.#unsaved)) this.#unsaved = unsaved;
    await presence.noteUnsavedSessions(this.#unsaved);
    if (unsaved.some(({ goneAt = 0 }) => Math.abs(Date.now() - goneAt) < OUTLIVED_MS))
      this.#outlive.request();

    const saved = present.terminals.map(({ id }) => savedSessionIdOf(store.locate(id)?.terminal));
    const live = sessions.filter((each) => this.#isBack(each)).map(({ row }) => row.sessionId);
    const isBack = (entry: RecordedTerminal | OpenSession): boolean =>
      'row' in entry
        ? // A terminal that was made for a session now stands for it, even before its agent has started.
          [...live, ...saved].includes(entry.row.sessionId)
        : present.terminals.some(({ id, unstarted }) => id === entry.id && !unstarted);
    const edit = (record: OpenRecord): OpenRecord => {
      const rest = withoutOffered(this.#withoutOutlived(record), only(record.offer ?? NOTHING, isBack));
      return withTaker(rest, abandonedIn(rest, present.windowIds), undefined);
    };
    if (JSON.stringify(edit(this.#known)) !== JSON.stringify(this.#known)) await this.#update(edit);
    await Promise.all([
      touch(heartbeatFileOf(dataFolder, editorId)),
      this.recorder.snapshot(sessions, present),
    ]);
  });

  dispose(): void {
    this.#disposed = true;
    this.#outlive.cancel();
    this.#record.dispose();
  }

  get #known(): OpenRecord {
    return this.#record.get(this.parts.editorId);
  }

  #update(edit: (record: OpenRecord) => OpenRecord): Promise<boolean> {
    return this.#record.update(this.parts.editorId, edit);
  }

  /** On another machine that shares the home, the same editor starts and stops by itself. */
  #isOfThisEditor({ editorId, elsewhere }: Presence): boolean {
    return editorId === this.parts.editorId && elsewhere === undefined;
  }

  /** This editor's, newest first. */
  #deadWindows({ doneWith = [] }: OpenRecord): Presence[] {
    return this.parts.otherWindows.all.flatMap(({ presence, alive }) =>
      !alive && this.#isOfThisEditor(presence) && !doneWith.includes(presence.id) ? presence : [],
    );
  }

  /** A window that went while this one lived on was closed by the user, and has lost nothing. */
  #withoutOutlived(record: OpenRecord): OpenRecord {
    const { living } = this.parts.otherWindows;
    const isOutlived = (id: string): boolean => {
      if (living.some((window) => window.id === id)) return false;
      if (!this.#foundDead.has(id)) this.#foundDead.set(id, Date.now());
      return Math.abs(Date.now() - (this.#foundDead.get(id) ?? 0)) >= GRACE_MS;
    };
    const rest =
      record.windowIds?.filter(isOutlived).length === record.windowIds?.length
        ? withoutCarried(record)
        : record;
    return this.#doneWith(
      rest,
      this.#deadWindows(record).filter(({ id }) => isOutlived(id)),
    );
  }

  /** An id is forgotten once its presence file has been swept. */
  #doneWith(record: OpenRecord, windows: readonly Presence[]): OpenRecord {
    if (windows.length === 0) return record;
    const { all } = this.parts.otherWindows;
    const earlier = (record.doneWith ?? []).filter((id) => all.some(({ presence }) => presence.id === id));
    return { ...record, doneWith: [...new Set([...earlier, ...windows.map(({ id }) => id)])] };
  }

  /** A daemon keeps a thread after its terminal has died. */
  #isBack({ row, inEditor }: OpenSession): boolean {
    const live = this.parts.liveSessions.running.find(({ id }) => id === row.sessionId);
    return inEditor || live?.owner.kind !== 'daemon';
  }

  async #tryTakeOver(): Promise<boolean> {
    try {
      this.#start(await this.#takeOver());
      return true;
    } catch (error) {
      this.parts.reportError(error);
      return false;
    }
  }

  async #takeOver(): Promise<boolean> {
    const { presence, otherWindows, snapshotStore } = this.parts;
    // A window that starts beside this one must find it alive.
    await Promise.all([presence.publish(), this.#record.reload()]);
    await otherWindows.refresh();
    // One that has recorded its sessions is past this point, so the editor has not stopped.
    if (otherWindows.living.some((each) => this.#isOfThisEditor(each) && each.unsavedSessions)) return false;

    const before = this.#known;
    const dead = this.#deadWindows(before);
    const livingIds = otherWindows.living.map(({ id }) => id);
    // Windows of an earlier release have not stopped, so their record is left as it is. So is another machine's.
    const isInUse = otherWindows.all.some(
      ({ alive, presence: { id, elsewhere } }) =>
        (alive || elsewhere !== undefined) && before.windowIds?.includes(id),
    );
    const { lost, survivors } = await examineStop(dead, isInUse ? {} : before, this.parts);
    const active = dead.flatMap(({ scope, activeWorkspaceId: id }) =>
      id === undefined ? [] : { scope, id },
    );
    // What has survived stays on record while it finds its window again.
    const carried = isInUse
      ? {}
      : {
          open: { terminals: survivors, sessions: [] },
          windowIds: [...new Set(survivors.map(({ windowId }) => windowId))],
        };

    let [fresh, abandoned] = [NOTHING, NOTHING];
    await this.#update((record) => {
      // Of two windows that start together, the second finds it offered, or dealt with already.
      const isFirst = isDeepStrictEqual([record.doneWith, record.open], [before.doneWith, before.open]);
      if (!isFirst) return record;
      abandoned = abandonedIn(record, livingIds);
      fresh = without(lost, without(record.offer ?? NOTHING, abandoned));
      const offered = withOffer(withTaker(record, abandoned, undefined), {
        ...fresh,
        stoppedAt: lost.stoppedAt,
        active,
      });
      return this.#doneWith({ ...offered, ...carried }, dead);
    });
    if (countOf(fresh) > 0) await snapshotStore.keepAsBeforeCrash(lost.stoppedAt + GRACE_MS);
    return countOf(fresh) + countOf(abandoned) > 0;
  }
}

function withoutCarried({ open, windowIds, ...record }: OpenRecord): OpenRecord {
  return record;
}

function withoutTimes(sessions: readonly OpenSession[]): string {
  return JSON.stringify(sessions, (key, value: unknown) => (key === 'modified' ? undefined : value));
}
