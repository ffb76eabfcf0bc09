import { appendFileSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { LiveSubagents } from '../../../extension/agents/claude/liveSubagents';
import { findSubagent } from '../../../extension/agents/claude/subagents';
import { scratchFolder } from '../../support/builders';
import { claude, jsonLines } from '../../support/transcripts';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, statSync: vi.fn(fs.statSync) };
});

function setUp(finished: number) {
  const folder = join(scratchFolder(), 'subagents');
  function write(id: string, finished: boolean, inside = folder): string {
    mkdirSync(inside, { recursive: true });
    writeFileSync(join(inside, `agent-${id}.meta.json`), JSON.stringify({ finished }));
    appendFileSync(join(inside, `agent-${id}.jsonl`), jsonLines([claude.user('Look')]));
    return join(inside, `agent-${id}.jsonl`);
  }
  for (let index = 1; index <= finished; index++) utimesSync(write(`old${index}`, true), index, index);
  const subagents = new LiveSubagents(folder);
  const scan = async (state = 'working') =>
    (await subagents.scan({ loadedAt: 0, activity: { state } })).map(({ id }) => id);
  return { folder, write, scan };
}

test('a subagent is live from its start to its end, in a workflow too', async () => {
  const { folder, write, scan } = setUp(0);
  expect(await scan()).toEqual([]);
  write('a', false);
  expect(await scan()).toEqual(['a']);
  const file = write('b', false, join(folder, 'workflows', 'run'));
  expect(await scan()).toEqual(['a', 'b']);
  expect(await findSubagent(folder, 'b')).toMatchObject({ id: 'b', file });
  write('a', true);
  expect(await scan()).toEqual(['b']);
  rmSync(folder, { recursive: true });
  expect(await scan()).toEqual([]);
});

test('a scan looks at few of the finished ones, also when another has started', async () => {
  const { write, scan } = setUp(500);
  await scan();
  write('new', false);
  vi.mocked(statSync).mockClear();
  expect(await scan()).toEqual(['new']);
  expect(vi.mocked(statSync).mock.calls.length).toBeGreaterThan(0);
  expect(vi.mocked(statSync).mock.calls.length).toBeLessThan(50);
});

test('one that is resumed is live again: a recent one at once, and an old one in its turn', async () => {
  const { write, scan } = setUp(200);
  await scan();
  write('old199', false);
  expect(await scan()).toEqual(['old199']);
  write('old1', false);
  for (let round = 0; round < 10; round++) await scan();
  expect(await scan()).toEqual(['old1', 'old199']);
});

test('one that has long been silent counts only while its parent is busy', async () => {
  const { write, scan } = setUp(0);
  utimesSync(write('slow', false), 1000, 1000);
  expect([await scan('idle'), await scan('working')]).toEqual([[], ['slow']]);
});
