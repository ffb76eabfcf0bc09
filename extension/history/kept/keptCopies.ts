import { createReadStream, createWriteStream, readFileSync } from 'node:fs';
import { copyFile, open, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import { appendMissing, defaultAgent, firstUniqueLine, hasEveryRecordOf, startsEarlier } from '../../agents';
import { isMissing, unlessMissing } from '../../system/errors';
import {
  ensurePrivate,
  isFile,
  listFolder,
  makePrivateFolder,
  readText,
  renameFile,
  touch,
  writePrivate,
} from '../../system/files';
import { formatJson, tryReadJson } from '../../system/json';
import { withLock } from '../../system/lock';
import { paced } from '../../system/pace';
import { isWithin } from '../../system/paths';
import { moveToTrash } from '../../system/trash';
import { type Copy, copyIn, standingOf } from '../copies';
import { endDigestOf, hasTimeOf, isPrefix, statNow, throughPart } from './copying';
import {
  copySideFile,
  hasEverySideFileOf,
  isCopied,
  putSideFilesBack,
  type SideFile,
  sideFilesOf,
} from './sideFiles';

/** A resume may be waiting for the lock. */
const SIDE_FILES_PER_LOCK = 20;

/** How much of the agent's file is in a copy that also has turns which that file lacks. */
const Copied = z.object({ size: z.number(), endDigest: z.string(), copySize: z.number() });

type Part =
  | 'transcript.jsonl'
  /** The config folder, and the transcript's path in it. */
  | 'home'
  | 'place'
  /** The terminal that held it. Only copies without a `home` have this. */
  | 'terminal'
  | 'copied.json'
  /** It exists once the copy has been put back. */
  | 'rescued';

/** Private copies of the transcripts that an agent will delete. A copy only ever gains turns. */
export class KeptCopies {
  constructor(readonly dataFolder: string) {}

  ids(): Promise<string[]> {
    return listFolder(join(this.dataFolder, 'kept'));
  }

  fileOf(sessionId: string): string {
    return this.#pathOf(sessionId, 'transcript.jsonl');
  }

  async sizeOf(sessionId: string): Promise<number | undefined> {
    return (await unlessMissing(stat(this.fileOf(sessionId))))?.size;
  }

  /** Whether the copy is `transcript` as it is now. It reads neither, so it can be asked of thousands. */
  isSameAs(sessionId: string, transcript: string): boolean {
    const [copy, original] = [statNow(this.fileOf(sessionId)), statNow(transcript)];
    return copy !== undefined && copy.size === original?.size && hasTimeOf(copy, original);
  }

  homeFolderOf(sessionId: string): string | undefined {
    try {
      return readFileSync(this.#pathOf(sessionId, 'home'), 'utf8');
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw error;
    }
  }

  /** Not for a copy that has been deleted meanwhile, whose folder that would bring back. */
  async noteHomeFolder(sessionId: string, homeFolder: string): Promise<void> {
    if (this.homeFolderOf(sessionId) === homeFolder) return;
    await this.#locked(async () => {
      if (await isFile(this.fileOf(sessionId)))
        await ensurePrivate(this.#pathOf(sessionId, 'home'), homeFolder);
    });
  }

  /** A transcript can move without a change, and is put back where it was last. */
  async notePlace(sessionId: string, transcript: string, homeFolder: string): Promise<void> {
    const [place, file] = [relative(homeFolder, transcript), this.#pathOf(sessionId, 'place')];
    if ((await readText(file)) === place && this.homeFolderOf(sessionId) === homeFolder) return;
    await this.#locked(async () => {
      if (!(await isFile(this.fileOf(sessionId)))) return;
      await ensurePrivate(file, place);
      await ensurePrivate(this.#pathOf(sessionId, 'home'), homeFolder);
    });
  }

  holderOf(sessionId: string): Promise<string | undefined> {
    return readText(this.#pathOf(sessionId, 'terminal'));
  }

  /** Whether the agent's file was made from this copy. */
  wasPutBack(sessionId: string): Promise<boolean> {
    return isFile(this.#pathOf(sessionId, 'rescued'));
  }

  /** Whether the agent has lost the start of the conversation, and `transcript` has only what came later. */
  async hasEarlierTurnsThan(sessionId: string, transcript: string): Promise<boolean> {
    const [ours, theirs] = [await firstUniqueLine(this.fileOf(sessionId)), await firstUniqueLine(transcript)];
    return ours !== undefined && ours.key !== theirs?.key && !startsEarlier(theirs, ours);
  }

  /** For comparing it with an agent's files. */
  asCopy(sessionId: string, file = this.fileOf(sessionId)): Copy {
    return copyIn(defaultAgent.openArchive(this.dataFolder), {
      id: sessionId,
      file,
      stamp: '',
      modifiedAt: 0,
    });
  }

  /** The other account that the copy was made in, if the conversation went on there past `transcript`. */
  async homeAheadOf(sessionId: string, transcript: string, homeFolder: string): Promise<string | undefined> {
    const noted = this.homeFolderOf(sessionId);
    if (noted === undefined || noted === homeFolder || !(await this.sizeOf(sessionId))) return undefined;
    return (await standingOf(this.asCopy(sessionId, transcript), this.asCopy(sessionId))) === 'current'
      ? undefined
      : noted;
  }

  /** Adds what is new in `transcript` to the copy. */
  async keep(sessionId: string, transcript: string, homeFolder: string): Promise<void> {
    if ((await this.#copiedOf(sessionId, transcript)) === (await stat(transcript)).size) return;
    // A file with no message yet cannot be joined to the copy. It is looked at again when it has one.
    if ((await this.sizeOf(sessionId)) && !(await firstUniqueLine(transcript))) return;
    await this.#locked(async () => {
      await ensurePrivate(this.#pathOf(sessionId, 'place'), relative(homeFolder, transcript));
      await this.#update(sessionId, transcript);
      await ensurePrivate(this.#pathOf(sessionId, 'home'), homeFolder);
    });
  }

  /** Adds what is new beside `transcript` to a copy that exists. Returns how many files are there. */
  async keepSideFiles(sessionId: string, transcript: string): Promise<number> {
    const [copy, changed, pace] = [this.fileOf(sessionId), [] as SideFile[], paced()];
    const all = await sideFilesOf(transcript, copy);
    for (const side of all) {
      if (!isCopied(side)) changed.push(side);
      await pace();
    }
    while (changed.length > 0) {
      const some = changed.splice(0, SIDE_FILES_PER_LOCK);
      await this.#locked(async () => {
        if (await isFile(copy)) for (const side of some) await copySideFile(side);
      });
    }
    return all.length;
  }

  /** Adds the turns of another copy. */
  async merge(sessionId: string, other: string): Promise<void> {
    await this.#locked(() => this.#update(sessionId, other));
  }

  /**
   * Gives the agent the whole conversation, if its file is gone or has lost its start. The turns of such a file
   * join the copy first. False if there is no copy.
   */
  async putBack(sessionId: string, homeFolder: string): Promise<boolean> {
    const place = await readText(this.#pathOf(sessionId, 'place'));
    const usual = resolve(homeFolder, place ?? '');
    if (!place || !isWithin(homeFolder, usual) || (await this.sizeOf(sessionId)) === undefined) return false;
    const present = (await defaultAgent.openArchive(homeFolder).find(sessionId))?.file;
    // The usual case takes no lock, so a full disk does not stop a resume.
    if (present && !(await this.hasEarlierTurnsThan(sessionId, present))) {
      await putSideFilesBack(this.fileOf(sessionId), present).catch(() => undefined);
      return true;
    }
    const transcript = present ?? usual;
    await this.#locked(async () => {
      const isPresent = await isFile(transcript);
      if (isPresent && !(await this.hasEarlierTurnsThan(sessionId, transcript))) return;
      await touch(this.#pathOf(sessionId, 'rescued'));
      await this.#writeBack(sessionId, transcript, isPresent);
    });
    await putSideFilesBack(this.fileOf(sessionId), transcript);
    return true;
  }

  /** Removes a copy if `transcript` has all of it. False if it stays. */
  removeIfAllIn(sessionId: string, transcript: string): Promise<boolean> {
    return this.#locked(async () => {
      const [copy, size] = [this.fileOf(sessionId), (await this.sizeOf(sessionId)) ?? 0];
      const hasTurns = (await isPrefix(copy, size, transcript)) || (await hasEveryRecordOf(transcript, copy));
      const isSpare = hasTurns && (await hasEverySideFileOf(transcript, copy));
      if (isSpare) await rm(dirname(copy), { recursive: true, force: true });
      return isSpare;
    });
  }

  /** Returns what undoes it. */
  async trash(sessionId: string): Promise<() => Promise<void>> {
    const folder = dirname(this.fileOf(sessionId));
    const trashed = await this.#locked(() => moveToTrash(folder, this.dataFolder, sessionId, 'kept'));
    return () =>
      this.#locked(async () => {
        // What the agent still had may have been copied meanwhile.
        if (!(await isFile(this.fileOf(sessionId)))) {
          // A copying that failed leaves its notes.
          await rm(folder, { recursive: true, force: true });
          return renameFile(trashed, folder);
        }
        await this.#update(sessionId, join(trashed, 'transcript.jsonl'));
        await putSideFilesBack(join(trashed, 'transcript.jsonl'), this.fileOf(sessionId));
      });
  }

  /** How many bytes of `transcript` the copy ends with. Undefined if it does not continue the copy. */
  async #copiedOf(sessionId: string, transcript: string): Promise<number | undefined> {
    const copySize = (await this.sizeOf(sessionId)) ?? 0;
    const noted = await tryReadJson(Copied, this.#pathOf(sessionId, 'copied.json'));
    if (noted?.copySize === copySize && noted.endDigest === (await endDigestOf(transcript, noted.size)))
      return noted.size;
    return (await isPrefix(this.fileOf(sessionId), copySize, transcript)) ? copySize : undefined;
  }

  /** Returns how many bytes of `transcript` the copy now has. */
  async #update(sessionId: string, transcript: string): Promise<number> {
    const copy = this.fileOf(sessionId);
    const { size, atime, mtime } = await stat(transcript);
    const copied = await this.#copiedOf(sessionId, transcript);
    if (copied !== undefined && copied >= size) return copied;
    const copyInto = (file: string, start: number): Promise<void> =>
      pipeline(
        createReadStream(transcript, { start, end: size - 1 }),
        createWriteStream(file, { flags: start === 0 ? 'w' : 'a', mode: 0o600 }),
      );
    const kept = await this.sizeOf(sessionId);
    if (copied) await copyInto(copy, copied);
    else if (!kept || startsEarlier(await firstUniqueLine(transcript), await firstUniqueLine(copy))) {
      await throughPart(`${copy}.part`, async (part) => {
        await copyInto(part, 0);
        if (kept) await appendMissing(part, copy, kept);
        await renameFile(part, copy);
      });
    } else await appendMissing(copy, transcript, size);
    await utimes(copy, atime, mtime);

    const copySize = (await stat(copy)).size;
    if (!(copySize === size && (await isPrefix(copy, size, transcript)))) {
      const noted = { size, endDigest: await endDigestOf(transcript, size), copySize };
      await writePrivate(this.#pathOf(sessionId, 'copied.json'), formatJson(noted));
    }
    return size;
  }

  async #writeBack(sessionId: string, transcript: string, isPresent: boolean): Promise<void> {
    const joined = isPresent ? await this.#update(sessionId, transcript) : undefined;
    await makePrivateFolder(dirname(transcript));
    await throughPart(`${transcript}.part`, async (part) => {
      await copyFile(this.fileOf(sessionId), part);
      // Some systems copy the time too, and the agent would delete it again at once.
      await touch(part);
      const handle = await open(part, 'r+');
      await handle.sync().finally(() => handle.close());
      if ((await unlessMissing(stat(transcript)))?.size !== joined)
        throw new Error(l10n.t('{0} changed while its kept copy was put back. Try again.', transcript));
      await renameFile(part, transcript);
    });
  }

  #locked<Result>(work: () => Promise<Result>): Promise<Result> {
    return withLock(join(this.dataFolder, 'locks', 'kept'), work);
  }

  #pathOf(sessionId: string, part: Part): string {
    return join(this.dataFolder, 'kept', sessionId, part);
  }
}
