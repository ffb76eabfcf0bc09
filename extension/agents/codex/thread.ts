import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import type { SpokenMessage } from '../../../shared/sessions';
import { allTokensIn, type Tokens } from '../../../shared/usage';
import { type Block, isCompressed, linesIn, linesWith, readBlocks } from '../../system/lines';
import type { Entry, Progress, ReadOptions } from '../archive';
import type { Bookmark, Pass } from '../findings';
import { first } from '../../system/iterables';
import {
  costOf,
  lastRecords,
  lastTimeIn,
  leftOut,
  type LogFormat,
  readEntries,
  SEARCH_BYTES,
  type Segment,
  unansweredCall,
} from '../logs';
import { Found, siftLog } from '../sifting';
import { type Meta, readMeta } from './meta';
import { folderToldIn, formatOf, type Speech } from './records';
import { findRollbacks } from './rollbacks';
import { threadIdOf } from './rolloutFiles';
import { CodexSifter } from './sifter';
import { lastTokenCount } from './tokens';

type FindRollout = (id: string) => Promise<string | undefined>;

const TurnContext = z.object({ type: z.literal('turn_context'), payload: z.object({ model: z.string() }) });

const [AS_EVENTS, AS_ITEMS] = [formatOf('paginated'), formatOf('items')];
/** Either record of a message has its time, which spares finding out how a rollout keeps them. */
const EITHER_SPEECH: LogFormat = {
  contentsOf: (line) => [...AS_EVENTS.contentsOf(line), ...AS_ITEMS.contentsOf(line)],
};

/** One conversation. After a fork or a revert, its beginning lies in other rollouts. */
export class CodexThread {
  private constructor(
    readonly meta: Meta | undefined,
    private readonly segments: readonly Segment[],
    /** The id of a rollout that held its beginning and is gone. */
    private readonly lostBase: string | undefined,
  ) {}

  static async open(file: string, findRollout: FindRollout): Promise<CodexThread> {
    const meta = await readMeta(file);
    const parts: Omit<Segment, 'start'>[] = [{ file }];
    let base = meta?.base;
    while (base) {
      const baseFile = await findRollout(base.rolloutId);
      if (baseFile === undefined || parts.some((part) => part.file === baseFile)) break;
      parts.unshift({ file: baseFile, length: base.length });
      base = (await readMeta(baseFile))?.base;
    }
    // Position 0 is kept for saying that the beginning is lost.
    let end = 1;
    const segments = parts.map((part) => ({
      ...part,
      start: (end += part.length ?? 0) - (part.length ?? 0),
    }));
    return new CodexThread(meta, segments, base?.rolloutId);
  }

  async *read(reading: ReadOptions): AsyncGenerator<Entry> {
    const { from, backwards, messagesOnly, detailed } = reading;
    const [loss, speech] = [this.#loss(), await this.speech()];
    const dropped =
      speech === 'paginated' || reading.asWritten
        ? undefined
        : await findRollbacks(this.segments, formatOf(speech, true));
    if (!backwards && from === undefined) yield* loss;
    yield* readEntries(this.segments, reading, formatOf(speech, messagesOnly, detailed), dropped);
    if (backwards && from !== 0) yield* loss;
  }

  /** Undefined for a compressed rollout, whose end is too slow to reach for a listing. */
  async updatedAt(): Promise<number | undefined> {
    let budget = SEARCH_BYTES;
    for (const { file, length } of this.segments.toReversed()) {
      if (isCompressed(file)) break;
      for await (const block of readBlocks(file, { end: length, backwards: true, outlined: true })) {
        const at = lastTimeIn(block, EITHER_SPEECH);
        if (at !== undefined || (budget -= costOf(block)) < 0) return at;
      }
    }
    return undefined;
  }

  async folder(): Promise<string | undefined> {
    if (this.meta?.cwd !== undefined) return this.meta.cwd;
    for await (const block of readBlocks(this.#firstFile)) {
      return linesWith(block, ['<environment_context>']).map(folderToldIn).find(Boolean);
    }
    return undefined;
  }

  async progress(): Promise<Progress> {
    const { last, window } = (await lastTokenCount(this.segments)) ?? {};
    return {
      model: (await first(lastRecords(this.segments, TurnContext, '"turn_context"')))?.payload.model,
      context: last && { used: allTokensIn(last), window },
      doing: await unansweredCall(this.read({ backwards: true, asWritten: true })),
    };
  }

  async sift(bookmark: Bookmark | undefined): Promise<Pass> {
    const setting = { speech: await this.speech(), isSubagent: this.isSubagent, cwd: await this.folder() };
    const basis = JSON.stringify([setting, this.segments.length]);
    return siftLog(this.segments, basis, bookmark, new Found(), (memory) => new CodexSifter(memory, setting));
  }

  /** The running total that its last rollout took over. */
  async tokensBefore(): Promise<Tokens | undefined> {
    return (await lastTokenCount(this.segments.slice(0, -1)))?.total;
  }

  get isSubagent(): boolean {
    return this.meta?.role === 'subagent' || this.meta?.parentId !== undefined;
  }

  /** It begins in another thread's rollout. An old fork has a copy of its parent's records instead. */
  get hasInheritedRollouts(): boolean {
    return threadIdOf(this.#firstFile) !== threadIdOf(this.segments.at(-1)?.file ?? '');
  }

  /** The thread whose records it may begin with a copy of. */
  async forkedFrom(): Promise<string | undefined> {
    if (this.hasInheritedRollouts) return undefined;
    return (this.segments.length === 1 ? this.meta : await readMeta(this.#firstFile))?.forkedFrom;
  }

  get #firstFile(): string {
    return this.segments[0]?.file ?? '';
  }

  #loss(): Entry[] {
    if (this.lostBase === undefined) return [];
    const text = l10n.t('The conversation began in the rollout {0}, which is gone.', this.lostBase);
    return [{ ...leftOut(text), position: 0 }];
  }

  /** Events count where the agent's replies are among them, or where it has not replied yet. */
  async speech(): Promise<Speech> {
    if (this.meta?.historyMode) return this.meta.historyMode === 'paginated' ? 'paginated' : 'events';
    let [prompted, replied, budget] = [false, false, SEARCH_BYTES];
    for await (const block of readBlocks(this.#firstFile, { outlined: true })) {
      for (const role of speakersIn(block, 'events')) {
        if (role === 'assistant') return 'events';
        prompted = true;
      }
      // A reply's event lies next to its item, so at most one block further on.
      if (replied || (budget -= costOf(block)) < 0) break;
      replied = [...speakersIn(block, 'items')].includes('assistant');
    }
    return prompted && !replied ? 'events' : 'items';
  }
}

function* speakersIn(block: Block, speech: Speech): Generator<SpokenMessage['role']> {
  const format = formatOf(speech, true);
  for (const line of linesIn(block)) {
    for (const content of format.contentsOf(line))
      if (content.kind === 'message' && !content.via) yield content.role;
  }
}
