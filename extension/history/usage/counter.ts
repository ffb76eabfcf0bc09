import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { AgentId } from '../../../shared/model';
import {
  agentOf,
  type Bookmark,
  defaultAgent,
  type Home,
  type Spending,
  type SpendingReader,
  type Transcript,
} from '../../agents';
import { isMissing, messageOf } from '../../system/errors';
import { paced } from '../../system/pace';
import { Queue } from '../../system/scheduling';
import { KeptCopies } from '../kept/keptCopies';
import type { UsageCount, UsageQuery } from '../port';
import { cellsOf } from './cells';
import { inGroups, keyOf } from './entry';
import { LastAnswer } from './lastAnswer';
import { Ledger } from './ledger';

/** While a page follows working agents. What is unsaved at the end is read from the transcripts again. */
const SAVE_EVERY_MS = 300_000;

interface Shelf {
  readonly agent: AgentId;
  readonly reader: SpendingReader;
  readonly transcripts: readonly Transcript[];
}

/** Brings the ledger up to date with what the transcripts have gained, and adds it up. */
export class UsageCounter {
  readonly #ledger: Ledger;
  readonly #turns = new Queue();
  #savedAt = -Infinity;

  constructor(
    private readonly homes: () => readonly Home[],
    private readonly dataFolder: string,
  ) {
    this.#ledger = new Ledger(join(dataFolder, 'usage'));
  }

  count({ spans, near, isRepeated }: UsageQuery): Promise<UsageCount> {
    return this.#turns.run(async () => {
      const problems: string[] = [];
      const shelves: Shelf[] = [];
      for (const { agent, folder } of near ? [near.home] : this.homes()) {
        const reader = await agentOf(agent).openArchive(folder).readSpending();
        const listing = await reader.list(near?.transcript);
        problems.push(...listing.problems);
        shelves.push({ agent, reader, transcripts: listing.transcripts });
      }
      if (!near) shelves.push(await this.#keptCopies(shelves, problems));
      const listed = shelves.flatMap(({ transcripts }) => transcripts);
      const answer = isRepeated || near ? undefined : new LastAnswer(this.dataFolder, spans, listed);
      const known = answer?.find(await this.#ledger.stampsOnDisk());
      if (known) return { cells: known, problems };

      problems.push(...(await this.#ledger.refresh()));
      for (const shelf of shelves) await this.#readAll(shelf, problems);
      if (!isRepeated || performance.now() - this.#savedAt > SAVE_EVERY_MS) {
        problems.push(...(await this.#ledger.save()));
        this.#savedAt = performance.now();
      }
      const cells = cellsOf([...this.#ledger.entries.values()], spans);
      if (problems.length === 0) answer?.keep(this.#ledger.stamps, cells);
      return { cells, problems };
    });
  }

  /** Those of them that may hold what no agent has any more. */
  async #keptCopies(shelves: readonly Shelf[], problems: string[]): Promise<Shelf> {
    const copies = new KeptCopies(this.dataFolder);
    const archive = defaultAgent.openArchive(join(this.dataFolder, 'kept'));
    const originals = new Map(
      shelves.flatMap((shelf) => shelf.transcripts.map(({ id, file }) => [id, file])),
    );
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const transcripts: Transcript[][] = [];
    for (const id of await copies.ids().catch(note)) {
      try {
        const original = originals.get(id);
        if (original !== undefined && copies.isSameAs(id, original)) continue;
        const copy = await archive.restat({ id, file: copies.fileOf(id), stamp: '', modifiedAt: 0 });
        if (copy) transcripts.push([copy, ...(archive.subagentsOf?.(copy) ?? [])]);
      } catch (error) {
        note(error);
      }
    }
    return {
      agent: defaultAgent.id,
      reader: await archive.readSpending(),
      transcripts: transcripts.flat(),
    };
  }

  async #readAll(shelf: Shelf, problems: string[]): Promise<void> {
    const pace = paced();
    for (const transcript of shelf.transcripts) {
      const { id, file, stamp } = transcript;
      const known = this.#ledger.entries.get(keyOf({ agent: shelf.agent, id }))?.files[file];
      if (known?.stamp === stamp) continue;
      await this.#read(shelf, transcript, known?.bookmark).catch((error: unknown) => {
        if (!isMissing(error)) problems.push(l10n.t('Could not read {0}: {1}', file, messageOf(error)));
      });
      await pace();
    }
  }

  async #read({ agent, reader }: Shelf, transcript: Transcript, from: Bookmark | undefined): Promise<void> {
    const { id, file, stamp, modifiedAt, ownerId } = transcript;
    let bookmark = from ?? {};
    const parts: Spending[] = [];
    for await (const part of (await reader.read(transcript, from)).findings) {
      parts.push(part);
      ({ bookmark } = part);
    }
    // A subagent's id used to be so short that one of another conversation can have it too.
    const { parentId: knownOwner = ownerId } = this.#ledger.entries.get(keyOf({ agent, id })) ?? {};
    const askedBy = knownOwner === ownerId ? undefined : ownerId;
    const replies = inGroups(
      parts.flatMap((part) => part.replies),
      modifiedAt,
    ).map((group) => ({ ...group, askedBy: group.askedBy ?? askedBy }));
    const { cwd, parentId } = parts.at(-1)?.place ?? {};
    const entry = {
      agent,
      id,
      parentId: ownerId ?? parentId,
      cwd,
      bornAt: statSync(file).birthtimeMs,
      files: { [file]: { stamp, bookmark } },
      replies,
      costs: parts.flatMap((part) => part.costs),
    };
    this.#ledger.add(entry, modifiedAt);
  }
}
