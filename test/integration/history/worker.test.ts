import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSearch } from '../../../extension/history/search';
import { HistoryWorker } from '../../../extension/history/worker/historyWorker';
import { uuid } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';
import { claude, claudeTurns, writeClaude, writeOld } from '../../support/transcripts';
import { collect, scratchHistory } from './scratchHistory';

function scratchWorker(script = join(PROJECT_ROOT, 'dist', 'history-worker.cjs')) {
  const parts = scratchHistory();
  const translations = { 'It holds no JSON records.': 'Translated.' };
  const worker = new HistoryWorker(parts.history, script, { dataFolder: parts.root, translations });
  onTestFinished(() => worker.dispose());
  return { ...parts, worker, local: parts.history, history: worker.history };
}

const idOf = (index: number) => uuid('a').slice(0, -4) + String(index).padStart(4, '0');

test('the thread lists, searches and reads as this one does', async () => {
  const { history, local, claudeHome } = scratchWorker();
  for (let index = 0; index < 1100; index++)
    writeClaude(claudeHome, idOf(index), claudeTurns(1, index), index);
  writeClaude(claudeHome, uuid('b'), claudeTurns(900), 2000);
  expect(await history.list()).toEqual(await local.list());
  const search = (each) =>
    collect(openSearch({ history: each }).find({ text: 'answer 89' }, { onProblem: expect.fail }));
  const hits = await search(history);
  expect(hits).toHaveLength(22);
  expect(hits).toEqual(await search(local));
  const { session } = hits.find((hit) => hit.session.transcript.id === uuid('b'));
  const reading = { detailed: true, backwards: true };
  expect(await collect(history.read(session, reading))).toEqual(await collect(local.read(session, reading)));
});

test("its problems come in the window's language, and its failures as errors", async () => {
  const { history, claudeHome, homes } = scratchWorker();
  writeClaude(claudeHome, uuid('a'), ['\0 rubbish']);
  expect((await history.list()).problems).toEqual([expect.stringContaining('Translated.')]);
  const gone = {
    home: homes[0],
    transcript: { id: 'x', file: join(claudeHome, 'gone'), stamp: '', modifiedAt: 0 },
  };
  await expect(collect(history.read(gone, { detailed: true }))).rejects.toThrow('ENOENT');
});

test('a cancelled search reads no further, and the next one goes on', async () => {
  const { history, claudeHome, cacheFolder } = scratchWorker();
  for (const digit of '123')
    writeClaude(claudeHome, uuid(digit), [claude.user('go'), claude.reply('needle')]);
  const find = (signal?: AbortSignal) =>
    openSearch({ history }).find({ text: 'needle' }, { signal, onProblem: expect.fail });
  const search = new AbortController();
  for await (const hit of find(search.signal)) search.abort(hit);
  expect(readdirSync(join(cacheFolder, 'search'))).toHaveLength(1);
  expect(await collect(find())).toHaveLength(3);
});

test('a thread that dies fails its job, and the next job starts another', async () => {
  const script = join(scratchHistory().root, 'worker.cjs');
  writeOld(script, 'throw new Error("out of luck")');
  const { history } = scratchWorker(script);
  await expect(history.list()).rejects.toThrow('has stopped: out of luck');
  writeOld(script, `require(${JSON.stringify(join(PROJECT_ROOT, 'dist', 'history-worker.cjs'))})`);
  expect(await history.list()).toEqual({ sessions: [], problems: [] });
});
