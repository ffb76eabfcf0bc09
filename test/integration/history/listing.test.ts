import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { History } from '../../../extension/history/port';
import { uuid } from '../../support/builders';
import { claude, codex, writeClaude, writeCodex, writeOld } from '../../support/transcripts';
import { scratchHistory } from './scratchHistory';

const titles = async (history: History) => (await history.list()).sessions.map(({ title }) => title);

test('every folder is listed, newest first, and a copied conversation once', async () => {
  const { history, claudeHome, workHome, codexHome } = scratchHistory();
  writeClaude(claudeHome, uuid('a'), [claude.user('older copy')], 1);
  writeClaude(workHome, uuid('a'), [claude.user('newer copy')], 4);
  writeClaude(claudeHome, uuid('b'), [claude.user('private')], 2);
  writeCodex(codexHome, uuid('c'), [codex.meta(uuid('c')), codex.user('codex')], 3);
  writeClaude(claudeHome, uuid('d'), [{ type: 'mode' }], 5);
  expect(await titles(history)).toEqual(['newer copy', 'codex', 'private']);
  expect((await history.find(uuid('a')))?.home.folder).toBe(workHome);
});

test('a file of no records is named, and hides no other', async () => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, uuid('a'), [claude.user('fine')]);
  const damaged = writeClaude(claudeHome, uuid('b'), ['\0\0\0 rubbish']);
  const problem = `Could not read ${damaged}: It holds no JSON records.`;
  expect(await history.list()).toMatchObject({ sessions: [{ title: 'fine' }], problems: [problem] });
  await expect(history.find(uuid('b'))).rejects.toThrow(problem);
});

test('the cache is private, serves what has not changed, and forgets what is gone', async () => {
  const { history, reopen, claudeHome, cacheFolder } = scratchHistory();
  const file = writeClaude(claudeHome, uuid('a'), [claude.user('first')]);
  await history.list();
  const folder = join(cacheFolder, 'labels');
  const cache = join(folder, readdirSync(folder)[0]);
  expect([folder, cache].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);

  // Of the same size and time, it passes for unchanged.
  writeClaude(claudeHome, uuid('a'), [claude.user('later')]);
  expect(await titles(reopen())).toEqual(['first']);
  writeClaude(claudeHome, uuid('a'), [claude.user('other')], 1);
  expect(await titles(reopen())).toEqual(['other']);
  writeFileSync(cache, '{"format":1,"labels":[{');
  expect(await titles(reopen())).toEqual(['other']);

  rmSync(file);
  expect(await titles(reopen())).toEqual([]);
  expect(readdirSync(folder)).toEqual([]);
});

test('a cache that cannot be written costs no session', async () => {
  const { history, claudeHome, cacheFolder } = scratchHistory();
  writeClaude(claudeHome, uuid('a'), [claude.user('fine')]);
  writeOld(cacheFolder, 'a file in the way');
  expect(await history.list()).toMatchObject({
    sessions: [{ title: 'fine' }],
    problems: [expect.stringContaining('cannot be updated')],
  });
});
