import { dirname, join } from 'node:path';
import { messageOf, type ReportError } from '../../system/errors';
import { isFile } from '../../system/files';
import { paced } from '../../system/pace';
import { coalesce } from '../../system/scheduling';
import type {
  Archive,
  DeedFollower,
  Entry,
  Label,
  Listing,
  LiveRecords,
  Progress,
  ReadOptions,
  SpendingReader,
  Transcript,
} from '../archive';
import { titlesOf } from '../defaultNames';
import type { Bookmark, Pass } from '../findings';
import { assertHasRecords, inferLive, statTranscript } from '../logs';
import { titleFrom } from '../words';
import type { Detail } from '../deeds';
import type { Meta } from './meta';
import { ThreadNames } from './names';
import {
  dayFolder,
  listRollouts,
  LOCK_FOLDER,
  newestRollout,
  newestRollouts,
  passOverDenied,
  revertedAt,
  rolloutFolders,
  rolloutIdOf,
} from './rolloutFiles';
import { CodexThread } from './thread';

export class CodexArchive implements Archive {
  readonly #names: ThreadNames;
  /** By rollout id, as of the last walk. */
  #files = new Map<string | undefined, string>();
  readonly #metas = new Map<string, Pick<Meta, 'parentId'>>();

  constructor(private readonly folder: string) {
    this.#names = new ThreadNames(join(folder, 'session_index.jsonl'));
  }

  async list(): Promise<Listing> {
    const problems: string[] = [];
    const note = (error: unknown): void => void problems.push(messageOf(error));
    await this.#names.refresh().catch(note);
    const transcripts: Transcript[] = [];
    const pace = paced();
    for (const [id, file] of newestRollouts(await this.#walk(note))) {
      try {
        const transcript = this.#stat(id, file);
        if (transcript) transcripts.push(transcript);
      } catch (error) {
        note(error);
      }
      await pace();
    }
    return { transcripts, problems };
  }

  async find(id: string): Promise<Transcript | undefined> {
    return this.#newestOf(id, await this.#sharedWalk());
  }

  /** A revert continues the thread in a new file. */
  async restat({ id, file }: Transcript): Promise<Transcript | undefined> {
    const folders = [dirname(file), dayFolder(this.folder, Date.now())];
    return this.#newestOf(id, await listRollouts(folders, passOverDenied));
  }

  async label({ id, file }: Transcript): Promise<Label> {
    const thread = await this.#open(file);
    let prompt: { text?: string; at?: number } = {};
    let spoken = false;
    for await (const entry of thread.read({ messagesOnly: true, asWritten: true })) {
      if (entry.kind !== 'message') continue;
      spoken = true;
      if (entry.role === 'user') prompt = { text: titleFrom(entry.text), at: entry.at };
      if (prompt.text !== undefined) break;
    }
    const [name, cwd] = [titleFrom(this.#names.of(id)), await thread.folder()];
    const titles = this.#names.isGiven(id, prompt.at)
      ? titlesOf(name, prompt.text, cwd)
      : titlesOf(undefined, name ?? prompt.text, cwd);
    if (!thread.meta) await assertHasRecords(file);
    const { branch, parentId } = thread.meta ?? {};
    return {
      ...titles,
      cwd,
      branch,
      parentId,
      isSubagent: thread.isSubagent,
      blank: !spoken && name === undefined,
      updatedAt: await thread.updatedAt(),
    };
  }

  async progress({ file }: Transcript): Promise<Progress> {
    return (await this.#open(file)).progress();
  }

  async *read({ file }: Transcript, reading: ReadOptions): AsyncGenerator<Entry> {
    yield* (await this.#open(file)).read(reading);
  }

  async sift({ file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass> {
    return (await this.#open(file)).sift(bookmark);
  }

  async readSpending(): Promise<SpendingReader> {
    return new (await import('./spending/reader')).CodexSpendingReader(this.folder);
  }

  async followDeeds(_transcript: Transcript, detail: Detail): Promise<DeedFollower> {
    const parts = { open: (file: string) => this.#open(file), walk: this.#sharedWalk, metas: this.#metas };
    return new (await import('./work/follower')).CodexDeedFollower(parts, detail);
  }

  scanLive(now: number, list: () => Promise<Listing>): Promise<LiveRecords> {
    return inferLive(this, list, join(this.folder, LOCK_FOLDER), now);
  }

  #open(file: string): Promise<CodexThread> {
    return CodexThread.open(file, async (rolloutId) => {
      const known = this.#files.get(rolloutId);
      if (known === undefined || !(await isFile(known))) await this.#walk();
      return this.#files.get(rolloutId);
    });
  }

  async #newestOf(id: string, files: readonly string[]): Promise<Transcript | undefined> {
    const file = newestRollout(files, id);
    // A listing reports an index that cannot be read. The first prompt is the title meanwhile.
    await this.#names.refresh().catch(() => undefined);
    return file === undefined ? undefined : this.#stat(id, file);
  }

  #stat(id: string, file: string): Transcript | undefined {
    const transcript = statTranscript(id, file);
    if (!transcript) return undefined;
    const stamp = `${transcript.stamp}:${this.#names.of(id) ?? ''}`;
    return { ...transcript, stamp, rewoundAt: revertedAt(file) };
  }

  readonly #sharedWalk = coalesce(() => this.#walk());

  /** Only a listing reports what cannot be read. */
  async #walk(onError: ReportError = () => undefined): Promise<string[]> {
    const files = await listRollouts(rolloutFolders(this.folder), onError);
    this.#files = new Map(files.map((file) => [rolloutIdOf(file), file]));
    return files;
  }
}
