import type { Processes } from '../port';
import { systemProbe, type Probe } from '../probe';
import type { RunQuery } from '../query';
import { createProcessTable } from '../table';
import { descendantsIn } from '../tree';
import { listProcesses } from './cim';
import { lockHolders } from './locks';

export function createWindowsProcesses(run: RunQuery, probe: Probe = systemProbe): Processes {
  // Windows has no `exec`: a process is one program for life.
  const table = createProcessTable({ read: () => listProcesses(run), settlesIn: 0 }, probe);

  return {
    all: () => table.fresh(),
    find: table.find,
    commandLine: table.commandLine,
    environment: () => Promise.resolve(undefined),
    workingFolder: () => Promise.resolve(undefined),
    lockHolders: (files) => lockHolders(files),
    async descendants(pid) {
      const listed = await table.fresh();
      const starts = new Map(listed.map((info) => [info.pid, info.start]));
      // An orphan keeps its parent's pid, which a newer process may have by now.
      const links = listed.filter((child) => (starts.get(child.parentPid) ?? Infinity) <= child.start);
      return descendantsIn(links, pid);
    },
  };
}
