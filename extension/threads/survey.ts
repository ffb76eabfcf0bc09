import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { messageOf } from '../system/errors';
import { exists } from '../system/files';
import { realFolder } from '../system/paths';
import type { ThreadFolder } from './folder';
import { defaultLocation, type Location, ownLocation } from './locate';
import type { ThreadMemory } from './memory';
import { THREADS } from './names';
import { placeInRepository } from './repositories';

const MOST_REPOSITORIES = 30;

export interface FoundFolder extends Location {
  /** It is that of one of the window's folders or, if none has any, the default. */
  readonly isOwn: boolean;
}

/** The threads of one repository, whose worktrees each have a copy if the threads are committed. */
export interface Shelf extends FoundFolder {
  readonly copies: readonly FoundFolder[];
}

export interface Survey {
  readonly shelves: readonly Shelf[];
  /** Where a threads folder would count if it appeared. */
  readonly awaited: readonly string[];
  readonly problems: readonly string[];
}

export function foldersOf({ shelves }: Survey): ThreadFolder[] {
  return shelves.flatMap((shelf) => [shelf, ...shelf.copies]).map(({ folder }) => folder);
}

/** Finds the threads of a window's folders and then those of agents' folders, each repository once. */
export async function surveyFolders(
  own: readonly string[],
  ofAgents: readonly string[],
  memory: ThreadMemory,
): Promise<Survey> {
  const shelves = new Map<string, FoundFolder[]>();
  const [looked, awaited, problems] = [new Set<string>(), [] as string[], new Set<string>()];
  const note = (error: unknown): undefined => void problems.add(messageOf(error));

  async function add(found: FoundFolder): Promise<void> {
    const { key } = await placeInRepository(found.folder.workspace);
    const known = shelves.get(key) ?? [];
    if (!known.some(({ folder }) => folder.path === found.folder.path)) shelves.set(key, [...known, found]);
  }

  async function look(folder: string, isOwn: boolean, fallback?: string): Promise<void> {
    if (looked.has(folder)) return;
    looked.add(folder);
    const location = await ownLocation(folder);
    const path = join(folder, THREADS);
    if (location) await add({ ...location, isOwn, isDefault: location.folder.workspace === fallback });
    else if ((await exists(folder)) && !(await exists(path))) awaited.push(path);
  }

  for (const folder of own) await look(folder, true).catch(note);
  // A default that is gone is a problem only to a window that needs it.
  const fallback = await defaultLocation(memory).catch(shelves.size === 0 ? note : () => undefined);
  if (fallback && shelves.size === 0) await add({ ...fallback, isOwn: true }).catch(note);

  // The main checkout comes first, and so stands for its repository unless the window has a worktree open.
  async function lookAround(cwd: string): Promise<void> {
    const folder = await realFolder(cwd);
    const { checkout = folder } = await placeInRepository(folder);
    for (const each of new Set([checkout, folder])) {
      const { inMain = each } = await placeInRepository(each);
      for (const candidate of [inMain, each]) await look(candidate, false, fallback?.folder.workspace);
    }
  }
  for (const cwd of ofAgents) await lookAround(cwd).catch(note);

  const all = [...shelves.values()].flatMap(([first, ...copies]) => (first ? { ...first, copies } : []));
  const most = MOST_REPOSITORIES + all.filter(({ isOwn }) => isOwn).length;
  if (all.length > most)
    problems.add(l10n.t('The threads of {0} more repositories are not listed.', all.length - most));
  return { shelves: all.slice(0, most), awaited, problems: [...problems] };
}
