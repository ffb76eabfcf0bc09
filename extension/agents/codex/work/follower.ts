import { basename } from 'node:path';
import type { DeedFollower, Transcript } from '../../archive';
import { type DeedLog, DeedLogs, problemsOf } from '../../deedLog';
import type { Deed, Deeds, Detail } from '../../deeds';
import { type Meta, readMeta } from '../meta';
import { newestRollouts, rolloutsOf } from '../rolloutFiles';
import type { CodexThread } from '../thread';
import { CodexDeedReader } from './reader';

interface Parts {
  readonly open: (file: string) => Promise<CodexThread>;
  /** Every rollout of the home. */
  readonly walk: () => Promise<string[]>;
  /** By file, for all of a home's followers, since a first line never changes. */
  readonly metas: Map<string, Pick<Meta, 'parentId'>>;
}

type Log = DeedLog<CodexDeedReader>;

/**
 * A revert goes on in a new rollout and leaves the files as they are, so all of a thread's rollouts are read whole.
 * What a fork has from another thread lies in none of them, unless it is an old fork that began with a copy.
 */
export class CodexDeedFollower implements DeedFollower {
  readonly #own: DeedLogs<CodexDeedReader>;
  readonly #subagents: DeedLogs<CodexDeedReader>;
  /** As of its newest rollout. */
  #known: { readonly file: string; readonly files: string[]; readonly copied: Deed[] } | undefined;

  constructor(
    private readonly parts: Parts,
    detail: Detail,
  ) {
    [this.#own, this.#subagents] = [this.#newLogs(detail), this.#newLogs(detail)];
  }

  async read(transcript: Transcript, thorough: boolean): Promise<Deeds> {
    if (this.#known?.file !== transcript.file) this.#known = await this.#examine(transcript);
    const own = await this.#own.updated(this.#known.files, true);
    const subagents = own.some(({ reader }) => reader?.hasSubagents)
      ? await this.#subagentsOf(transcript.id, own, thorough)
      : [];
    return {
      own: own.flatMap((log) => log.deeds).concat(this.#known.copied),
      ofSubagents: subagents.map((log) => log.deeds),
      problems: problemsOf([...own, ...subagents]),
    };
  }

  async #examine({ id, file }: Transcript): Promise<{ file: string; files: string[]; copied: Deed[] }> {
    const thread = await this.parts.open(file);
    const parentId = await thread.forkedFrom();
    const all = thread.meta?.base || parentId !== undefined ? await this.parts.walk() : [];
    const parents = await this.#newLogs('hunks').updated(rolloutsOf(all, parentId), true);
    const copied = parents.flatMap(({ deeds }) => deeds.map((deed): Deed => ({ kind: 'void', id: deed.id })));
    const files = rolloutsOf(all, id);
    return { file, files: files.length > 0 ? files : [file], copied };
  }

  /** At any depth. */
  async #subagentsOf(id: string, [first]: readonly Log[], thorough: boolean): Promise<Log[]> {
    const { walk, metas } = this.parts;
    // Names begin with the local day, which a change of time zone can set back.
    const since = Date.parse(/\d{4}-\d\d-\d\d/.exec(basename(first?.file ?? ''))?.[0] ?? '') - 86_400_000;
    const earliest = Number.isNaN(since) ? '' : `rollout-${new Date(since).toISOString().slice(0, 10)}`;
    const later = (await walk()).filter((file) => basename(file) >= earliest);
    const children = new Map<string | undefined, [string, string][]>();
    for (const [childId, file] of newestRollouts(later)) {
      const meta = metas.get(file) ?? (await readMeta(file).catch(() => undefined));
      if (meta) metas.set(file, { parentId: meta.parentId });
      if (!children.has(meta?.parentId)) children.set(meta?.parentId, []);
      children.get(meta?.parentId)?.push([childId, file]);
    }
    const family = new Map(children.get(id));
    for (const member of family.keys()) for (const child of children.get(member) ?? []) family.set(...child);
    family.delete(id);
    return this.#subagents.updated([...family.values()], thorough);
  }

  #newLogs(detail: Detail): DeedLogs<CodexDeedReader> {
    return new DeedLogs(async (file) => {
      const thread = await this.parts.open(file);
      return new CodexDeedReader(await thread.speech(), await thread.folder(), basename(file));
    }, detail);
  }
}
