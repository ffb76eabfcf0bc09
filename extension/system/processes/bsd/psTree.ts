import { promisify } from 'node:util';
import type { ParentLink } from '../tree';

/** The live processes that ps-tree finds below `pid`. */
export async function linksBelow(pid: number): Promise<ParentLink[]> {
  const { default: psTree } = await import('ps-tree');
  const rows = await promisify(psTree)(pid);
  return rows
    .filter((row) => !row.STAT.startsWith('Z'))
    .map((row) => ({ pid: Number(row.PID), parentPid: Number(row.PPID) }));
}
