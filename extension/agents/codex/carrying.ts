import { basename, join, relative } from 'node:path';
import * as l10n from '@vscode/l10n';
import { isCompressed } from '../../system/lines';
import type { CarriedFile } from '../carrying';
import { readMeta } from './meta';
import {
  listRollouts,
  newestRollout,
  newestRollouts,
  rolloutFolders,
  rolloutIdOf,
  threadIdOf,
} from './rolloutFiles';

// Codex 0.177.3 resumes a rollout that was put in its sessions folder, or has grown there, and brings its databases
// up to date by itself. It refuses a fork whose parent's rollout is missing.

export async function filesToCarry(id: string, fromHome: string, toHome: string): Promise<CarriedFile[]> {
  const [here, there] = [await rolloutsIn(fromHome), await rolloutsIn(toHome)];
  const [newest, known] = [newestRollout(here, id), newestRollout(there, id)];
  if (newest === undefined) throw new Error(l10n.t('Its transcript is gone.'));
  // A revert starts a new file, and the database there goes on naming the old one.
  if (known !== undefined && rolloutIdOf(known) !== rolloutIdOf(newest))
    throw new Error(l10n.t('It has been rewound since it was there, and {0} would be resumed.', known));

  const [sources, targets] = [byRolloutId(here), byRolloutId(there)];
  const files = new Map<string, CarriedFile>();
  const add = async (from: string, length?: number): Promise<void> => {
    const added = files.get(from);
    if (added && (added.length ?? Infinity) >= (length ?? Infinity)) return;
    const to = targets.get(rolloutIdOf(from)) ?? join(toHome, relative(fromHome, from));
    files.set(from, {
      from,
      to,
      length: isCompressed(from) ? undefined : length,
      readingsOf: threadIdOf(from),
    });
    const base = added ? undefined : (await readMeta(from))?.base;
    if (!base) return;
    const baseFile = sources.get(base.rolloutId);
    if (baseFile === undefined)
      throw new Error(l10n.t('The conversation began in the rollout {0}, which is gone.', base.rolloutId));
    await add(baseFile, base.length);
  };
  for (const file of [newest, ...(await subagentsOf(id, here))]) await add(file);
  return [...files.values()].reverse();
}

function rolloutsIn(home: string): Promise<string[]> {
  return listRollouts(rolloutFolders(home), (error) => {
    throw error;
  });
}

/** Of a file and its compressed twin, the readable one. */
function byRolloutId(files: readonly string[]): Map<string | undefined, string> {
  return new Map(
    files
      .toSorted()
      .reverse()
      .map((file) => [rolloutIdOf(file), file]),
  );
}

/** At any depth. A rollout's name starts with its day, which spares reading those from before the thread. */
async function subagentsOf(id: string, files: readonly string[]): Promise<string[]> {
  const dayOf = (file: string): string => basename(file).slice(0, 'rollout-2000-01-01'.length);
  const [firstDay = ''] = files
    .filter((file) => basename(file).includes(id))
    .map(dayOf)
    .sort();
  const threads: { id: string; file: string; parentId?: string }[] = [];
  for (const [each, file] of newestRollouts(files.filter((file) => dayOf(file) >= firstDay)))
    threads.push({ id: each, file, parentId: (await readMeta(file).catch(() => undefined))?.parentId });
  const family = new Set([id]);
  for (const member of family) for (const each of threads) if (each.parentId === member) family.add(each.id);
  return threads.flatMap((each) => (each.id !== id && family.has(each.id) ? each.file : []));
}
