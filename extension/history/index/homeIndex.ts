import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { Archive, Bookmark, Home, Transcript } from '../../agents';
import { digestOf } from '../../system/digest';
import { messageOf } from '../../system/errors';
import { listFolder } from '../../system/files';
import { cachePrefixOf } from '../cacheNames';
import { type Chunk, ChunkFile, Damaged, Overtaken } from './chunkFile';
import { type Section, SECTIONS, sectionsOf } from './sections';
import { Signatures } from './signatures';

/** A chunk's note. */
interface Note {
  readonly id: string;
  readonly file: string;
  /** Missing while a long text goes on in the next chunk. */
  readonly bookmark?: Bookmark;
  /** Only once the pass has reached the end. */
  readonly stamp?: string;
}

export interface Visitor {
  /** In the transcript's order, and from its start again if the cache turns out to be damaged. */
  take(section: (name: Section) => Buffer, isFirst: boolean): void;
  /** A transcript is about to be read from its start. */
  readonly onFirstReading?: () => void;
  readonly signal?: AbortSignal;
  readonly onProblem?: (problem: string) => void;
}

/** What the one pass has found in each transcript of a config folder. It is kept on disk, and added to as they grow. */
export class HomeIndex {
  readonly signatures: Signatures;
  readonly #folder: string;
  readonly #prefix: string;
  /** The names of each conversation's files and its subagents', as of the last listing. */
  #families = new Map<string, string[]>();

  constructor(
    cacheFolder: string,
    home: Home,
    private readonly archive: Archive,
  ) {
    this.#folder = join(cacheFolder, 'search');
    this.#prefix = `${cachePrefixOf(home)}-`;
    this.signatures = new Signatures(join(cacheFolder, 'signatures', cachePrefixOf(home)));
  }

  async visit(transcript: Transcript, visitor: Visitor): Promise<void> {
    const cached = this.#open(this.#nameOf(transcript));
    try {
      await this.#visit(transcript, visitor, cached, cached.read());
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
      await this.#visit(transcript, visitor, cached, undefined);
    } finally {
      cached.close();
    }
  }

  /** Removes the text of each transcript that is gone, and of each of the `changed` that has been rewritten. */
  async keepOnly(listed: readonly Transcript[], changed: readonly Transcript[]): Promise<void> {
    const names = (await listFolder(this.#folder)).filter((name) => name.startsWith(this.#prefix));
    this.#families = new Map();
    for (const name of names) {
      const [owner = ''] = name.split('.', 1);
      if (!this.#families.has(owner)) this.#families.set(owner, []);
      this.#families.get(owner)?.push(name);
    }
    const doubtful = new Map(this.#families);
    for (const transcript of names.length > 0 ? listed : []) doubtful.delete(this.#nameOf(transcript));
    for (const name of [...doubtful.values()].flat()) await this.#removeIfStale(name);
    for (const transcript of names.length > 0 ? changed : []) {
      const name = this.#nameOf(transcript);
      if (this.#families.has(name)) await this.#removeIfStale(name, transcript);
    }
    this.signatures.save();
  }

  /** The same for a conversation's subagents, which a listing does not look at. */
  async keepOnlyUnder(owner: Transcript, subagents: readonly Transcript[]): Promise<void> {
    const ownName = this.#nameOf(owner);
    const names = this.#families.get(ownName) ?? [];
    if (names.every((name) => name === ownName)) return;
    const wanted = new Set([ownName, ...subagents.map((each) => this.#nameOf(each))]);
    for (const name of names) if (!wanted.has(name)) await this.#removeIfStale(name);
  }

  /** The same words for each file, so that it is said once. */
  cannotUpdate(error: unknown): string {
    const reason = messageOf(error).replace(/, \w+ '.*'/, '');
    return l10n.t('The search cache in {0} cannot be updated: {1}', this.#folder, reason);
  }

  /** Without `stored`, what is there is damaged. */
  async #visit(
    transcript: Transcript,
    visitor: Visitor,
    cached: ChunkFile,
    stored: readonly Chunk[] | undefined,
  ): Promise<void> {
    const { id, file, stamp } = transcript;
    const note = noteOf(stored?.at(-1));
    const known = note?.id === id && note.file === file ? note : undefined;
    const pass = known?.stamp === stamp ? undefined : await this.archive.sift(transcript, known?.bookmark);
    let count = 0;
    let canWrite = true;
    const write = (work: () => void): void => {
      try {
        if (canWrite) work();
      } catch (error) {
        // A search goes on without its cache.
        canWrite = false;
        if (!(error instanceof Overtaken)) visitor.onProblem?.(this.cannotUpdate(error));
      }
    };

    if (!pass || pass.goesOn) {
      for (const chunk of stored ?? [])
        visitor.take((name) => chunk.section(SECTIONS.indexOf(name)), count++ === 0);
    } else {
      if (stored?.length !== 0) write(() => cached.remove());
      visitor.onFirstReading?.();
    }
    if (!pass) return;
    for await (const { texts, bookmark, isLast } of pass.findings) {
      for (const sections of sectionsOf(texts)) {
        const next: Note = {
          id,
          file,
          ...(sections.isLast && { bookmark, stamp: isLast ? stamp : undefined }),
        };
        write(() =>
          cached.append(
            JSON.stringify(next),
            SECTIONS.map((name) => sections[name]),
          ),
        );
        visitor.take((name) => sections[name], count++ === 0);
      }
      visitor.signal?.throwIfAborted();
    }
  }

  /** A transcript that no listing has, such as a kept copy, is looked for where it was. */
  async #removeIfStale(name: string, listed?: Transcript): Promise<void> {
    const cached = this.#open(name);
    const note = lastNoteOf(cached);
    const isGood = async ({ id, file, stamp, bookmark }: Note): Promise<boolean> => {
      const now = listed ?? (await this.archive.restat({ id, file, stamp: '', modifiedAt: 0 }));
      return now !== undefined && (now.stamp === stamp || (await this.archive.sift(now, bookmark)).goesOn);
    };
    if (note && (await isGood(note).catch(() => false))) return;
    cached.remove();
    if (note) this.signatures.forget(note.id);
  }

  #open(name: string): ChunkFile {
    return new ChunkFile(join(this.#folder, name));
  }

  /** A listing tells whose a file is without opening it. */
  #nameOf({ id, ownerId }: Transcript): string {
    return this.#prefix + (ownerId ? `${asName(ownerId)}.${asName(id)}` : asName(id));
  }
}

function asName(id: string): string {
  return /^[a-z\d-]{1,64}$/.test(id) ? id : digestOf(id, 32);
}

/** A note has passed its checksum, so it is as we wrote it. */
function noteOf(chunk: Chunk | undefined): Note | undefined {
  return chunk && (JSON.parse(chunk.note) as Note);
}

function lastNoteOf(cached: ChunkFile): Note | undefined {
  try {
    return noteOf(cached.read().at(-1));
  } catch {
    return undefined;
  } finally {
    cached.close();
  }
}
