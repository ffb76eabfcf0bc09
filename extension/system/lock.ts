// A lock is the folder `<path>.lock`, with one empty folder inside that names its holder. Git shows neither.
// No two holders share a name, so clearing away a dead one can never remove its successor.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rmdir, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { hasCode, unlessMissing } from './errors';
import { faultOf } from './faults';
import { listFolder, makePrivateFolder } from './files';
import { systemProbe } from './processes/probe';

const RENEW_MS = 2000;
/** How long a killed holder blocks the others. Not at once, since a sandbox hides the pids of living ones. */
const DEAD_MS = 5000;
/** How long a stalled holder does. Not for ever, since its pid may be another program's by now. */
const STALLED_MS = 60_000;
/** About 15 seconds. */
const TRIES = 150;
const HOLDER = /^\d+-[\da-f]{16}$/;

/**
 * Runs `work` while no other process does so for the same path. A machine that sleeps can lose the
 * lock, so `work` calls `assertHeld` just before it writes.
 */
export async function withLock<Result>(
  path: string,
  work: (assertHeld: () => void) => Promise<Result>,
): Promise<Result> {
  await makePrivateFolder(dirname(path));
  const lock = `${path}.lock`;
  const own = join(lock, `${process.pid}-${randomBytes(8).toString('hex')}`);
  await acquire(lock, own);
  const renew = (): void => void utimes(own, new Date(), new Date()).catch(() => undefined);
  const renewing = setInterval(renew, RENEW_MS).unref();
  try {
    return await work(() => {
      if (!existsSync(own)) throw heldByAnother(lock);
    });
  } finally {
    clearInterval(renewing);
    await release(lock, own);
  }
}

async function acquire(lock: string, own: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await mkdir(lock);
      await mkdir(own);
      // While it was empty, the folder may have been cleared away and made again by a rival.
      if ((await holdersOf(lock)).length === 1) return;
      throw heldByAnother(lock);
    } catch (error) {
      await release(lock, own);
      // Waiting frees no disk. Any other error may be a rival's doing.
      if (faultOf(error) || tries === TRIES) throw hasCode(error, 'EEXIST') ? heldByAnother(lock) : error;
    }
    await clearIfStale(lock).catch(() => undefined);
    await delay(Math.min(5 * 2 ** tries, 100) * (0.5 + Math.random()));
  }
}

/** What this fails to remove goes stale. */
async function release(lock: string, own: string): Promise<void> {
  await rmdir(own)
    .then(() => rmdir(lock))
    .catch(() => undefined);
}

async function clearIfStale(lock: string): Promise<void> {
  const holders = await holdersOf(lock);
  if (holders.length === 0 && (await isOlder(lock, DEAD_MS))) await rmdir(lock);
  for (const name of holders) {
    const limit = systemProbe.exists(Number.parseInt(name)) ? STALLED_MS : DEAD_MS;
    if (await isOlder(join(lock, name), limit)) await release(lock, join(lock, name));
  }
}

async function holdersOf(lock: string): Promise<string[]> {
  return (await listFolder(lock)).filter((name) => HOLDER.test(name));
}

/** Also if it is that far ahead, since the clock may have been set back. */
async function isOlder(path: string, ms: number): Promise<boolean> {
  const found = await unlessMissing(stat(path));
  return found !== undefined && Math.abs(Date.now() - found.mtimeMs) > ms;
}

function heldByAnother(lock: string): Error {
  return new Error(l10n.t('Another window or program holds {0}. Try again.', lock));
}
