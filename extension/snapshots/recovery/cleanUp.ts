import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { SnapshotStore } from '../store';
import { unlessMissing } from '../../system/errors';
import { isFile, readText } from '../../system/files';
import { tryParseJson } from '../../system/json';
import { emptyOldTrash } from '../../system/trash';
import { PresenceFiles } from '../../windows/presence';
import { PrivateValues } from '../../workspaces/privateValues';
import { EditorStorages } from '../../history/kept/editorStorages';

interface Parts {
  readonly sharedHome: string;
  /** The command line has none. */
  readonly storage?: string;
  readonly snapshotStore: SnapshotStore;
}

/** Where a reference to a private value can lie. A file only ever moves to a folder later in the list. */
const EDITOR_FOLDERS = ['workspaces', 'last-good', 'recovery', 'damaged', 'trash'];
const SHARED_FOLDERS = ['snapshots', 'trash'];

/**
 * Empties the old trash, and deletes the private values that nothing refers to. `inMemory` is what may yet be
 * saved. If a document cannot be read, this rejects and no value is deleted.
 */
export async function cleanUp(parts: Parts, inMemory: unknown): Promise<void> {
  const roots = [parts.sharedHome, ...(parts.storage ? [parts.storage] : [])];
  for (const root of roots) await emptyOldTrash(root);
  for (const root of roots) {
    await new PrivateValues(root).sweep(async function* () {
      yield JSON.stringify(inMemory);
      yield* documents(parts);
    });
  }
}

/** Those of every editor, since a flag can name a value of another store by its path. */
async function* documents({ sharedHome, storage, snapshotStore }: Parts): AsyncGenerator<string> {
  yield (await snapshotStore.privateIdsOfNamed()).join();
  // An editor that has not run since the upgrade may be known only by the record of its last window.
  const ofWindows = (await new PresenceFiles(sharedHome).readAll()).flatMap(
    ({ scope }) => tryParseJson(z.array(z.string()), scope)?.[0] ?? [],
  );
  const storages = new Set([...(await new EditorStorages(sharedHome, storage).storages()), ...ofWindows]);
  const folders = [
    ...[...storages].flatMap((each) => EDITOR_FOLDERS.map((name) => join(each, name))),
    ...SHARED_FOLDERS.map((name) => join(sharedHome, name)),
  ];
  for (const folder of folders) {
    for (const name of (await unlessMissing(readdir(folder, { recursive: true }))) ?? []) {
      // A deleted transcript is large, and refers to nothing.
      const file = join(folder, name);
      if (!name.includes('.jsonl') && (await isFile(file))) yield (await readText(file)) ?? '';
    }
  }
}
