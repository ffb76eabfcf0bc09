import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RecoveryState } from '../../../shared/snapshots';
import type { Documents } from '../../system/documents';
import { type ReportError, unlessMissing } from '../../system/errors';
import type { Disposable, Event } from '../../system/events';
import { touch } from '../../system/files';
import { isAlive } from '../../system/processes';
import { coalesce, Throttle } from '../../system/scheduling';
import { bootTime, lastShutdown } from '../../system/shutdown';
import { savedSessionIdOf } from '../../workspaces/lookup';
import { GRACE_MS, nextOpen, OUTLIVED_MS, planRecovery, type Shutdown } from './planRecovery';
import {
  type ActiveWorkspace,
  countOf,
  NOTHING,
  only,
  type OpenRecord,
  openRecord,
  type OpenSession,
  type OpenSet,
  RECORD_ID,
  together,
  without,
} from './record';
import { Recorder, type RecorderParts } from './recorder';

interface Parts extends RecorderParts {
  readonly storage: string;
  readonly windowId: string;
  readonly reportError: ReportError;
}

/** Keeps a record of what is open, and after a stop turns it into an offer. */
export class Recovery implements Disposable {
  readonly onDidChange: Event;
  readonly recorder: Recorder;
  /** True in the one window that has found something newly lost. */
  readonly started: Promise<boolean>;
  readonly #record: Documents<OpenRecord>;
  /** A sign of life after a session has gone shows that no crash of ours took it. */
  readonly #outlive = new Throttle(OUTLIVED_MS + 500, () => void this.record().catch(this.parts.reportError));
  #disposed = false;

