import { join } from 'node:path';
import { filesIn, readText } from '../../system/files';
import { emptyOldTrash } from '../../system/trash';
import { oldStorageOf, PresenceFiles } from '../../windows/presence';
import { PrivateValues } from '../../workspaces/privateValues';
import type { SnapshotStore } from '../store';

interface Parts {
  readonly dataFolder: string;
  readonly snapshotStore: SnapshotStore;
}

/** Where a reference to a private value can lie. A file only ever moves to a folder later in the list. */
const FOLDERS = ['workspaces', 'last-good', 'windows', 'recovery', 'snapshots', 'damaged', 'trash'];

/**
 * Empties the old trash, and deletes the private values that nothing refers to. `inMemory` is what may yet be
 * saved. If a document cannot be read, this rejects and no value is deleted.
 */
export async function cleanUp(parts: Parts, inMemory: unknown): Promise<void> {
  await emptyOldTrash(parts.dataFolder);
  await new PrivateValues(parts.dataFolder).sweep(async function* () {
    yield JSON.stringify(inMemory);
    yield* documents(parts);
  });
}

async function* documents({ dataFolder, snapshotStore }: Parts): AsyncGenerator<string> {
  yield (await snapshotStore.privateIdsOfNamed()).join();
  // An editor that has not run since the upgrade still has its offer in its own storage.
  const unmoved = (await new PresenceFiles(dataFolder).readAll()).flatMap(
    (presence) => oldStorageOf(presence) ?? [],
  );
  const folders = [
    ...[...new Set(unmoved)].map((storage) => join(storage, 'recovery')),
    ...FOLDERS.map((name) => join(dataFolder, name)),
  ];
  for (const folder of folders) {
    // A deleted transcript is large, and refers to nothing.
    for (const name of await filesIn(folder))
      if (!name.includes('.jsonl')) yield (await readText(join(folder, name))) ?? '';
  }
}
