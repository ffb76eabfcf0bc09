import { stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { messageOf, type ReportError, unlessMissing } from '../../system/errors';
import type { Disposable } from '../../system/events';
import { disposeTogether, every, onChangeOf } from '../../system/events';
import { filesIn, isFolder, listFolder, writePrivate } from '../../system/files';
import { formatJson, tryReadJson } from '../../system/json';
import { LockBusy, withLock } from '../../system/lock';
import { coalesce } from '../../system/scheduling';
import { shortList } from '../../system/text';
import type { Ui } from '../../system/ui';
import type { OtherWindows } from '../../windows/otherWindows';
import { oldStorageOf, type Presence } from '../../windows/presence';

// Earlier releases kept their data in the extension's global storage, which an uninstall deletes.
// It is copied to the data folder, verified, and then marked as moved. The original is never changed.

interface Parts {
  readonly editorStorage: string;
  readonly dataFolder: string;
  readonly editorId: string;
  readonly ui: Pick<Ui, 'progress' | 'notify'>;
}

const CATCH_UP_MS = 5000;

/** By path in the storage, the size and time of each file when it was moved. */
const Marks = z.record(z.string(), z.string());
type Marks = z.infer<typeof Marks>;

/**
 * Moves what has not moved yet. A file moves again only if it has changed since, as it does under a window that
 * still runs the earlier release. Never rejects: it tells the user what is left, and tries that at the next start.
 */
export async function moveOldStorage(parts: Parts): Promise<void> {
  const { editorStorage, dataFolder, ui } = parts;
  let failures: string[];
  try {
    if (!(await hasChanged(parts))) return;
    failures = await ui.progress(
      l10n.t('Moving your data to {0}', dataFolder),
      () => moveUnderLock(parts),
      'toast',
    );
  } catch (error) {
    failures = [messageOf(error)];
  }
  if (failures.length === 0) return;
  const message = l10n.t(
    'Not all of your data could be copied to {0}. It is still in {1}, and is tried again at the next start. {2}',
    dataFolder,
    editorStorage,
    shortList(failures),
  );
  ui.notify('warning', message);
}

/**
 * A window that has not been reloaded since the update goes on writing to the old storage. Its presence changes
 * when it closes a terminal or ends, which is when another window could open that terminal with stale facts.
 */
export function followOldWindows(
  otherWindows: OtherWindows,
  parts: Parts,
  reportError: ReportError,
): Disposable {
  const oldOnes = (): Presence[] =>
    otherWindows.living.filter((window) => oldStorageOf(window) === parts.editorStorage);
  const catchUp = coalesce(async () => {
    const failures = (await hasChanged(parts)) ? await moveUnderLock(parts) : [];
    if (failures.length > 0) throw new Error(failures.join('\n'));
  });
  const request = (): void => void catchUp().catch(reportError);
  return disposeTogether(
    onChangeOf(oldOnes, otherWindows.onDidChange)(request),
    every(CATCH_UP_MS, () => {
      if (oldOnes().length > 0) request();
    }),
  );
}

async function hasChanged(parts: Parts): Promise<boolean> {
  return changedIn(await stampsOf(parts.editorStorage), await marksOf(parts)).length > 0;
}

/** Another window's move can take longer than one wait for the lock. */
async function moveUnderLock(parts: Parts): Promise<string[]> {
  for (;;) {
    try {
      return await withLock(join(parts.dataFolder, 'locks', 'moving'), () => moveChanged(parts));
    } catch (error) {
      if (!(error instanceof LockBusy)) throw error;
    }
  }
}

/** Returns what failed. One file's failure stops no other. */
async function moveChanged(parts: Parts): Promise<string[]> {
  const { editorStorage, dataFolder, editorId } = parts;
  const [stamps, marks] = [await stampsOf(editorStorage), await marksOf(parts)];
  const changed = changedIn(stamps, marks);
  if (changed.length === 0) return [];
  // A value that nothing referred to may have been swept since it moved.
  const left = new Set([...changed, ...Object.keys(stamps).filter((path) => path.startsWith('private/'))]);
  const { MOVERS } = await import('./moveFiles');
  const failures: string[] = [];
  for (const [pattern, move] of MOVERS) {
    for (const path of [...left].filter((each) => pattern.test(each))) {
      left.delete(path);
      const [from, to, base] = [
        join(editorStorage, path),
        join(dataFolder, path),
        join(folderOf(parts), path),
      ];
      await move({ from, to, base, dataFolder, editorId }).then(
        () => (marks[path] = stamps[path] ?? ''),
        (error: unknown) => failures.push(`${path}: ${messageOf(error)}`),
      );
    }
  }
  await writePrivate(join(folderOf(parts), 'marks.json'), formatJson(marks));
  return failures;
}

function folderOf({ dataFolder, editorId }: Parts): string {
  return join(dataFolder, 'moved', editorId);
}

async function marksOf(parts: Parts): Promise<Marks> {
  return (await tryReadJson(Marks, join(folderOf(parts), 'marks.json'))) ?? {};
}

function changedIn(stamps: Marks, marks: Marks): string[] {
  return Object.keys(stamps).filter((path) => stamps[path] !== marks[path]);
}

async function stampsOf(storage: string): Promise<Marks> {
  // Folder by folder, and not into the locks: a walk fails if a folder vanishes under it.
  const tops = (await listFolder(storage)).filter((name) => !/lock/.test(name));
  if (tops.length === 0) return {};
  const { MOVERS } = await import('./moveFiles');
  const inside = async (top: string): Promise<string[]> =>
    (await isFolder(join(storage, top)))
      ? (await filesIn(join(storage, top))).map((name) => join(top, name))
      : [top];
  const paths = (await Promise.all(tops.map(inside)))
    .flat()
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => MOVERS.some(([pattern]) => pattern.test(path)));
  const entries = paths.map(async (path): Promise<[string, string][]> => {
    const stats = await unlessMissing(stat(join(storage, path)));
    return stats?.isFile() ? [[path, `${stats.size} ${stats.mtimeMs}`]] : [];
  });
  return Object.fromEntries((await Promise.all(entries)).flat());
}
