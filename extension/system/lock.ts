// A lock is the folder `<path>.lock`, with one empty folder inside that names its holder. Git shows neither.
// No two holders share a name, so clearing away a dead one can never remove its successor.
import { randomBytes } from 'node:crypto';
import { existsSync, rmdirSync } from 'node:fs';
import { mkdir, rm, rmdir, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { hasCode } from './errors';
import { faultOf } from './faults';
import { listFolder, makePrivateFolder } from './files';
import { systemProbe } from './processes/probe';
import { pidTag, upSince } from './thisMachine';

const RENEW_MS = 1000;
const RETRY_MS = 100;
const TRIES = 150;
/** A holder that renews nothing for this many tries is dead. They are counted, since a sleep makes the clock jump. */
const SILENT_TRIES = 50;
/** If its pid exists, it is only stalled. After this long the pid is probably another program's. */
const STALLED_MS = 60_000;
const HOLDER = /^\d+-[\da-f]{16}$/;
/** A leading zero says that the digits after the pid begin with its machine's tag. To earlier releases it is just a pid. */
const TAGGED = /^0\d+-([\da-f]{8})/;

export class LockBusy extends Error {
  constructor(lock: string) {
    super(l10n.t('Another window or program holds {0}. Try again.', lock));
  }
}

const held = new Set<string>();
process.once('exit', () => {
  for (const own of held) {
    try {
      rmdirSync(own);
      rmdirSync(dirname(own));
    } catch {
      // A waiter clears it away.
    }
  }
});

/**
 * Runs `work` while no other process does so for the same path. A process that is frozen for a minute can
 * lose the lock, so `work` calls `assertHeld` just before it writes.
 */
export async function withLock<Result>(
  path: string,
  work: (assertHeld: () => void) => Promise<Result>,
): Promise<Result> {
  await makePrivateFolder(dirname(path));
  const lock = `${path}.lock`;
  const own = join(lock, `0${process.pid}-${pidTag()}${randomBytes(4).toString('hex')}`);
  await acquire(lock, own);
  held.add(own);
  const renew = (): void => void utimes(own, new Date(), new Date()).catch(() => undefined);
  const renewing = setInterval(renew, RENEW_MS).unref();
  try {
    return await work(() => {
      if (!existsSync(own)) throw new LockBusy(lock);
    });
  } finally {
    clearInterval(renewing);
    await release(own);
    held.delete(own);
  }
}

async function acquire(lock: string, own: string): Promise<void> {
  const sightings = new Map<string, number>();
  for (let tries = 1; ; tries++) {
    try {
      await mkdir(lock);
      await mkdir(own);
      // While it was empty, the folder may have been cleared away and made again by a rival.
      if ((await holdersOf(lock)).join() === own) return;
      throw new LockBusy(lock);
    } catch (error) {
      await release(own);
      // Waiting frees no disk. Any other error may be a rival's doing.
      if (faultOf(error) || tries === TRIES) throw hasCode(error, 'EEXIST') ? new LockBusy(lock) : error;
    }
    await clearIfDead(lock, sightings).catch(() => undefined);
    await delay(Math.min(5 * 2 ** tries, RETRY_MS) * (0.5 + Math.random()));
  }
}

/** What this fails to remove, a waiter clears away. */
async function release(holder: string): Promise<void> {
  // A virus scanner on Windows can hold a new folder for a moment.
  await rm(holder, { recursive: true, maxRetries: 5 })
    .then(() => rmdir(dirname(holder)))
    .catch(() => undefined);
}

/** `sightings` counts how often this waiter has seen each folder with each time. */
async function clearIfDead(lock: string, sightings: Map<string, number>): Promise<void> {
  const [folder = lock] = await holdersOf(lock);
  // NFS answers with a time from its cache, for up to a minute, unless the folder is opened.
  await listFolder(folder);
  const { mtimeMs } = await stat(folder);
  const key = `${folder} ${mtimeMs}`;
  const seen = (sightings.get(key) ?? 0) + 1;
  sightings.set(key, seen);
  if (seen < SILENT_TRIES) return;
  if (folder === lock) return rmdir(lock);
  if (!mayBeStalled(basename(folder), mtimeMs) || Math.abs(Date.now() - mtimeMs) > STALLED_MS)
    await release(folder);
}

function mayBeStalled(holder: string, renewedAt: number): boolean {
  const isOurPid = (TAGGED.exec(holder)?.[1] ?? pidTag()) === pidTag();
  // Another machine's process cannot be looked for. Before a reboot or a container's restart, ours had another tag too.
  return isOurPid ? systemProbe.exists(Number.parseInt(holder)) : renewedAt > upSince();
}

async function holdersOf(lock: string): Promise<string[]> {
  return (await listFolder(lock)).filter((name) => HOLDER.test(name)).map((name) => join(lock, name));
}
