import { totalOf } from '../../../shared/usage';
import type { History } from '../../../extension/history/port';
import { groupedBy } from '../../../extension/system/iterables';
import { claude, codex } from '../../support/transcripts';

export const minute = (count: number) => Date.UTC(2026, 2, 4, 11, count);
const timestampOf = (count: number) => new Date(minute(count)).toISOString();

/** One of Claude's, some minutes after eleven. */
export const paid = (id: string, input_tokens: number, at = 0, fields = {}, model = 'opus') =>
  claude.reply('ok', { id, model, usage: { input_tokens } }, { timestamp: timestampOf(at), ...fields });

/** Claude's running total since a minute, as dollars and tokens by model. */
export const costState = (since: number, byModel: Record<string, [usd: number, tokens: number]>) => ({
  type: 'cost-state',
  startTime: minute(since),
  modelUsage: Object.fromEntries(
    Object.entries(byModel).map(([model, [costUSD, inputTokens]]) => [model, { costUSD, inputTokens }]),
  ),
});

export const counted = (total: number, last: number) =>
  codex.event({
    type: 'token_count',
    info: { total_token_usage: { input_tokens: total }, last_token_usage: { input_tokens: last } },
  });

export async function totalsBy(history: History, field: 'sessionId' | 'model' | 'cwd' | 'from', since = 0) {
  const { cells, problems } = await history.countUsage({ spans: [{ since, step: 'day' }] });
  if (problems.length > 0) throw new Error(problems.join('\n'));
  return Object.fromEntries(
    [...groupedBy(cells[0], (cell) => cell[field])].map(([key, own]) => [key, totalOf(own)]),
  );
}

/** By conversation. */
export async function inputs(history: History) {
  return Object.fromEntries(
    Object.entries(await totalsBy(history, 'sessionId')).map(([id, { input }]) => [id, input]),
  );
}
