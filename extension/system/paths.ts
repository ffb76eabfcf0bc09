import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing } from './errors';

export function expandHome(path: string, userHome: string): string {
  return /^~($|[\\/])/.test(path) ? join(userHome, path.slice(1)) : path;
}

/** One spelling for a folder that has several, such as a link and its target. */
export async function realFolder(path: string): Promise<string> {
  return (await unlessMissing(realpath(path))) ?? path;
}

export async function isSameFolder(first: string, second: string): Promise<boolean> {
  return first === second || (await realFolder(first)) === (await realFolder(second));
}
