import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { unlessMissing } from './errors';

export function expandHome(path: string, userHome: string): string {
  return /^~($|[\\/])/.test(path) ? join(userHome, path.slice(1)) : path;
}

/** Windows' "Copy as path" adds the quotes. */
export function unquote(typedPath: string): string {
  return typedPath.trim().replace(/^"(.*)"$/, '$1');
}

/** Where all our data is kept. */
export function dataFolderOf(
  { AI_WORKSPACE_HOME: chosen = '' }: NodeJS.ProcessEnv,
  userHome: string,
): string {
  return expandHome(chosen === '' ? '~/.ai-workspace' : chosen, userHome);
}

/** One spelling for a folder that has several, such as a link and its target. */
export async function realFolder(path: string): Promise<string> {
  return (await unlessMissing(realpath(path))) ?? path;
}

/** Where its links lead, also for a file or a folder that is gone. */
export async function realFile(path: string): Promise<string> {
  if (!isAbsolute(path) || dirname(path) === path) return path;
  return realpath(path).catch(async () => join(await realFile(dirname(path)), basename(path)));
}

export async function isSameFolder(first: string, second: string): Promise<boolean> {
  return first === second || (await realFolder(first)) === (await realFolder(second));
}

/** The folder itself counts. Both must be spelled without links. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
