import { join } from 'node:path';
import { firstUniqueLine, startsEarlier } from '../../agents';
import { digestOf } from '../../system/digest';
import { ensurePrivate, listFolder, readText } from '../../system/files';
import { coalesce } from '../../system/scheduling';
import { KeptCopies } from './keptCopies';

/** The storage folder of each editor, which the command line and the other editors have no other way to know. */
export class EditorStorages {
  readonly #folder: string;

  constructor(
    sharedHome: string,
    private readonly ownStorage?: string,
  ) {
    this.#folder = join(sharedHome, 'keepers');
  }

  async register(storage: string): Promise<void> {
    const file = join(this.#folder, digestOf(storage, 16));
    await ensurePrivate(file, storage);
  }

  readonly storages = coalesce(async (): Promise<string[]> => {
    const names = (await listFolder(this.#folder)).filter((each) => /^[0-9a-f]{16}$/.test(each));
    const listed = await Promise.all(names.map((name) => readText(join(this.#folder, name))));
    return [...new Set([this.ownStorage, ...listed])].filter((storage): storage is string => !!storage);
  });

  async allCopiesWith(sessionId: string): Promise<KeptCopies[]> {
    const found: KeptCopies[] = [];
    for (const copies of (await this.storages()).map((storage) => new KeptCopies(storage)))
      if (await copies.sizeOf(sessionId)) found.push(copies);
    return found;
  }

  /** Of two editors that have kept a conversation, the one whose copy starts earlier, else the fuller. */
  async copiesWith(sessionId: string): Promise<KeptCopies | undefined> {
    const [first, ...others] = await this.allCopiesWith(sessionId);
    let best = first;
    for (const other of others) if (best && (await isBetter(other, best, sessionId))) best = other;
    return best;
  }
}

async function isBetter(copies: KeptCopies, than: KeptCopies, sessionId: string): Promise<boolean> {
  const [start, other] = await Promise.all(
    [copies, than].map((each) => firstUniqueLine(each.fileOf(sessionId))),
  );
  if (start?.key !== other?.key) return startsEarlier(start, other);
  return ((await copies.sizeOf(sessionId)) ?? 0) > ((await than.sizeOf(sessionId)) ?? 0);
}
