import {
  appendFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSearch } from '../../../extension/history/search';
import { uuid } from '../../support/builders';
import {
  claude,
  claudeTurns,
  codex,
  jsonLines,
  writeClaude,
  writeCodex,
  writeOld,
} from '../../support/transcripts';
import { collect, scratchHistory } from './scratchHistory';

const [a, b, c] = ['a', 'b', 'c'].map(uuid);

test('sessions are ordered by their last message, whatever was written or touched since', async () => {
  const { history, claudeHome, codexHome } = scratchHistory();
  const later = { timestamp: '2026-03-05T00:00:00.000Z' };
  const touched = [
    writeClaude(claudeHome, a, [claude.user('old'), { type: 'queue-operation', ...later }], 1),
    writeCodex(codexHome, b, [
      codex.meta(b),
      codex.user('older'),
      { ...codex.event({ type: 'token_count' }), ...later },
    ]),
  ];
  writeClaude(claudeHome, c, [claude.user('new')], 2);
  for (const file of touched) utimesSync(file, new Date(), new Date());
  expect((await history.list()).sessions.map(({ title }) => title)).toEqual(['new', 'old', 'older']);
});

test('a move is followed however far it lies from the end', async () => {
  const { history, claudeHome } = scratchHistory();
  const moved = claudeTurns(2000).map((record) => ({ ...record, cwd: '/srv/api/src' }));
  const records = [
    claude.user('hi'),
    { type: 'relocated', relocatedCwd: '/srv/api' },
    ...moved,
    claude.userTitle('Mine'),
  ];
  writeOld(join(claudeHome, 'projects', '-srv-api', `${a}.jsonl`), jsonLines(records));
  expect(await history.find(a)).toMatchObject({ cwd: '/srv/api' });
});

test('a call whose result was written first is not under way', async () => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, a, [
    claude.user('go'),
    claude.call('s', 'Slow', {}),
    claude.result('t', 'ok'),
    claude.call('t', 'Quick', {}),
  ]);
  expect((await history.find(a))?.doing).toBe('Slow');
});

test.for(['a listing', 'a look-up'])('%s removes the cached words of a deleted transcript', async (how) => {
  const { history, reopen, claudeHome, cacheFolder } = scratchHistory();
  const file = writeClaude(claudeHome, a, [claude.user('private words'), claude.reply('a needle')]);
  writeClaude(claudeHome, b, [claude.user('other words'), claude.reply('a needle')]);
  const holding = (text: string) =>
    readdirSync(cacheFolder, { recursive: true, encoding: 'utf8' })
      .map((name) => join(cacheFolder, name))
      .filter((path) => statSync(path).isFile() && readFileSync(path, 'utf8').includes(text)).length;
  await collect(openSearch({ history }).find({ text: 'needle' }, { onProblem: expect.fail }));
  await history.find(a);
  expect(holding('private words')).toBe(2);
  rmSync(file);
  await (how === 'a listing' ? reopen().list() : history.find(a));
  expect([holding('private words'), holding('other words')]).toEqual([0, 2]);
});

test('the label of a growing transcript is that of a first reading, whatever is appended or rewritten', async () => {
  const { history, reopen, claudeHome } = scratchHistory();
  const file = writeClaude(claudeHome, a, []);
  const moved = { cwd: '/home/dev/api', gitBranch: 'next', timestamp: '2026-03-05T10:00:00.000Z' };
  const whole = jsonLines([
    ...[
      { type: 'mode' },
      claude.user('first', { cwd: '/home/dev/old' }),
      claude.reply('ok'),
      claude.generatedTitle('Generated'),
      claude.userTitle('Mine'),
    ],
    ...[
      { type: 'relocated', relocatedCwd: moved.cwd },
      claude.user('on', moved),
      claude.generatedTitle('Again'),
    ],
  ]);
  const found = (each) => each.find(a).catch(String);
  for (let at = 0; at < whole.length; at += 37) {
    appendFileSync(file, whole.slice(at, at + 37));
    expect(await found(history), `at ${at}`).toEqual(await found(reopen()));
  }
  expect(await history.find(a)).toMatchObject({
    title: 'Mine',
    autoTitle: 'Again',
    cwd: moved.cwd,
    branch: 'next',
  });
  writeFileSync(file, whole.replace('Mine', 'Another name'));
  expect(await history.find(a)).toMatchObject({ title: 'Another name' });
});