  constructor(private readonly parts: Parts) {
    this.#record = openRecord(parts.storage, parts.reportError);
    this.onDidChange = this.#record.onDidChange;
    this.recorder = new Recorder(parts);
    this.started = this.#takeOver().catch((error: unknown) => {
      parts.reportError(error);
      return false;
    });
  }

  /** Without what is being restored, and terminals that have been removed since. */
  get lost(): OpenSet {
    const { terminals, sessions } = untakenIn(this.#record.get(RECORD_ID));
    return { terminals: terminals.filter(({ id }) => this.parts.store.locate(id)), sessions };
  }

  /** At the stop, the latest stop first. */
  get wereActive(): readonly ActiveWorkspace[] {
    return (this.#record.get(RECORD_ID).offer?.active ?? []).filter(({ id }) => this.parts.store.get(id));
  }

  get state(): RecoveryState['recovery'] {
    const [count, offer] = [countOf(this.lost), this.#record.get(RECORD_ID).offer];
    return offer && count > 0 ? { count, stoppedAt: offer.stoppedAt } : null;
  }

  reload(): Promise<void> {
    return this.#record.reload();
  }

  async dismiss(things: OpenSet): Promise<void> {
    await this.#record.update(RECORD_ID, (record) => withoutOffered(record, things));
  }

  /**
   * Calls `reopen` with those of `wanted` that no other window has taken first. They stay in the file until they
   * are on record as open. What it returns as left out, or all after an error, is offered again.
   */
  async restore(wanted: OpenSet, reopen: (taken: OpenSet) => Promise<OpenSet>): Promise<void> {
    let taken = NOTHING;
    await this.#record.update(RECORD_ID, (record) => {
      taken = without(wanted, without(wanted, untakenIn(record)));
      return withTaker(record, taken, this.parts.windowId);
    });
    if (countOf(taken) === 0) return;
    let left = taken;
    try {
      left = await reopen(taken);
      await this.record();
    } finally {
      await this.#record.update(RECORD_ID, (record) =>
        withTaker(withoutOffered(record, without(taken, left)), left, undefined),
      );
    }
  }

  readonly record = coalesce(async () => {
    const { storage, windowId } = this.parts;
    await this.started;
    const sessions = await this.recorder.liveSessions();
    const present = await this.recorder.describe(sessions);
    if (this.#disposed) return;
    const started = present.terminals.filter(({ id }) => !this.#isUnstarted(id));
    const back = { terminals: started, sessions: sessions.filter((each) => this.#isBack(each)) };
    const saved = present.terminals.map(({ id }) => savedSessionIdOf(this.parts.store.locate(id)?.terminal));
    const edit = (record: OpenRecord): OpenRecord => {
      const windowIds = [
        ...new Set([...record.windowIds.filter((id) => present.windowIds.includes(id)), windowId]),
      ];
      // A terminal that was made for a session now stands for it, even before its agent has started.
      const adopted = record.offer?.sessions.filter(({ row }) => saved.includes(row.sessionId)) ?? [];
      const rest = withoutOffered(record, together(back, { terminals: [], sessions: adopted }));
      return {
        ...withTaker(rest, abandonedIn(rest, present.windowIds), undefined),
        windowIds,
        active: [...present.active],
        open: nextOpen(record.open, present, Date.now()),
      };
    };
    // Each window has its own idea of when a session was modified, and they must not take turns writing it.
    const asStored = (record: OpenRecord): unknown =>
      JSON.parse(JSON.stringify(record, (key, value: unknown) => (key === 'modified' ? undefined : value)));
    const known = this.#record.get(RECORD_ID);
    if (!isDeepStrictEqual(asStored(edit(known)), asStored(known)))
      await this.#record.update(RECORD_ID, edit);
    const { open } = this.#record.get(RECORD_ID);
    if (open.sessions.some(({ goneAt = 0 }) => Math.abs(Date.now() - goneAt) < OUTLIVED_MS))
      this.#outlive.request();
    await Promise.all([touch(join(storage, 'alive')), this.recorder.snapshot(sessions, present)]);
  });

  dispose(): void {
    this.#disposed = true;
    this.#outlive.cancel();
    this.#record.dispose();
  }

  /** By the newest record of it: its shell is open, and its agent or start command was never typed. */
  #isUnstarted(terminalId: string): boolean {
    const { presence, otherWindows } = this.parts;
    return (
      [presence.describe(), ...otherWindows.all.map((other) => other.presence)]
        .flatMap(({ terminals }) => terminals)
        .find(({ id }) => id === terminalId)?.unstarted === true
    );
  }

  /** A daemon keeps a thread after its terminal has died. */
  #isBack({ row, inEditor }: OpenSession): boolean {
    const live = this.parts.liveSessions.running.find(({ id }) => id === row.sessionId);
    return inEditor || live?.owner.kind !== 'daemon';
  }

  async #takeOver(): Promise<boolean> {
    const { windowId, presence, otherWindows, snapshotStore } = this.parts;
    // A window that starts beside this one must find it alive.
    await Promise.all([presence.publish(), this.#record.reload()]);
    await otherWindows.refresh();
    const before = this.#record.get(RECORD_ID);
    if (before.windowIds.some((id) => otherWindows.living.some((window) => window.id === id))) return false;
    const lost = planRecovery(before.open, await this.#examineStop(before));
    const abandoned = abandonedIn(before, []);
    let isFirst = false;
    await this.#record.update(RECORD_ID, (record) => {
      isFirst = isDeepStrictEqual(record.windowIds, before.windowIds);
      if (!isFirst) return record;
      const earlier = withTaker(record, abandoned, undefined).offer;
      const active = [...(record.active ?? []), ...(earlier?.active ?? [])].filter(
        (each, index, all) => index === all.findIndex(({ scope }) => scope === each.scope),
      );
      const offer =
        countOf(lost) > 0
          ? { ...together(lost, earlier ?? NOTHING), stoppedAt: lost.stoppedAt, active }
          : earlier;
      // What has survived stays on record while it finds its window again.
      return {
        ...record,
        windowIds: [windowId],
        open: without(record.open, { ...lost, sessions: record.open.sessions }),
        offer,
      };
    });
    const hasFound = (things: OpenSet): boolean => isFirst && countOf(things) > 0;
    if (hasFound(lost)) await snapshotStore.keepAsBeforeCrash(lost.stoppedAt + GRACE_MS);
    return hasFound(lost) || hasFound(abandoned);
  }

  async #examineStop({ open, windowIds }: OpenRecord): Promise<Shutdown> {
    const { storage, otherWindows, liveSessions, processes, platform } = this.parts;
    const closings = otherWindows.all
      .filter(({ presence }) => windowIds.includes(presence.id))
      .map(({ presence }) => presence.closedAt);
    const heartbeat = (await unlessMissing(stat(join(storage, 'alive'))))?.mtimeMs ?? Date.now();
    const lastAliveAt = Math.round(Math.max(heartbeat, ...closings.map((at = 0) => at)));
    const rebooted = bootTime() > lastAliveAt;
    await liveSessions.refresh();
    const surviving = liveSessions.running.filter(({ owner }) => owner.kind !== 'daemon').map(({ id }) => id);
    for (const { id, shell } of open.terminals)
      if (!rebooted && shell && !this.#isUnstarted(id) && (await isAlive(processes, shell)))
        surviving.push(id);
    const machineStoppedAt =
      rebooted && countOf(open) > 0 ? await lastShutdown(platform, bootTime()) : undefined;
    return { lastAliveAt, rebooted, surviving, machineStoppedAt, orderly: !closings.includes(undefined) };
  }
}

function untakenIn({ offer }: OpenRecord): OpenSet {
  return only(offer ?? NOTHING, ({ takenBy }) => takenBy === undefined);
}

/** What a window began to restore before it died. */
function abandonedIn({ offer }: OpenRecord, livingIds: readonly string[]): OpenSet {
  return only(offer ?? NOTHING, ({ takenBy }) => takenBy !== undefined && !livingIds.includes(takenBy));
}

function withTaker(record: OpenRecord, things: OpenSet, takenBy: string | undefined): OpenRecord {
  if (!record.offer) return record;
  const { terminals, sessions } = record.offer;
  const others = without(record.offer, things);
  const offer = {
    ...record.offer,
    terminals: terminals.map((each) => (others.terminals.includes(each) ? each : { ...each, takenBy })),
    sessions: sessions.map((each) => (others.sessions.includes(each) ? each : { ...each, takenBy })),
  };
  return { ...record, offer };
}

function withoutOffered(record: OpenRecord, things: OpenSet): OpenRecord {
  const offer = record.offer && { ...record.offer, ...without(record.offer, things) };
  return { ...record, offer: offer && countOf(offer) > 0 ? offer : undefined };
}
