import { allTokensIn } from '../../../shared/usage';
import { type Block, jsonIn } from '../../system/lines';
import type { Transcript } from '../archive';
import { asCount, asFields, asList, asText, asTime, type Fields, isFields } from '../fields';
import type { Bookmark, Pass } from '../findings';
import { holdsAny, markersOf } from '../logs';
import { type Sifter, siftLog } from '../sifting';
import { type CostSoFar, type Spending, Spent } from '../spending';
import { type Header, isInherited, readHeader } from './header';
import { messageIn } from './records';
import { idInName } from './sessionFiles';
import { modelOf, tokensIn } from './tokens';

/** In every `usage`, from a rare letter on. */
const USAGE = markersOf('Write":');
/** In every time zone, hours and days begin with one of these. */
const QUARTER_MS = 15 * 60_000;

export async function readSpent(
  { id, file }: Transcript,
  bookmark: Bookmark | undefined,
): Promise<Pass<Spending>> {
  const [header, spent] = [await readHeader(file), new SpentByQuarter()];
  spent.place = { cwd: header.cwd };
  const makeSifter = (memory: Fields): Sifter<Spent> => new SpendingSifter(memory, id, header);
  return siftLog<Spending, Spent>([{ file, start: 0 }], '', bookmark, spent, makeSifter);
}

/** Pi prices every reply. The last total of each quarter of an hour gives the same sums, in a smaller ledger. */
class SpentByQuarter extends Spent {
  override takeAll(): Spending {
    const { costs, ...rest } = super.takeAll();
    const quarters = costs.map(({ at }) => Math.floor(at / QUARTER_MS));
    return { ...rest, costs: costs.filter((_, index) => quarters[index] !== quarters[index + 1]) };
  }
}

/** Branches that were left have been paid for too. */
class SpendingSifter implements Sifter<Spent> {
  #model: string | undefined;
  /** What this session itself has cost so far. */
  #parts: CostSoFar['parts'];

  constructor(
    memory: Fields,
    private readonly id: string,
    private readonly header: Header,
  ) {
    this.#model = asText(memory.model);
    this.#parts = asList(memory.parts)
      .map(asFields)
      .map(({ model, usd, tokens }) => ({
        model: asText(model),
        usd: asCount(usd),
        tokens: asCount(tokens),
      }));
  }

  get memory(): Fields {
    return { model: this.#model, parts: this.#parts };
  }

  take(line: Block, position: number, spent: Spent): void {
    if (!holdsAny(line, USAGE)) return;
    const entry = asFields(jsonIn(line));
    const message = messageIn(entry);
    const usage = message.usage ?? entry.usage;
    if (!isFields(usage)) return;
    if (message.role === 'assistant') this.#model = modelOf(message);
    // A summary names no model, and is the session's. A tool does not say which it has used, and stands for it.
    const model = modelOf(entry) ?? asText(message.toolName) ?? this.#model;
    const [at, tokens] = [asTime(entry.timestamp), tokensIn(usage)];
    // An entry's id is short, and version 1 gets new ones when it is migrated.
    const mark = asText(message.responseId) ?? asText(message.toolCallId) ?? message.timestamp ?? entry.id;
    const id = at === undefined ? `${this.id} ${position}` : `${at} ${String(mark)} ${allTokensIn(tokens)}`;
    const { parentFile = '', createdAt = 0 } = this.header;
    const askedBy = isInherited(entry, this.header) ? (idInName(parentFile) ?? parentFile) : undefined;
    spent.addReply({ id, at, model, askedBy, ...tokens });

    // A model without a known price is recorded as free.
    const usd = asCount(asFields(usage.cost).total);
    if (askedBy !== undefined || at === undefined || usd <= 0) return;
    const before = this.#parts.find((part) => part.model === model);
    const part = {
      model,
      usd: usd + (before?.usd ?? 0),
      tokens: allTokensIn(tokens) + (before?.tokens ?? 0),
    };
    this.#parts = [...this.#parts.filter((each) => each !== before), part];
    spent.addCost({ since: createdAt, at, parts: this.#parts });
  }
}
