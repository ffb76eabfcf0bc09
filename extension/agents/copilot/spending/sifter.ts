import { NO_TOKENS, type Tokens } from '../../../../shared/usage';
import type { Block } from '../../../system/lines';
import { asCount, asFields, asText, type Fields } from '../../fields';
import type { Sifter } from '../../sifting';
import type { Spent } from '../../spending';
import { eventAmong, FOLDER_TYPES, mayBeAmong, placeIn, type SessionEvent } from '../events';
import { tokensIn } from '../tokens';

const TYPES = new Set([
  ...FOLDER_TYPES,
  'session.usage_record',
  'session.compaction_complete',
  'session.shutdown',
]);
const REPLY = new Set(['assistant.message']);

/** Copilot 1.0.102 records each request. Up to 1.0.85 at least, there are only the totals that it writes as it exits. */
export class SpendingSifter implements Sifter<Spent> {
  #cwd: string | undefined;
  /** The session that made the requests of this stretch, if a fork has copied them from it. */
  #askedBy: string | undefined;
  #hasRecords: boolean;
  /** The `modelMetrics` of the last exit, and the number of replies since the session was last opened. */
  #totals: Fields;
  #replies: number;

  constructor(
    memory: Fields,
    private readonly sessionId: string,
  ) {
    [this.#cwd, this.#askedBy] = [asText(memory.cwd), asText(memory.askedBy)];
    this.#hasRecords = memory.hasRecords === true;
    [this.#totals, this.#replies] = [asFields(memory.totals), asCount(memory.replies)];
  }

  get memory(): Fields {
    const [cwd, askedBy, hasRecords] = [this.#cwd, this.#askedBy, this.#hasRecords];
    return { cwd, askedBy, hasRecords, totals: this.#totals, replies: this.#replies };
  }

  take(line: Block, position: number, spent: Spent): void {
    const event = eventAmong(TYPES, line);
    if (!event) return void (this.#replies += Number(mayBeAmong(REPLY, line)));
    const { type, data, at, id = `${this.sessionId}@${position}` } = event;
    const add = (model: string | undefined, tokens: Tokens, part = ''): void =>
      spent.addReply({ id: id + part, at, model, askedBy: this.#askedBy, ...tokens });
    if (type === 'session.usage_record') {
      this.#noteRecord(event);
      add(asText(asFields(data.usage).model), tokensIn(data.usage));
    } else if (type === 'session.compaction_complete') {
      // Its request is in neither the records nor the totals.
      add(asText(asFields(data.compactionTokensUsed).model), tokensIn(data.compactionTokensUsed));
    } else if (type === 'session.shutdown') {
      this.#hasRecords ||= 'accountingSnapshot' in data;
      if (!this.#hasRecords)
        for (const [model, tokens] of this.#growthTo(asFields(data.modelMetrics)))
          add(model, tokens, ` ${model}`);
    } else {
      this.#cwd = placeIn(event).cwd ?? this.#cwd;
      if (type === 'session.resume') [this.#askedBy, this.#replies] = [undefined, 0];
    }
    spent.place = { cwd: this.#cwd };
  }

  /** A subagent's record names a session of its own, which says nothing of whose it is. */
  #noteRecord({ data, subagent }: SessionEvent): void {
    this.#hasRecords = true;
    const asker = asText(asFields(asFields(data.usage).accounting).sourceSessionId);
    if (subagent === undefined) this.#askedBy = asker === this.sessionId ? undefined : asker;
  }

  /**
   * The totals are of one run in 1.0.61, and of all runs in 1.0.66. A resume does not record its version, so the
   * number of requests has to tell: it is near this run's replies, or near those and the requests before.
   */
  #growthTo(totals: Fields): [string, Tokens][] {
    const [before, now] = [requestsIn(this.#totals), requestsIn(totals)];
    const goesOn = now >= before && now - this.#replies > before / 2;
    const base = goesOn ? this.#totals : {};
    [this.#totals, this.#replies] = [totals, 0];
    return Object.keys(totals).map((model) => {
      const [from, to] = [tokensIn(asFields(base[model]).usage), tokensIn(asFields(totals[model]).usage)];
      const growth = { ...NO_TOKENS };
      for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite'] as const)
        growth[kind] = Math.max(0, to[kind] - from[kind]);
      return [model, growth];
    });
  }
}

function requestsIn(totals: Fields): number {
  return Object.values(totals).reduce<number>(
    (sum, each) => sum + asCount(asFields(asFields(each).requests).count),
    0,
  );
}
