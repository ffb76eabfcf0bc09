import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openHistory } from '../../../extension/history/history';
import { keepCounting } from '../../../extension/usage/upkeep';
import { FIXTURES, uuid } from '../../support/builders';
import { claude, codex, jsonLines, writeClaude, writeCodex, writeOld } from '../../support/transcripts';
import { until } from '../../support/until';
import { scratchHistory } from '../history/scratchHistory';
import { costState, counted, inputs, paid, totalsBy } from './spending';

const [a, b] = [uuid('a'), uuid('b')];
const spans = [{ since: 0, step: 'day' }] as const;

function scratchLedger() {
  const parts = scratchHistory();
  const folder = join(parts.root, 'usage');
  const march = join(folder, '2026-03.json');
  return { ...parts, folder, march, saved: () => JSON.parse(readFileSync(march, 'utf8')) };
}

test('totals outlive their transcripts and the cache, and keep no word of them', async () => {
  const { history, reopen, claudeHome, codexHome, cacheFolder, march } = scratchLedger();
  writeClaude(claudeHome, a, [claude.user('walrus'), paid('m1', 100), costState(0, { opus: [2, 100] })]);
  writeCodex(codexHome, b, [codex.meta(b), codex.user('walrus'), counted(5, 5)]);
  const before = await history.countUsage({ spans });
  expect(before.cells[0]).toMatchObject([{ input: 5 }, { input: 100, cost: 2 }]);
  for (const gone of [claudeHome, codexHome, cacheFolder]) rmSync(gone, { recursive: true, force: true });
  expect(await reopen().countUsage({ spans })).toEqual(before);
  expect(readFileSync(march, 'utf8')).not.toContain('walrus');
});

test('a transcript that begins anew under its id adds to what it had', async () => {
  const { reopen, claudeHome } = scratchLedger();
  writeClaude(claudeHome, a, [paid('m1', 100), paid('m2', 20)]);
  await inputs(reopen());
  writeClaude(claudeHome, a, [paid('m2', 20), paid('m3', 3)], 1);
  expect(await inputs(reopen())).toEqual({ [a]: 123 });
});

test('only what was appended is read', async () => {
  const { reopen, claudeHome } = scratchLedger();
  const padding = claude.user('x'.repeat(3000));
  const file = writeClaude(claudeHome, a, [padding, paid('m1', 100), padding]);
  await inputs(reopen());
  // No agent does this. It shows that the middle is not read again.
  writeFileSync(file, readFileSync(file, 'utf8').replace(':100', ':900'), { flag: 'r+' });
  appendFileSync(file, jsonLines([paid('m2', 20)]));
  expect(await inputs(reopen())).toEqual({ [a]: 120 });
});

test('a kept copy of a conversation that expired before the first count is counted', async () => {
  const { history, root } = scratchLedger();
  writeOld(join(root, 'kept', a, 'transcript.jsonl'), jsonLines([paid('m1', 100)]));
  writeOld(join(root, 'kept', a, 'transcript', 'subagents', 'agent-s1.jsonl'), jsonLines([paid('m2', 20)]));
  expect(await inputs(history)).toEqual({ [a]: 120 });
});

test('windows that count different things at once lose nothing of each other', async () => {
  const { reopen, claudeHome } = scratchLedger();
  const ids = ['1', '2', '3', '4'].map(uuid);
  for (const id of ids) writeClaude(claudeHome, id, [paid(id, 1)]);
  await Promise.all(ids.map(async (id) => reopen().countUsage({ spans, near: await reopen().find(id) })));
  rmSync(claudeHome, { recursive: true });
  expect(await inputs(reopen())).toEqual(Object.fromEntries(ids.map((id) => [id, 1])));
});

test.for([
  ['is cut short', (text: string) => text.slice(0, -20)],
  [
    'has rows that are no replies',
    (text: string) => text.replace(/"rows":"[^"]+"/, `"rows":"${'/'.repeat(64)}"`),
  ],
] as const)('a month that %s is set aside and counted anew, and hides no other', async ([, damage]) => {
  const { reopen, claudeHome, folder, march } = scratchLedger();
  writeClaude(claudeHome, a, [paid('m1', 100)]);
  const april = writeClaude(claudeHome, b, [paid('m2', 20)], 30 * 24 * 60);
  await inputs(reopen());
  rmSync(april);
  const damaged = damage(readFileSync(march, 'utf8'));
  writeFileSync(march, damaged);
  const { problems } = await reopen().countUsage({ spans });
  expect(problems).toEqual([expect.stringMatching(/2026-03\.json cannot be read: .* It was moved to/)]);
  expect(await inputs(reopen())).toEqual({ [a]: 100, [b]: 20 });
  const aside = readdirSync(folder).find((name) => name.endsWith('.damaged'))!;
  expect(readFileSync(join(folder, aside), 'utf8')).toBe(damaged);
});

