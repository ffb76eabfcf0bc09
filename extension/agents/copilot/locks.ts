import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { isFile, listFolder } from '../../system/files';
import { tryReadJson } from '../../system/json';
import { paced } from '../../system/pace';
import type { HomeParts } from '../descriptor';
import { asFields, asTime, type Fields } from '../fields';
import { quietly } from '../reporting/mailbox';
import { wasWrittenBy } from '../writer';
import { findResumers, type Holder, holderOf } from './holders';
import { LOCK_NAME } from './sessionFiles';

export interface HeldLock extends Holder {
  readonly id: string;
  readonly lockedAt: number;
}

/** Between two looks into every session's folder, of which there can be thousands. */
const SWEEP_MS = 60_000;
/** How long after a sign of life a folder is watched for its lock. */
const EXPECT_MS = 30_000;
const OpenSessions = z.record(z.string(), z.unknown());

/** The sessions that running processes have open. */
export class Locks {
  /** Changes whenever a terminal opens a session, or begins or ends a turn. It names no process. */
  readonly hintFile: string;
  /** The ids of the folders in which a lock is, or is expected. */
  watched: readonly string[] = [];
  #held: readonly HeldLock[] = [];
  #resumers: { readonly basis: string; readonly all: readonly Holder[] } = { basis: '', all: [] };
  #firstSeen = new Map<string, number>();
  #sweptAt: number | undefined;

  constructor(
    private readonly stateFolder: string,
    private readonly parts: HomeParts,
  ) {
    this.hintFile = join(dirname(stateFolder), 'open-sessions-state.json');
  }

  async find(): Promise<readonly HeldLock[]> {
    const [now, pace] = [Date.now(), paced()];
    const ids = (await listFolder(this.stateFolder)).filter((name) => !name.startsWith('.'));
    const seenAt = this.#sweptAt === undefined ? 0 : now;
    this.#firstSeen = new Map(ids.map((id) => [id, this.#firstSeen.get(id) ?? seenAt]));
    const hints = (await tryReadJson(OpenSessions, this.hintFile)) ?? {};
    const isRecent = (at = 0): boolean => Math.abs(now - at) < EXPECT_MS;
    const expected = ids.filter(
      (id) => isRecent(this.#firstSeen.get(id)) || isRecent(asTime(asFields(hints[id]).refreshedAt)),
    );

    const sweeps = Math.abs(now - (this.#sweptAt ?? 0)) > SWEEP_MS;
    const held: HeldLock[] = [];
    for (const id of sweeps ? ids : new Set([...expected, ...this.#held.map((lock) => lock.id)])) {
      held.push(...(await this.#heldIn(id)));
      await pace();
    }
    if (sweeps) this.#sweptAt = now;
    this.watched = [...new Set([...expected, ...held.map(({ id }) => id)])];
    this.#held = held;
    return [...held, ...(await this.#notYetLocked(hints))];
  }

  /** A resumed session is locked only at its first message. Until then, a command line is all that names it. */
  async #notYetLocked(hints: Fields): Promise<HeldLock[]> {
    const { processes, platform } = this.parts;
    const opened = Object.entries(hints)
      .map(([id, hint]) => ({ id, lockedAt: asTime(asFields(hint).openedAt) ?? 0 }))
      .filter(({ id }) => !this.#held.some((lock) => lock.id === id));
    const basis = JSON.stringify(opened);
    if (basis !== this.#resumers.basis)
      this.#resumers = { basis, all: opened.length > 0 ? await findResumers(processes) : [] };
    const found: HeldLock[] = [];
    for (const holder of this.#resumers.all) {
      const session = opened.find(({ id }) => id === holder.resumes);
      const hasMovedOn = this.#held.some(({ pid }) => pid === holder.pid);
      const process = session && !hasMovedOn ? await processes.find(holder.pid) : undefined;
      if (session && process && wasWrittenBy({ startedAt: session.lockedAt }, process, platform))
        found.push({ ...holder, ...session });
    }
    return found;
  }

  /** A listing reports a folder that cannot be read. */
  async #heldIn(id: string): Promise<HeldLock[]> {
    const { processes, platform } = this.parts;
    const folder = join(this.stateFolder, id);
    const held: HeldLock[] = [];
    for (const name of quietly(() => readdirSync(folder)) ?? []) {
      const pid = Number(LOCK_NAME.exec(name)?.[1]);
      const lockedAt = pid > 0 ? quietly(() => Math.floor(statSync(join(folder, name)).mtimeMs)) : undefined;
      const process = lockedAt === undefined ? undefined : await processes.find(pid);
      if (lockedAt === undefined || !process || !wasWrittenBy({ startedAt: lockedAt }, process, platform))
        continue;
      const known = this.#held.find((lock) => lock.pid === pid && lock.lockedAt === lockedAt);
      const holder = known && known.owner.kind !== 'unknown' ? known : await holderOf(pid, processes);
      const { owner } = holder;
      const isCopilot =
        owner.kind === 'interactive' || (owner.kind === 'headless' && owner.role === 'script');
      if (isCopilot || !(await this.#isUnheld(join(folder, name)))) held.push({ ...holder, id, lockedAt });
    }
    return held;
  }

  /** On a shared home, any older process may have the pid of another machine's lock. Only Linux is cheap to ask. */
  async #isUnheld(lock: string): Promise<boolean> {
    const { processes, platform } = this.parts;
    const hold = lock.replace(/\.lock$/, '.hold');
    return platform === 'linux' && (await isFile(hold)) && !(await processes.lockHolders([hold])).has(hold);
  }
}
