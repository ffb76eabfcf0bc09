import { readdir, readFile, readlink } from 'node:fs/promises';
import { isFolder } from '../../files';
import { coalesce } from '../../scheduling';
import type { ProcessInfo, Processes } from '../port';
import { descendantsIn } from '../tree';
import { parseCommandLine, parseEnvironment, parseStat } from './formats';
import { lockHolders } from './locks';
import { unlessOutOfSight } from './outOfSight';

/** Keeps a scan far below the limit on open files. */
const SCAN_BATCH = 64;

/** `proc` is where procfs is mounted. */
export function createLinuxProcesses(proc: string): Processes {
  async function read<T>(pid: number, file: string, parse: (text: string) => T): Promise<T | undefined> {
    const text = await unlessOutOfSight(readFile(`${proc}/${pid}/${file}`, 'utf8'));
    return text === undefined ? undefined : parse(text);
  }

  const find = (pid: number): Promise<ProcessInfo | undefined> => read(pid, 'stat', parseStat);

  // task/*/children would be cheaper, but is a kernel build option and can omit live children.
  const scan = coalesce(async () => {
    const pids = (await readdir(proc)).map(Number).filter(Number.isInteger);
    const found: (ProcessInfo | undefined)[] = [];
    while (pids.length > 0) found.push(...(await Promise.all(pids.splice(0, SCAN_BATCH).map(find))));
    return found.filter((info) => info !== undefined);
  });

  async function workingFolder(pid: number): Promise<string | undefined> {
    const folder = await unlessOutOfSight(readlink(`${proc}/${pid}/cwd`));
    // The kernel marks a removed folder with words that a real name could end in too.
    return folder?.endsWith(' (deleted)') && !(await isFolder(folder)) ? undefined : folder;
  }

  return {
    find,
    all: scan,
    descendants: async (pid) => descendantsIn(await scan(), pid),
    commandLine: (pid) => read(pid, 'cmdline', parseCommandLine),
    environment: (pid) => read(pid, 'environ', parseEnvironment),
    workingFolder,
    lockHolders: (files) => lockHolders(proc, files),
  };
}
