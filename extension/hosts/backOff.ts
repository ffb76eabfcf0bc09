import { distributionOf } from './names';
import type { HostProblem } from './problems';

const FIRST_MS = 1000;
/** A distribution that is being shut down is still listed for a moment, and a command would start it again. */
const FIRST_IN_WSL_MS = 10_000;
const LONGEST_MS = 60_000;
/** Only the user can mend it, and a server may ban an address whose logins keep failing. */
const HOPELESS_MS = 15 * 60_000;

/** How long to wait after so many failures in a row. `chance` is from 0 to 1, and keeps windows apart. */
export function backOffMs(host: string, kind: HostProblem['kind'], failures: number, chance: number): number {
  const first = distributionOf(host) === undefined ? FIRST_MS : FIRST_IN_WSL_MS;
  const ms = kind === 'unreachable' ? Math.min(first * 2 ** (failures - 1), LONGEST_MS) : HOPELESS_MS;
  return ms * (1 + chance / 4);
}

/** Whether the wait may be cut short, so long after a connection has ended. */
export function mayHurry(host: string, sinceEndMs: number): boolean {
  return distributionOf(host) === undefined || sinceEndMs >= FIRST_IN_WSL_MS;
}
