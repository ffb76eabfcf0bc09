import { type TerminalAgent, wasWrittenBy } from '../agents';
import { isSameFolder } from '../system/paths';
import type { Processes, ProcessInfo } from '../system/processes';
import type { RunningSession } from './session';

interface Parts {
  readonly processes: Processes;
  readonly platform: NodeJS.Platform;
  readonly userHome: string;
}

/** A conversation that no process is proved to have. */
interface Unproved {
  readonly cwd: string | undefined;
  readonly writtenAt: number;
  readonly isInferred: boolean;
}

/** Whether a process of this agent, whose conversation nothing tells, could be the one that last wrote this one. */
export async function hasUntracedWriter(
  { executable }: TerminalAgent,
  { cwd, writtenAt, isInferred }: Unproved,
  running: readonly RunningSession[],
  { processes, platform, userHome }: Parts,
): Promise<boolean> {
  const traced = running.flatMap(({ owner, ancestors }) => [...ancestors, 'pid' in owner && owner.pid]);
  // Only Linux shows the name that a script gives itself.
  const names = isInferred && platform !== 'linux' ? [executable, 'node'] : [executable];
  const isSuspect = (each: ProcessInfo): boolean =>
    names.includes(/[a-z]+/.exec(each.name.toLowerCase())?.[0] ?? '') &&
    !traced.includes(each.pid) &&
    wasWrittenBy({ startedAt: writtenAt }, each, platform);
  for (const { pid } of (await processes.all()).filter(isSuspect)) {
    const { HOME = userHome } = (await processes.environment(pid)) ?? {};
    if (!(await isSameFolder(HOME, userHome))) continue;
    // It can resume a conversation of another folder, but only a fresh write is reason to think so.
    const folder = isInferred ? undefined : await processes.workingFolder(pid);
    if (folder === undefined || cwd === undefined || (await isSameFolder(folder, cwd))) return true;
  }
  return false;
}
