import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { makePrivateFolder } from './files';

/** How long a killed holder blocks the others. A live one renews its lock well within this. */
const STALE_MS = 5000;
const OPTIONS = {
  realpath: false,
  stale: STALE_MS,
  retries: { retries: 150, minTimeout: 10, maxTimeout: 100, randomize: true },
};

/**
 * Runs `work` while no other process does so for the same path. A machine that sleeps can lose the
 * lock, so `work` calls `assertHeld` just before it writes.
 */
export async function withLock<Result>(
  path: string,
  work: (assertHeld: () => void) => Promise<Result>,
): Promise<Result> {
  await makePrivateFolder(dirname(path));
  const state: { lost?: Error } = {};
  const release = await acquire(path, (error) => (state.lost = error));
  try {
    return await work(() => {
      if (state.lost) throw state.lost;
    });
  } finally {
    if (!state.lost) await release();
  }
}

/** Two that find a stale lock at once can both take it over, so a second lock lets one try at a time. */
async function acquire(path: string, onCompromised: (error: Error) => void): Promise<() => Promise<void>> {
  const leaveQueue = await lock(`${path}.queue`, { ...OPTIONS, onCompromised: () => undefined });
  try {
    return await lock(path, { ...OPTIONS, onCompromised });
  } finally {
    await leaveQueue().catch(() => undefined);
  }
}
