import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withTerminalTitles } from '../../../extension/sessions/titledHistory';
import { TitleSync } from '../../../extension/sessions/titleSync';
import { Emitter } from '../../../extension/system/events';
import { renameTerminal, terminalTitle } from '../../../extension/workspaces/titles';
import type { AgentTerminal } from '../../../shared/model';
import { agentTerminal, foundSession, uuid, workspace } from '../../support/builders';
import { claude, codex, jsonLines, writeClaude, writeCodex, writeOld } from '../../support/transcripts';
import { scratchHistory } from '../history/scratchHistory';
import { storageWith } from '../workspaces/storage';

const id = uuid('1');
const prompt = claude.user('fix the cart');

/** A window with one closed terminal, whose transcript `write` has made. */
async function windowWith(fields: Partial<AgentTerminal>, write: (homes) => unknown) {
  const homes = scratchHistory();
  write(homes);
  const session = { id, recorded: true };
  const dataFolder = await storageWith(workspace('w', [agentTerminal('t', { session, ...fields })]));
  const { store } = await dataFolder.open();
  const history = withTerminalTitles(homes.history, store);
  const liveSessions = { all: [], onDidChange: new Emitter().event };
  const sync = new TitleSync({
    store,
    history,
    liveSessions,
    userHome: homes.root,
    reportError: expect.unreachable,
  });
  onTestFinished(async () => {
    sync.dispose();
    await store.flush();
  });
  const terminal = () => store.locate('t').terminal as AgentTerminal;
  return {
    ...homes,
    store,
    liveSessions,
    /** On its row, on disk and in History. */
    async titles() {
      await sync.sync();
      await store.flush();
      const saved = [terminal(), dataFolder.onDisk('w').terminals[0]].map(terminalTitle);
      return [...new Set([...saved, ...(await history.list()).sessions.map(({ title }) => title)])];
    },
    nameAtResume: () => sync.nameForLaunch(terminal(), { kind: 'resume', id }),
  };
}

test('a default name from an earlier release is neither shown nor written again', async () => {
  const window = await windowWith({ name: 'shop' }, ({ claudeHome }) =>
    writeClaude(claudeHome, id, [claude.userTitle('shop'), prompt]),
  );
  expect(await window.titles()).toEqual(['fix the cart']);
  expect(await window.nameAtResume()).toBeUndefined();
});

test('a closed terminal is renamed, and then its conversation is renamed elsewhere', async () => {
  const records = [prompt, claude.userTitle('first')];
  const window = await windowWith({ name: 'shop 2' }, ({ claudeHome }) =>
    writeClaude(claudeHome, id, records),
  );
  expect(await window.titles()).toEqual(['first']);

  await window.store.updateTerminal('t', renameTerminal('second'));
  expect(await window.titles()).toEqual(['second']);
  expect(await window.nameAtResume()).toBe('second');

  writeClaude(window.claudeHome, id, [...records, claude.userTitle('third')]);
  expect(await window.nameAtResume()).toBeUndefined();
  expect(await window.titles()).toEqual(['third']);
});

test('a live conversation is followed before it has a transcript', async () => {
  const window = await windowWith({ name: 'shop' }, () => undefined);
  window.liveSessions.all = [foundSession(id, { name: 'shop' })];
  expect(await window.titles()).toEqual(['shop']);
  window.liveSessions.all = [foundSession(id, { name: 'mine' })];
  expect(await window.titles()).toEqual(['mine']);
  window.liveSessions.all = [];
  expect(await window.titles()).toEqual(['mine']);
});

test('a transcript that cannot be read is given no name', async () => {
  const window = await windowWith({ name: 'api', namedBy: 'user' }, ({ claudeHome }) =>
    writeClaude(claudeHome, id, [prompt]),
  );
  expect(await window.nameAtResume()).toBe('api');
  writeClaude(window.claudeHome, id, ['not a record']);
  expect(await window.nameAtResume()).toBeUndefined();
});

const [early, late] = ['2026-03-04T09:59:00.000000001Z', '2026-03-04T10:00:02.000000001Z'];

test.each<[string, string[][], string]>([
  ['a generated title', [['Cart totals', late]], 'api'],
  [
    '/rename after a generated title',
    [
      ['Cart totals', late],
      ['mine', late],
    ],
    'mine',
  ],
  ['/rename before the first prompt', [['mine', early]], 'mine'],
])('a named Codex terminal with %s', async (_, names, title) => {
  const window = await windowWith({ name: 'api', agent: 'codex' }, ({ codexHome }) => {
    writeCodex(codexHome, id, [codex.meta(id), codex.user('fix the cart')]);
    const records = names.map(([thread_name, updated_at]) => ({ id, thread_name, updated_at }));
    writeOld(join(codexHome, 'session_index.jsonl'), jsonLines(records));
  });
  expect(await window.titles()).toEqual([title]);
});

test('History tells a numbered default name in a conversation that no terminal has', async () => {
  const { history, claudeHome } = scratchHistory();
  writeClaude(claudeHome, id, [claude.userTitle('shop 2'), prompt]);
  expect((await history.list()).sessions).toMatchObject([{ title: 'fix the cart' }]);
});
