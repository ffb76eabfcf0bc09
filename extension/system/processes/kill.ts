import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { hasCode } from '../errors';
import { TASKKILL } from '../windowsPrograms';
import type { Processes } from './port';

/** Ends a live process that leads a group, with that group and any descendant that has left it. */
export async function killFamily(processes: Pick<Processes, 'descendants'>, pid: number): Promise<void> {
  if (process.platform === 'win32') {
    // It fails for a process that has just ended.
    const args = ['/pid', String(pid), '/t', '/f'];
    await promisify(execFile)(TASKKILL, args, { windowsHide: true }).catch(() => undefined);
    return;
  }
  const descendants = await processes.descendants(pid).catch(() => []);
  killGroup(pid);
  for (const each of descendants) kill(each);
}

/** Ends what is left of a process's group. Windows has no groups. */
export function killGroup(leader: number): void {
  if (process.platform !== 'win32') kill(-leader);
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}
