import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from './errors';

export function expandHome(path: string, userHome: string): string {
  return /^~($|[\\/])/.test(path) ? join(userHome, path.slice(1)) : path;
}

/** True also for two spellings of one folder, such as a link and its target. */
export async function isSameFolder(first: string, second: string): Promise<boolean> {
  if (first === second) return true;
  const [a, b] = await Promise.all([first, second].map((path) => unlessMissing(realpath(path))));
  return a !== undefined && a === b;
}
