import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { makePrivateFolder } from './files';

/** How long a killed holder blocks the others. A live one renews its lock well within this. */
const STALE_MS = 5000;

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
  const release = await lock(path, {
    realpath: false,
    stale: STALE_MS,
    retries: { retries: 150, minTimeout: 10, maxTimeout: 100, randomize: true },
    onCompromised: (error) => (state.lost = error),
  });
  try {
    return await work(() => {
      if (state.lost) throw state.lost;
    });
  } finally {
    if (!state.lost) await release();
  }
}
