import { type Block, headOf, jsonIn } from '../../../system/lines';
import { asCount, asFields, asText, asTime, type Fields } from '../../fields';
import type { Sifter } from '../../sifting';
import type { CostSoFar, Spent } from '../../spending';
import { originOf, tokensIn } from '../usage';
import { usualReplyIn } from './usualReply';

/** The head of a line can end inside the kind. */
const OTHER_KIND = /^\{[^{]*?"type":"(?!assistant"|cost-state")[^"]*"/;
const TOKEN_FIELDS = ['inputTokens', 'outputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'];

export class SpendingSifter implements Sifter<Spent> {
  #lastAt: number | undefined;
  /** That of its first own reply. Later ones have whatever folder a command has gone to. */
  #cwd: string | undefined;

  /** A stray is a subagent of an old version, whose parent only its records name. */
  constructor(
    memory: Fields,
    private readonly id: string,
    private readonly isStray: boolean,
  ) {
    this.#lastAt = asCount(memory.lastAt) || undefined;
    this.#cwd = asText(memory.cwd);
  }

  get memory(): Fields {
    return { lastAt: this.#lastAt, cwd: this.#cwd };
  }

  take(line: Block, position: number, spent: Spent): void {
    const head = headOf(line);
    const usual = this.isStray || this.#cwd === undefined ? undefined : usualReplyIn(line, head);
    if (usual) {
      this.#lastAt = usual.at;
      spent.addReply(usual);
      return;
    }
    if (OTHER_KIND.test(head)) return;
    const record = asFields(jsonIn(line));
    const tokens = tokensIn(record);
    if (tokens) {
      const { id, model } = asFields(record.message);
      this.#lastAt = asTime(record.timestamp) ?? this.#lastAt;
      if (this.#cwd === undefined) spent.place = { cwd: asText(record.cwd) };
      if (originOf(record) === undefined) this.#cwd ??= asText(record.cwd);
      spent.addReply({
        id: asText(id) ?? asText(record.uuid) ?? `${this.id} ${position}`,
        at: this.#lastAt,
        model: asText(model),
        askedBy: originOf(record) ?? (this.isStray ? asText(record.sessionId) : undefined),
        ...tokens,
      });
    }
    // For a model that it does not know, Claude Code guesses a price.
    if (record.type === 'cost-state' && this.#lastAt !== undefined && record.hasUnknownModelCost !== true)
      spent.addCost({ since: asCount(record.startTime), at: this.#lastAt, parts: partsOf(record) });
  }
}

function partsOf({ modelUsage, totalCostUSD }: Fields): CostSoFar['parts'] {
  const byModel = new Map<string, { model: string; usd: number; tokens: number }>();
  for (const [asked, value] of Object.entries(asFields(modelUsage))) {
    // A reply names its model without the size of context that was asked for.
    const [model, used] = [asked.replace(/\[\w+\]$/, ''), asFields(value)];
    const { usd = 0, tokens = 0 } = byModel.get(model) ?? {};
    const more = TOKEN_FIELDS.reduce((sum, field) => sum + asCount(used[field]), 0);
    byModel.set(model, { model, usd: usd + asCount(used.costUSD), tokens: tokens + more });
  }
  const parts = [...byModel.values()].filter(({ usd }) => usd > 0);
  return parts.length > 0 || asCount(totalCostUSD) <= 0 ? parts : [{ usd: asCount(totalCostUSD), tokens: 0 }];
}