test("a newer release's month is left alone", async () => {
  const { history, claudeHome, march, saved } = scratchLedger();
  writeOld(march, '{"version":2}');
  writeClaude(claudeHome, a, [paid('m1', 100)]);
  const { cells, problems } = await history.countUsage({ spans });
  expect(cells[0]).toMatchObject([{ input: 100 }]);
  expect(problems[0]).toContain('saved by a newer AI Workspace');
  expect(saved()).toEqual({ version: 2 });
});

test('what cannot be saved still counts, and says so once', async () => {
  const { history, claudeHome, folder } = scratchLedger();
  writeOld(folder, 'in the way');
  writeClaude(claudeHome, a, [paid('m1', 100)]);
  writeClaude(claudeHome, b, [paid('m2', 20)], 30 * 24 * 60);
  const { cells, problems } = await history.countUsage({ spans });
  expect(cells[0]).toHaveLength(2);
  expect(problems).toEqual([expect.stringContaining(`The usage cannot be saved in ${folder}`)]);
});

test('a rollout that cannot be read is named, and hides no other', async () => {
  const { history, codexHome } = scratchLedger();
  writeCodex(codexHome, a, [codex.meta(a), counted(5, 5)]);
  const bad = writeOld(`${writeCodex(codexHome, b, []).replace(b, uuid('c'))}.zst`, 'not compressed');
  const { cells, problems } = await history.countUsage({ spans });
  expect(cells[0]).toMatchObject([{ input: 5 }]);
  expect(problems).toEqual([expect.stringContaining(bad)]);
});

test('the first format opens whole, knows its replies again, and keeps what it does not know', async () => {
  const { history, claudeHome, root, march, saved } = scratchLedger();
  cpSync(join(FIXTURES, 'stored', 'usage-v1'), root, { recursive: true });
  const later = { later: true };
  const month = saved();
  writeFileSync(
    march,
    JSON.stringify({ ...month, ...later, sessions: [{ ...month.sessions[0], ...later }] }),
  );
  writeClaude(claudeHome, a, [paid('msg_01', 100), paid('msg_03', 3, 9)]);
  expect(await totalsBy(history, 'sessionId')).toMatchObject({ [a]: { input: 123, cost: 2 } });
  expect(saved()).toMatchObject({ ...later, sessions: [later] });
});

test('one of the windows counts by itself, though nobody looks', async () => {
  const { reopen, claudeHome, root, saved } = scratchLedger();
  writeClaude(claudeHome, a, [paid('m1', 100)]);
  const openWindow = () => {
    const countUsage = vi.fn(reopen().countUsage);
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    const counting = keepCounting({
      history: { countUsage },
      dataFolder: root,
      reportError: (error) => expect.fail(String(error)),
    });
    onTestFinished(() => void counting.dispose());
    vi.advanceTimersByTime(60_000).useRealTimers();
    return countUsage;
  };
  openWindow();
  await until('the count', () => saved().sessions.length === 1);
  const second = openWindow();
  await inputs(reopen());
  expect(second).not.toHaveBeenCalled();
});

test("the last answer does not outlast another program's count, or a change of time zone", async () => {
  const { reopen, claudeHome, root } = scratchLedger();
  writeClaude(claudeHome, a, [paid('m1', 100)]);
  expect([await inputs(reopen()), await inputs(reopen())]).toEqual([{ [a]: 100 }, { [a]: 100 }]);
  const home = { agent: 'claude', folder: join(root, 'elsewhere') };
  writeClaude(home.folder, b, [paid('m2', 20)]);
  await openHistory({ homes: () => [home], dataFolder: root }).countUsage({ spans, isRepeated: true });
  expect(await inputs(reopen())).toEqual({ [a]: 100, [b]: 20 });
  vi.stubEnv('TZ', 'Pacific/Kiritimati');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(Object.keys(await totalsBy(reopen(), 'from'))).toEqual([String(Date.parse('2026-03-04T10:00Z'))]);
});
