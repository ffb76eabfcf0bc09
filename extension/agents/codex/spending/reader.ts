import { NO_TOKENS } from '../../../../shared/usage';
import { messageOf } from '../../../system/errors';
import { groupedBy } from '../../../system/iterables';
import type { Listing, SpendingReader, Transcript } from '../../archive';
import type { Bookmark, Pass } from '../../findings';
import { statTranscript } from '../../logs';
import { siftLog } from '../../sifting';
import { type Spending, Spent } from '../../spending';
import { type Meta, readMeta } from '../meta';
import { listRollouts, rolloutFolders, rolloutIdOf, threadIdOf } from '../rolloutFiles';
import { CodexThread } from '../thread';
import { type Outset, SpendingSifter } from './sifter';

/** Each rollout is read by itself, so the turns that a revert has left behind count too. */
export class CodexSpendingReader implements SpendingReader {
  /** By rollout id, as of the last listing. */
  #files = new Map<string | undefined, string>();

  constructor(private readonly folder: string) {}

  async list(near?: Transcript): Promise<Listing> {
    const problems: string[] = [];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const files = await listRollouts(rolloutFolders(this.folder), note);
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

  async read({ id, file }: Transcript, bookmark: Bookmark | undefined): Promise<Pass<Spending>> {
    const thread = await CodexThread.open(file, (base) => Promise.resolve(this.#files.get(base)));
    const outset = await this.#outsetOf(thread, id, file);
    const spent = new Spent();
    spent.place = { cwd: await thread.folder(), parentId: thread.meta?.parentId };
    return siftLog([{ file, start: 0 }], '', bookmark, spent, (memory) => new SpendingSifter(memory, outset));
  }

  async #outsetOf(thread: CodexThread, threadId: string, file: string): Promise<Outset> {
    const own = rolloutIdOf(file) ?? file;
    if (thread.meta?.base)
      return { threadId, lineage: own, begins: 'on a base', total: await thread.tokensBefore() };
    // An old fork begins with a copy of its parent's records.
    const line = new Set([own]);
    for (let meta = thread.meta; meta?.forkedFrom !== undefined && !line.has(meta.forkedFrom);) {
      line.add(meta.forkedFrom);
      meta = await metaOf(this.#files.get(meta.forkedFrom));
    }
    return line.size > 1
      ? { threadId, lineage: [...line].at(-1) ?? own, begins: 'as a fork', total: undefined }
      : { threadId, lineage: own, begins: 'anew', total: NO_TOKENS };
  }
}

/** A listing reports what cannot be read. */
async function metaOf(file: string | undefined): Promise<Meta | undefined> {
  return file === undefined ? undefined : readMeta(file).catch(() => undefined);
}

/** A thread's rollouts, those of its subagents at any depth, and those that they may hold copies from. */
async function familyOf(id: string, all: readonly Transcript[]): Promise<Transcript[]> {
  const links: (Meta & { readonly id: string })[] = [];
  for (const each of all) links.push({ ...(await metaOf(each.file)), id: each.id });
  const [byParent, byId] = [groupedBy(links, (link) => link.parentId), groupedBy(links, (link) => link.id)];
  // These loops also visit what they add.
  const family = new Set([id]);
  for (const member of family) for (const child of byParent.get(member) ?? []) family.add(child.id);
  for (const member of family)
    for (const { forkedFrom, base } of byId.get(member) ?? [])
      if (forkedFrom !== undefined && !base) family.add(forkedFrom);
  return all.filter((each) => family.has(each.id));
}
