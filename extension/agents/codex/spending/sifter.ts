import { allTokensIn, NO_TOKENS, type Tokens } from '../../../../shared/usage';
import { type Block, headOf, jsonIn } from '../../../system/lines';
import { asCount, asFields, asText, asTime, type Fields, isFields } from '../../fields';
import type { Sifter } from '../../sifting';
import type { Spent } from '../../spending';
import { countIn, tokensIn } from '../tokens';

const OTHER_KIND =
  /^\{[^{]*?"type":"(?:(?!event_msg"|turn_context"|token_usage_record")|event_msg","payload":\{"type":"(?!token_count"|task_started"))/;

/** Older versions number the turns of each thread. */
const UUID_LENGTH = 36;

/** How a rollout begins. */
export interface Outset {
  readonly threadId: string;
  /** It is shared by the rollouts that may hold copies of one another's records. */
  readonly lineage: string;
  /** A base is another rollout, of which it holds no copy. */
  readonly begins: 'anew' | 'on a base' | 'as a fork';
  /** The running total before its first record. Undefined if it took over one that is not known. */
  readonly total: Tokens | undefined;
}

/** Recent versions record each reply with its id. Of the others there is only the growth of a running total. */
export class SpendingSifter implements Sifter<Spent> {
  #total: Tokens | undefined;
  #model: string | undefined;
  #turn: string | undefined;
  /** The next growth is that of a reply which has been counted by its record. */
  #isRecorded: boolean;

  constructor(
    memory: Fields,
    private readonly outset: Outset,
  ) {
    const { input, output, cacheRead, cacheWrite } = asFields(memory.total);
    this.#total = isFields(memory.total)
      ? {
          input: asCount(input),
          output: asCount(output),
          cacheRead: asCount(cacheRead),
          cacheWrite: asCount(cacheWrite),
        }
      : outset.total;
    [this.#model, this.#turn] = [asText(memory.model), asText(memory.turn)];
    this.#isRecorded = memory.isRecorded === true;
  }

  get memory(): Fields {
    return { total: this.#total, model: this.#model, turn: this.#turn, isRecorded: this.#isRecorded };
  }

  take(line: Block, _position: number, spent: Spent): void {
    if (OTHER_KIND.test(headOf(line))) return;
    const record = asFields(jsonIn(line));
    const [payload, at] = [asFields(record.payload), asTime(record.timestamp)];
    const id = asText(payload.response_id);
    if (record.type === 'turn_context' || payload.type === 'task_started') {
      this.#model = asText(payload.model) ?? this.#model;
      this.#turn = asText(payload.turn_id) ?? this.#turn;
    } else if (record.type === 'token_usage_record' && id && isFields(payload.usage)) {
      const [model = this.#model, asker] = [asText(payload.model), asText(payload.thread_id)];
      const askedBy =
        this.outset.begins === 'as a fork' && asker !== this.outset.threadId ? asker : undefined;
      spent.addReply({ id, at, model, askedBy, ...tokensIn(payload.usage) });
      this.#isRecorded = true;
    } else this.#takeCount(payload, at, spent);
  }

  #takeCount(payload: Fields, at: number | undefined, spent: Spent): void {
    const { total, last } = countIn(payload) ?? {};
    // A count is repeated when only the limits have changed, and by a fork as it opens.
    if (!total || (this.#total && allTokensIn(total) === allTokensIn(this.#total))) return;
    const tokens = (this.#total && growthOf(this.#total, total)) ?? last ?? total;
    // A lineage breaks where a rollout is deleted, so it stands in only for a turn that has no id of its own.
    const lineage = this.#turn?.length === UUID_LENGTH ? '' : this.outset.lineage;
    const id = [lineage, this.#turn, allTokensIn(total), total.output].join(' ');
    const isInherited = this.outset.begins === 'on a base' && !this.#total && this.#turn === undefined;
    if (!this.#isRecorded && !isInherited) spent.addReply({ id, at, model: this.#model, ...tokens });
    [this.#total, this.#isRecorded] = [total, false];
  }
}

/** Undefined if the total has begun anew. */
function growthOf(before: Tokens, after: Tokens): Tokens | undefined {
  const growth = { ...NO_TOKENS };
  for (const kind of ['input', 'output', 'cacheRead', 'cacheWrite'] as const)
    if ((growth[kind] = after[kind] - before[kind]) < 0) return undefined;
  return growth;
}
