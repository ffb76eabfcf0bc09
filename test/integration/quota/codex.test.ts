import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { CodexMeter } from '../../../extension/agents/codex/meter';
import { dayFolder } from '../../../extension/agents/codex/rolloutFiles';
import { readQuotas } from '../../../extension/sessions/quota/readQuotas';
import { windowsIn } from '../../../extension/sessions/quota/windows';
import { scratchFolder, uuid } from '../../support/builders';
import { codex, jsonLines, rolloutFile, writeCodex, writeOld } from '../../support/transcripts';

const NOW = Math.floor(Date.now() / 1000) * 1000;
const RESET = NOW + 3_600_000;
const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();
const window = (used_percent: number) => ({ used_percent, window_minutes: 300, resets_at: RESET / 1000 });
const limits = (percent: number, fields = {}) => ({
  limit_id: 'codex',
  primary: window(percent),
  secondary: null,
  ...fields,
});
const count = (seconds: number, total_tokens: number | null, rate_limits: object | null) => ({
  timestamp: ago(seconds),
  type: 'event_msg',
  payload: {
    type: 'token_count',
    info: total_tokens && { total_token_usage: { total_tokens } },
    rate_limits,
  },
});

function read(...rollouts: [meta: object, ...records: object[]][]) {
  const folder = scratchFolder();
  rollouts.forEach(([meta, ...records], index) =>
    writeCodex(folder, uuid(`${index}`), [codex.meta(uuid(`${index}`), meta), ...records], index),
  );
  return readQuotas([{ agent: 'codex', folder }], scratchFolder(), (error) => expect.fail(String(error)));
}

const newer: [object, object] = [{}, count(50, 10, limits(60))];
const fork = { forked_from_id: uuid('f'), timestamp: ago(5) };
const base = { history_base: { thread_id: uuid('f'), end_byte_offset: 1 } };

it.each([
  ['a fork that copies its parent', [fork, count(5, 10, limits(10)), count(5, 20, limits(20))], [60]],
  ['a fork that repeats a count', [{ ...fork, ...base }, count(5, 20, limits(20))], [60]],
  ['a fork whose first count is its own', [{ ...fork, ...base }, count(1, 30, limits(61))], [61]],
  ['a fork whose first count has no limits', [{ ...fork, ...base }, count(1, 20, null)], [60]],
  ['a fork with a response', [fork, count(5, 20, limits(20)), count(1, 30, limits(61))], [61]],
  ['a resume that repeats a count', [{}, count(90, 20, limits(20)), count(1, 20, limits(20))], [60]],
  ['a resume that repeats it without limits', [{}, count(90, 20, limits(20)), count(1, 20, null)], [60]],
  ['a refusal', [{}, count(90, 20, limits(20)), count(1, 20, limits(100))], [100]],
  ['a refusal of the first request', [{}, count(1, null, limits(100))], [100]],
  ['an API key', [{}, count(1, 20, limits(0, { primary: null }))], []],
  [
    'an API key in an early version',
    [{}, count(1, 20, { primary: { used_percent: 0, window_minutes: 0 } })],
    [],
  ],
  ["one model's limit", [{}, count(1, 20, limits(3, { limit_id: 'codex_x' }))], [60, 3]],
  ['a damaged window', [{}, count(1, 20, limits(61, { secondary: { used_percent: 'a' } }))], [61]],
])('after %s', async (_, rollout, percents) => {
  const quotas = await read(newer, rollout as [object]);
  expect(quotas.map(({ usedPercent }) => usedPercent)).toEqual(percents);
});

it.each([
  [{ resets_at: RESET / 1000 }, RESET],
  [{ resets_at: new Date(RESET).toISOString() }, RESET],
  [{ resets_in_seconds: 3610 }, RESET],
  [{}, null],
])('reads the reset %j', async (reset, resetsAt) => {
  const primary = { used_percent: 42.5, window_minutes: 300, ...reset };
  expect(await read([{}, count(10, 1, { primary })])).toEqual([
    {
      ...{ agent: 'codex', configFolder: expect.any(String), windowMinutes: 300, usedPercent: 42.5 },
      ...{ resetsAt, seenAt: NOW - 10_000 },
    },
  ]);
});

it('follows a rollout as it grows, finds a new one, and forgets nothing when that is deleted', async () => {
  const folder = scratchFolder();
  const side = limits(3, { limit_id: 'codex_x', limit_name: 'Spark' });
  const file = writeCodex(folder, uuid('a'), [
    codex.meta(uuid('a')),
    count(90, 1, side),
    count(80, 2, limits(9)),
  ]);
  const meter = new CodexMeter(folder);
  const shown = async () =>
    windowsIn((await meter.read([])).readings, NOW).map((each) => `${each.name ?? ''}${each.usedPercent}`);
  expect(await shown()).toEqual(['9', 'Spark3']);
  appendFileSync(file, jsonLines([count(70, 3, limits(10))]));
  expect(await shown()).toEqual(['10', 'Spark3']);

  mkdirSync(dayFolder(folder, Date.now()), { recursive: true });
  const next = join(dayFolder(folder, Date.now()), basename(rolloutFile(folder, uuid('b'))));
  writeOld(next, jsonLines([codex.meta(uuid('b')), count(1, 1, limits(11))]));
  expect(await shown()).toEqual(['11', 'Spark3']);
  rmSync(next);
  expect(await shown()).toEqual(['11', 'Spark3']);
});
