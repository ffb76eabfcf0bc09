import { hasCode } from '../errors';
import { systemProbe } from './probe';

/**
 * A program that touches its terminal while that closes can be stopped, with no shell left to continue it.
 * An agent then never finishes its exit, and goes on holding its conversation.
 */
export function continueIfOrphaned(pid: number, ancestors: readonly number[]): void {
  if (process.platform === 'win32' || ancestors.every((each) => systemProbe.exists(each))) return;
  try {
    process.kill(pid, 'SIGCONT');
  } catch (error) {
    if (!hasCode(error, 'ESRCH') && !hasCode(error, 'EPERM')) throw error;
  }
}
