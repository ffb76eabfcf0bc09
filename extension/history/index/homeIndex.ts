import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { Archive, Bookmark, Home, Transcript, Usage } from '../../agents';
import { digestOf } from '../../system/digest';
import { messageOf } from '../../system/errors';
import { listFolder } from '../../system/files';
import { cachePrefixOf } from '../cacheNames';
import { type Chunk, ChunkFile, Damaged, Overtaken } from './chunkFile';
import { type Section, SECTIONS, sectionsOf, usageIn } from './sections';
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
    const name = this.#nameOf(transcript.ownerId ?? transcript.id, transcript.ownerId && transcript.id);
    const cached = new ChunkFile(join(this.#folder, name));
    try {
      await this.#visit(transcript, visitor, cached, cached.read());
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
      await this.#visit(transcript, visitor, cached, undefined);
    } finally {
      cached.close();
    }
  }

  async usageOf(transcript: Transcript): Promise<Usage[]> {
    let usage: Usage[][] = [];
    const take: Visitor['take'] = (section, isFirst) => {
      if (isFirst) usage = [];
      usage.push(usageIn(section('usage')));
    };
    await this.visit(transcript, { take });
    return usage.flat();
  }

  /** Removes the text of every transcript that is gone. One that a listing leaves out, such as a kept copy, stays. */
  async keepOnly(listed: readonly Transcript[]): Promise<void> {
    const names = (await listFolder(this.#folder)).filter((name) => name.startsWith(this.#prefix));
    const wanted = new Set(names.length > 0 ? listed.map(({ id }) => this.#nameOf(id)) : []);
    const gone: string[] = [];
    for (const name of names) {
      if (wanted.has(name.split('.', 1)[0] ?? '')) continue;
      const cached = new ChunkFile(join(this.#folder, name));
      const note = firstNoteOf(cached);
      if (note && (await this.archive.restat({ ...note, stamp: '', modifiedAt: 0 }).catch(() => note)))
        continue;
      cached.remove();
      if (note) gone.push(note.id);
    }
    if (gone.length > 0) this.signatures.forget(gone);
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
    const isOfThis = note?.id === id && note.file === file;
    let count = 0;
    const takeStored = (): void => {
      for (const chunk of stored ?? [])
        visitor.take((name) => chunk.section(SECTIONS.indexOf(name)), count++ === 0);
    };
    if (isOfThis && note.stamp === stamp) {
      takeStored();
      return;
    }

    // A search goes on without its cache.
    let canWrite = true;
    const write = (work: () => void): void => {
      try {
        if (canWrite) work();
      } catch (error) {
        canWrite = false;
        if (!(error instanceof Overtaken)) visitor.onProblem?.(this.cannotUpdate(error));
      }
    };

    for await (const found of this.archive.sift(transcript, isOfThis ? note.bookmark : undefined)) {
      if (found.startsOver === false) takeStored();
      if (found.startsOver && stored?.length !== 0) write(() => cached.remove());
      if (found.startsOver) visitor.onFirstReading?.();
      if (found.startsOver !== undefined) continue;
      for (const sections of sectionsOf(found.texts, found.usage)) {
        const reached = sections.isLast && {
          bookmark: found.bookmark,
          stamp: found.isLast ? stamp : undefined,
        };
        const next: Note = { id, file, ...reached };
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

  /** A listing tells whose a file is without opening it. */
  #nameOf(id: string, subagentId?: string): string {
    const safe = (text: string): string => (/^[a-z\d-]{1,64}$/.test(text) ? text : digestOf(text, 32));
    return this.#prefix + safe(id) + (subagentId ? `.${safe(subagentId)}` : '');
  }
}

/** A note has passed its checksum, so it is as we wrote it. */
function noteOf(chunk: Chunk | undefined): Note | undefined {
  return chunk && (JSON.parse(chunk.note) as Note);
}

function firstNoteOf(cached: ChunkFile): Note | undefined {
  try {
    return noteOf(cached.read()[0]);
  } catch {
    return undefined;
  } finally {
    cached.close();
  }
}
