import type { ProcessId, Processes } from './port';

/** False also when the pid has passed to another process. */
export async function isAlive(processes: Processes, id: ProcessId): Promise<boolean> {
  return (await processes.find(id.pid))?.start === id.start;
}

export async function ownProcessId(processes: Processes): Promise<ProcessId> {
  const self = await processes.find(process.pid);
  if (!self) throw new Error('The system does not list our own process.');
  return { pid: self.pid, start: self.start };
}

/** The live ancestors of a process, nearest first. */
export async function ancestorsOf(processes: Processes, pid: number): Promise<number[]> {
  const line = new Set([pid]);
  let child = await processes.find(pid);
  while (child && !line.has(child.parentPid)) {
    const parent = await processes.find(child.parentPid);
    // Windows keeps a dead parent's pid on the child, and may have handed it to a newer process.
    if (!parent || parent.start > child.start) break;
    line.add(parent.pid);
    child = parent;
  }
  return [...line].slice(1);
}
