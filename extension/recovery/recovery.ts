import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RecoveryState } from '../../shared/snapshots';
import type { Documents } from '../system/documents';
import { type ReportError, unlessMissing } from '../system/errors';
import type { Disposable, Event } from '../system/events';
import { touch } from '../system/files';
import { isAlive } from '../system/processes';
import { coalesce } from '../system/scheduling';
import { bootTime, lastShutdown } from '../system/shutdown';
import { GRACE_MS, nextOpen, planRecovery, type Stop } from './planRecovery';
import {
  countOf,
  NOTHING,
  type OpenRecord,
  openRecord,
  type OpenSession,
  RECORD_ID,
  type Things,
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

  /** Without terminals that have been removed since. */
  get lost(): Things {
    const { terminals, sessions } = this.#record.get(RECORD_ID).offer ?? NOTHING;
    return { terminals: terminals.filter(({ id }) => this.parts.store.locate(id)), sessions };
  }

  get state(): RecoveryState['recovery'] {
    const [count, offer] = [countOf(this.lost), this.#record.get(RECORD_ID).offer];
    return offer && count > 0 ? { count, stoppedAt: offer.stoppedAt } : null;
  }

  reload(): Promise<void> {
    return this.#record.reload();
  }

  /** Takes these out of the offer, and answers with those that no other window had taken first. */
  async take(wanted: Things): Promise<Things> {
    let taken = NOTHING;
    await this.#record.update(RECORD_ID, (record) => {
      taken = without(wanted, without(wanted, record.offer ?? NOTHING));
      return withoutOffered(record, wanted);
    });
    return taken;
  }

  /** For what was taken and could not be restored. */
  async offerAgain(things: Things, stoppedAt: number): Promise<void> {
    if (countOf(things) === 0) return;
    await this.#record.update(RECORD_ID, (record) => ({
      ...record,
      offer: { ...together(things, record.offer ?? NOTHING), stoppedAt },
    }));
  }

  readonly record = coalesce(async () => {
    const { storage, windowId } = this.parts;
    await this.started;
    const sessions = await this.recorder.liveSessions();
    if (this.#disposed) return;
    const present = this.recorder.describe(sessions);
    const started = present.terminals.filter(({ id }) => !this.#isUnstarted(id));
    const back = { terminals: started, sessions: sessions.filter((each) => this.#isBack(each)) };
    const edit = (record: OpenRecord): OpenRecord => {
      const windowIds = [
        ...new Set([...record.windowIds.filter((id) => present.windowIds.includes(id)), windowId]),
      ];
      return { ...withoutOffered(record, back), windowIds, open: nextOpen(record.open, present, Date.now()) };
    };
    // Each window has its own idea of when a session was modified, and they must not take turns writing it.
    const asStored = (record: OpenRecord): unknown =>
      JSON.parse(JSON.stringify(record, (key, value: unknown) => (key === 'modified' ? undefined : value)));
    const known = this.#record.get(RECORD_ID);
    if (!isDeepStrictEqual(asStored(edit(known)), asStored(known)))
      await this.#record.update(RECORD_ID, edit);
    await Promise.all([touch(join(storage, 'alive')), this.recorder.snapshot(sessions, present)]);
  });

  dispose(): void {
    this.#disposed = true;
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

  /** Codex's daemon keeps a thread after its terminal has died. */
  #isBack({ row, inEditor }: OpenSession): boolean {
    const live = this.parts.liveSessions.all.find(({ id }) => id === row.sessionId);
    return inEditor || live?.owner.kind !== 'daemon';
  }

  async #takeOver(): Promise<boolean> {
    const { windowId, presence, otherWindows, shelf } = this.parts;
    // A window that starts beside this one must find it alive.
    await Promise.all([presence.publish(), this.#record.reload()]);
    await otherWindows.refresh();
    const before = this.#record.get(RECORD_ID);
    if (before.windowIds.some((id) => otherWindows.living.some((window) => window.id === id))) return false;
    const lost = planRecovery(before.open, await this.#examineStop(before));
    let isFirst = false;
    await this.#record.update(RECORD_ID, (record) => {
      isFirst = isDeepStrictEqual(record.windowIds, before.windowIds);
      if (!isFirst) return record;
      const offer =
        countOf(lost) > 0
          ? { ...together(lost, record.offer ?? NOTHING), stoppedAt: lost.stoppedAt }
          : record.offer;
      // What has survived stays on record while it finds its window again.
      return {
        ...record,
        windowIds: [windowId],
        open: without(record.open, { ...lost, sessions: record.open.sessions }),
        offer,
      };
    });
    const hasLost = (): boolean => isFirst && countOf(lost) > 0;
    if (hasLost()) await shelf.keepAsBeforeCrash(lost.stoppedAt + GRACE_MS);
    return hasLost();
  }

  async #examineStop({ open, windowIds }: OpenRecord): Promise<Stop> {
    const { storage, otherWindows, liveSessions, processes, platform } = this.parts;
    const closings = otherWindows.all
      .filter(({ presence }) => windowIds.includes(presence.id))
      .map(({ presence }) => presence.closedAt);
    const heartbeat = (await unlessMissing(stat(join(storage, 'alive'))))?.mtimeMs ?? Date.now();
    const lastAliveAt = Math.round(Math.max(heartbeat, ...closings.map((at = 0) => at)));
    const rebooted = bootTime() > lastAliveAt;
    await liveSessions.refresh();
    const surviving = liveSessions.all.filter(({ owner }) => owner.kind !== 'daemon').map(({ id }) => id);
    for (const { id, shell } of open.terminals)
      if (!rebooted && shell && !this.#isUnstarted(id) && (await isAlive(processes, shell)))
        surviving.push(id);
    const machineStoppedAt =
      rebooted && countOf(open) > 0 ? await lastShutdown(platform, bootTime()) : undefined;
    return { lastAliveAt, rebooted, surviving, machineStoppedAt, orderly: !closings.includes(undefined) };
  }
}

function withoutOffered(record: OpenRecord, things: Things): OpenRecord {
  const offer = record.offer && { ...record.offer, ...without(record.offer, things) };
  return { ...record, offer: offer && countOf(offer) > 0 ? offer : undefined };
}
