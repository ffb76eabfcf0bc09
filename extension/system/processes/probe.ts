import { hasCode } from '../errors';

/** What can be learned without starting a program. The caches decide by it when to ask again. */
export interface Probe {
  exists(pid: number): boolean;
  /** Epoch milliseconds. */
  now(): number;
}

export const systemProbe: Probe = {
  exists(pid) {
    // Zero and below address process groups.
    if (pid <= 0) return false;
    try {
      return process.kill(pid, 0);
    } catch (error) {
      return hasCode(error, 'EPERM');
    }
  },
  now: () => Date.now(),
};
