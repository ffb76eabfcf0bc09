import { appendFileSync, readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSearch } from '../../../extension/history/search';
import { uuid } from '../../support/builders';
import { claude, claudeTurns, codex, jsonLines, writeClaude, writeCodex } from '../../support/transcripts';
import { collect, scratchHistory } from './scratchHistory';

function scratchSearch() {
  const parts = scratchHistory();
  const onProblem = (problem: string) => expect.fail(problem);
  const find = (text: string, signal?: AbortSignal) => openSearch(parts).find(text, { signal, onProblem });
  const matches = async (text: string) => (await collect(find(text))).map(({ snippet }) => snippet.match);
  return { ...parts, find, matches };
}

test.for([
  ['The Cart is empty', 'cart IS', 'Cart is'],
  ['Привет, МИР', 'мир', 'МИР'],
  ['ΟΔΥΣΣΕΥΣ sails', 'οδυσσευς', 'ΟΔΥΣΣΕΥΣ'],
  ['in der Straße', 'STRASSE', 'Straße'],
  ['İİİ before İSTANBUL', 'istanbul', 'İSTANBUL'],
  ['tiếng Việt'.normalize('NFD'), 'VIỆT', 'Việt'],
  ['购物车是空的', '物车', '物车'],
  ['say "a\\b" (.*)', '"a\\b" (.*)', '"a\\b" (.*)'],
  ['over\n  two lines', 'over two', 'over two'],
] as const)('in %j, %j is found, before and after it is cached', async ([said, text, match]) => {
  const { matches, claudeHome } = scratchSearch();
  writeClaude(claudeHome, uuid('a'), [claude.user(said)]);
  for (const round of ['first', 'repeated']) {
    expect(
      (await matches(text)).map((found) => found.normalize()),
      round,
    ).toEqual([match]);
  }
});

test('text that JSON spells with escapes is found', async () => {
  const { matches, claudeHome } = scratchSearch();
  writeClaude(claudeHome, uuid('a'), [JSON.stringify(claude.user('café')).replace('é', '\\u00e9')]);
  expect(await matches('CAFÉ')).toEqual(['café']);
});

test('only what was said is searched, across agents, newest first, and a hit knows its message', async () => {
  const { find, entries, claudeHome, codexHome } = scratchSearch();
  writeClaude(
    claudeHome,
    uuid('a'),
    [...claudeTurns(3), claude.reply('a needle'), claude.user('needle again')],
    1,
  );
  writeCodex(codexHome, uuid('b'), [codex.meta(uuid('b')), codex.user('needle?')], 2);
  writeClaude(claudeHome, uuid('c'), [
    claude.user('hay <system-reminder>needle</system-reminder>'),
    claude.call('t', 'Grep', { pattern: 'needle' }),
    claude.result('t', 'needle'),
  ]);
  expect(await collect(find('needle'))).toMatchObject([
    { session: { home: { agent: 'codex' } }, role: 'user' },
    { role: 'assistant', position: (await entries(uuid('a')))[6].position, snippet: { before: 'a ' } },
  ]);
});

test('a text is found anywhere in a very long message', async () => {
  const { matches, claudeHome } = scratchSearch();
  const words = Array.from({ length: 60_000 }, (_, index) => `w${index}`);
  writeClaude(claudeHome, uuid('a'), [claude.user('go'), claude.reply(words.join(' '))]);
  for (let start = 0; start < words.length; start += 1500) {
    expect(await matches(words.slice(start, start + 60).join(' '))).toHaveLength(1);
  }
});

test('the cache follows its conversation, mends itself, and goes with it', async () => {
  const { matches, claudeHome, cacheFolder } = scratchSearch();
  const file = writeClaude(claudeHome, uuid('a'), claudeTurns(5));
  const cached = () =>
    readdirSync(join(cacheFolder, 'search')).map((name) => join(cacheFolder, 'search', name));
  expect(await matches('needle')).toEqual([]);
  appendFileSync(file, jsonLines([claude.user('needle')]));
  expect(await matches('needle')).toEqual(['needle']);
  expect(cached().map((path) => statSync(path).mode & 0o777)).toEqual([0o600]);
  truncateSync(cached()[0], 30);
  expect(await matches('needle')).toEqual(['needle']);
  rmSync(file);
  expect(await matches('needle')).toEqual([]);
  expect(cached()).toEqual([]);
});

test('hits come one by one, and a cancelled search reads no further', async () => {
  const { find, matches, claudeHome, cacheFolder } = scratchSearch();
  for (const digit of '123') writeClaude(claudeHome, uuid(digit), [claude.user('needle')]);
  const search = new AbortController();
  for await (const hit of find('needle', search.signal)) search.abort(hit);
  expect(readdirSync(join(cacheFolder, 'search'))).toHaveLength(1);
  expect(await matches('needle')).toHaveLength(3);
});

test.for([
  [' \n', 'blank'],
  ['x'.repeat(501), 'at most 500'],
])('a useless text is refused (%#)', async ([text, reason]) => {
  await expect(scratchSearch().matches(text)).rejects.toThrow(reason);
});

test('a search of fewer folders leaves the cache of the others', async () => {
  const { matches, homes, workHome, cacheFolder } = scratchSearch();
  writeClaude(workHome, uuid('a'), [claude.user('needle')]);
  await matches('needle');
  homes.splice(1);
  expect(await matches('needle')).toEqual([]);
  expect(readdirSync(join(cacheFolder, 'search'))).toHaveLength(1);
});
