import { isAbsolute, join, relative, win32 } from 'node:path';
import { findCheckout } from '../../system/git';
import { realFolder } from '../../system/paths';
import { findProject, findProjects } from '../../system/projects';
import type { StoredSession } from '../port';

/** The paths that stand for a file in each conversation: it may have worked in another worktree of the repository. */
export async function pathsOfFile(
  file: string,
  sessions: readonly StoredSession[],
): Promise<(session: StoredSession) => string[]> {
  if (!win32.isAbsolute(file)) return () => [file];
  const real = isAbsolute(file) ? await realFolder(file).catch(() => file) : file;
  const checkout = isAbsolute(file) ? await findCheckout(real).catch(() => undefined) : undefined;
  const spellings = [...new Set([file, real])];
  if (!checkout) return () => spellings;

  const { root } = await findProject(checkout.root);
  const copies = new Map<string | undefined, string>();
  for (const [folder, project] of await findProjects(sessions.map(({ cwd }) => cwd))) {
    if (project.root !== root) continue;
    // A worktree that has been removed is known by its folder alone.
    const top = project.part ? (await findCheckout(folder).catch(() => undefined))?.root : folder;
    if (top) copies.set(folder, join(top, relative(checkout.root, real)));
  }
  return ({ cwd }) => [...new Set([...spellings, copies.get(cwd) ?? file])];
}

/** A whole path names one file or folder. Any other is the end of one, as typed, in any letter case. */
export function isPathOf(
  edited: string,
  wanted: string,
  platform: NodeJS.Platform = process.platform,
): boolean {
  const isWhole = win32.isAbsolute(wanted);
  const ignoresCase = !isWhole || platform !== 'linux' || /^[a-z]:/i.test(wanted);
  const spelt = (path: string): string => {
    const plain = `/${path.normalize()}/`.replace(/[\\/]+/g, '/');
    return ignoresCase ? plain.toLowerCase() : plain;
  };
  return isWhole ? spelt(edited).startsWith(spelt(wanted)) : spelt(edited).includes(spelt(wanted));
}
