import * as l10n from '@vscode/l10n';
import * as z from 'zod';
import type { Message } from '../../../shared/sessions';
import { type Block, linesWith, readBlocks } from '../../system/lines';
import type { Entry, Progress, Reading, Tokens } from '../archive';
import { lenient } from '../lenient';
import { first } from '../../system/iterables';
import { costOf, lastRecords, readEntries, SEARCH_BYTES, type Segment, unansweredCall } from '../logs';
import { type Meta, readMeta } from './meta';
import { folderToldIn, formatOf, type Speech } from './records';

const Count = z.number().catch(0);
const Usage = z.object({ input_tokens: Count, output_tokens: Count });

const TokenCount = z.object({
  payload: z.object({
    type: z.literal('token_count'),
    info: z.object({
      total_token_usage: Usage,
      last_token_usage: lenient(Usage),
      model_context_window: lenient(z.number()),
    }),
  }),
});

const TurnContext = z.object({ type: z.literal('turn_context'), payload: z.object({ model: z.string() }) });

/** One conversation. After a fork or a revert, its beginning lies in other rollouts. */
export class Thread {
  private constructor(
    readonly meta: Meta | undefined,
    private readonly segments: readonly Segment[],
    /** The id of a rollout that held its beginning and is gone. */
    private readonly lostBase: string | undefined,
  ) {}

  static async open(file: string, findRollout: (id: string) => Promise<string | undefined>): Promise<Thread> {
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
    return new Thread(meta, segments, base?.rolloutId);
  }

  async *read(reading: Reading): AsyncGenerator<Entry> {
    const { from, backwards, messagesOnly } = reading;
    const loss = messagesOnly ? [] : this.#loss();
    if (!backwards && from === undefined) yield* loss;
    yield* readEntries(this.segments, reading, formatOf(await this.#speech(), messagesOnly));
    if (backwards && from !== 0) yield* loss;
  }

  async folder(): Promise<string | undefined> {
    if (this.meta?.cwd !== undefined) return this.meta.cwd;
    for await (const block of readBlocks(this.#firstFile)) {
      return linesWith(block, ['<environment_context>']).map(folderToldIn).find(Boolean);
    }
    return undefined;
  }

  async progress(): Promise<Progress> {
    const info = await this.#lastTokenCount();
    const last = info?.last_token_usage;
    return {
      model: (await first(lastRecords(this.segments, TurnContext, '"turn_context"')))?.payload.model,
      context: last && { used: last.input_tokens + last.output_tokens, window: info.model_context_window },
      doing: await unansweredCall(this.read({ backwards: true })),
    };
  }

  /** Codex keeps a running total. */
  async countTokens(): Promise<Tokens> {
    const total = (await this.#lastTokenCount())?.total_token_usage;
    return { input: total?.input_tokens ?? 0, output: total?.output_tokens ?? 0 };
  }

  get #firstFile(): string {
    return this.segments[0]?.file ?? '';
  }

  async #lastTokenCount(): Promise<z.infer<typeof TokenCount>['payload']['info'] | undefined> {
    return (await first(lastRecords(this.segments, TokenCount, '"token_count"')))?.payload.info;
  }

  #loss(): Entry[] {
    if (this.lostBase === undefined) return [];
    const text = l10n.t('The conversation began in the rollout {0}, which is gone.', this.lostBase);
    return [{ kind: 'result', position: 0, callId: '', failed: true, text }];
  }

  /** Events count where the agent's replies are among them, or where it has not replied yet. */
  async #speech(): Promise<Speech> {
    if (this.meta?.hasEvents) return 'events';
    let [prompted, replied, budget] = [false, false, SEARCH_BYTES];
    for await (const block of readBlocks(this.#firstFile)) {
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

function* speakersIn(block: Block, speech: Speech): Generator<Message['role']> {
  const format = formatOf(speech, true);
  for (const line of linesWith(block, format.markers)) {
    for (const content of format.contentsOf(line)) if (content.kind === 'message') yield content.role;
  }
}
