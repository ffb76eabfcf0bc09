import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { listFolder } from '../../system/files';
import { tryReadJson } from '../../system/json';
import { paced } from '../../system/pace';
import type { Owner } from '../agent';
import { splitArguments, words } from '../arguments';
import type { HomeParts } from '../descriptor';
import { asFields, asTime } from '../fields';
import { quietly } from '../reporting/mailbox';
import { wasWrittenBy } from '../writer';
import { grammar } from './grammar';
import { LOCK_NAME } from './sessionFiles';

export interface HeldLock {
  readonly id: string;
  readonly pid: number;
  readonly owner: Owner;
  readonly lockedAt: number;
}

/** Between two looks into every session's folder, of which there can be thousands. */
const SWEEP_MS = 60_000;
/** How long after a sign of life a folder is watched for its lock. */
const EXPECT_MS = 30_000;
const SERVES = words('--acp --headless --server --stdio');
const OpenSessions = z.record(z.string(), z.unknown());

/** The sessions that running processes have open. A resumed one is locked only at its first message. */
export class Locks {
  /** Changes whenever a terminal opens a session, or begins or ends a turn. It names no process. */
  readonly hintFile: string;
  /** The ids of the folders in which a lock is, or is expected. */
  watched: readonly string[] = [];
  #held: readonly HeldLock[] = [];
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
    return (this.#held = held);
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
      const known = this.#held.find((lock) => lock.pid === pid && lock.lockedAt === lockedAt)?.owner;
      const owner =
        known && known.kind !== 'unknown' ? known : ownerOf(pid, await processes.commandLine(pid));
      held.push({ id, pid, owner, lockedAt });
    }
    return held;
  }
}

/** Editors and other programs run sessions too, with Copilot's library or as its server. */
function ownerOf(pid: number, commandLine: readonly string[] | undefined): Owner {
  if (!commandLine?.length) return { kind: 'unknown' };
  const names = splitArguments(commandLine.slice(1), grammar).flags.map(({ name }) => name);
  const isCli = commandLine.some(
    (word) => !word.startsWith('-') && /(^|[\\/])copilot(\.exe|[\\/][^\\/]+\.js)?$/i.test(word),
  );
  if (!isCli || names.some((name) => SERVES.includes(name))) return { kind: 'headless', role: 'app', pid };
  return names.includes('--prompt')
    ? { kind: 'headless', role: 'script', pid }
    : { kind: 'interactive', pid };
}
