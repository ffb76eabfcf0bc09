import { NO_TOKENS } from '../../../../shared/usage';
import { messageOf, type ReportError } from '../../../system/errors';
import type { Listing, Transcript } from '../../archive';
import type { Bookmark, Pass } from '../../findings';
import { statTranscript } from '../../logs';
import { siftLog } from '../../sifting';
import { type Spending, type SpendingReader, Spent } from '../../spending';
import { type Meta, readMeta } from '../meta';
import { rolloutIdOf, threadIdOf } from '../rolloutFiles';
import type { CodexThread } from '../thread';
import { type Outset, SpendingSifter } from './sifter';

interface Parts {
  readonly open: (file: string) => Promise<CodexThread>;
  readonly walk: (onError: ReportError) => Promise<string[]>;
}

/** Each rollout is read by itself, so the turns that a revert has left behind count too. */
export class CodexSpendingReader implements SpendingReader {
  /** By rollout id, as of the last listing. */
  #files = new Map<string | undefined, string>();

  constructor(private readonly parts: Parts) {}

  async list(near?: Transcript): Promise<Listing> {
    const problems: string[] = [];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const files = await this.parts.walk(note);
    // Of a file and its compressed twin, the readable one comes last and stays.
    this.#files = new Map(
      files
        .sort()
        .reverse()
        .map((file) => [rolloutIdOf(file), file]),
    );
    const transcripts = [...this.#files.values()].flatMap((file) => {
      const id = threadIdOf(file);
      try {
        return (id !== undefined && statTranscript(id, file)) || [];
      } catch (error) {
        return note(error);
      }
    });
    return { transcripts: near ? await familyOf(near.id, transcripts) : transcripts, problems };
  }

  async read({ file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass<Spending>> {
    const outset = await this.#outsetOf(file);
    return siftLog(
      [{ file, start: 0 }],
      '',
      bookmark,
      new Spent(),
      (memory) => new SpendingSifter(memory, outset),
    );
  }

  async #outsetOf(file: string): Promise<Outset> {
    const thread = await this.parts.open(file);
    const own = rolloutIdOf(file) ?? file;
    if (thread.meta?.base) return { lineage: own, total: await thread.tokensBefore() };
    // An old fork begins with a copy of its parent's records.
    const line = new Set([own]);
    for (let meta = thread.meta; meta?.forkedFrom !== undefined && !line.has(meta.forkedFrom);) {
      line.add(meta.forkedFrom);
      meta = await metaOf(this.#files.get(meta.forkedFrom));
    }
    return { lineage: [...line].at(-1) ?? own, total: line.size > 1 ? undefined : NO_TOKENS };
  }
}

/** A listing reports what cannot be read. */
async function metaOf(file: string | undefined): Promise<Meta | undefined> {
  return file === undefined ? undefined : readMeta(file).catch(() => undefined);
}

/** A thread's rollouts, those of its subagents at any depth, and those that they may hold copies from. */
async function familyOf(id: string, all: readonly Transcript[]): Promise<Transcript[]> {
  const metas: [string, Meta | undefined][] = [];
  for (const each of all) metas.push([each.id, await metaOf(each.file)]);
  // These loops also visit what they add.
  const family = new Set([id]);
  for (const member of family)
    for (const [each, meta] of metas) if (meta?.parentId === member) family.add(each);
  for (const member of family)
    for (const [each, meta] of metas)
      if (each === member && meta?.forkedFrom !== undefined && !meta.base) family.add(meta.forkedFrom);
  return all.filter((each) => family.has(each.id));
}
