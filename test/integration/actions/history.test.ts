import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { withLock } from '../../../extension/system/lock';
import type { AppWindow, ScratchHome } from '../../support/app';
import { FIXTURES, uuid } from '../../support/builders';
import { claude, codex, jsonLines, writeClaude, writeCodex } from '../../support/transcripts';
import { until } from '../../support/until';
import {
  answering,
  escapingFirst,
  eventually,
  expectEscape,
  expectRefusals,
  lastToast,
  openScene,
  openShop,
  runCli,
  sessionRowOf,
  startOutside,
  startTalked,
  writePast,
  writeRecent,
} from './scene';

const read = (file: string) => readFileSync(file, 'utf8');
const notesIn = (home: ScratchHome) => join(home.folder, '.ai-workspace', 'history', 'notes.json');
const copyIn = (home: ScratchHome, id: string) =>
  join(home.folder, '.ai-workspace', 'kept', id, 'transcript.jsonl');
const rowsOf = (window: AppWindow) => window.dashboard.history.lines.flatMap((line) => line.row ?? []);

/** Titles, under the headings that are no days. */
function expectHistory(window: AppWindow, expected: string[], view = {}) {
  window.sidebar.send({ type: 'showHistory', shown: true, view });
  const wordsOf = ({ row, heading }) => row?.title ?? (heading.kind === 'day' ? [] : heading.kind);
  return eventually(() => expect(window.dashboard.history.lines.flatMap(wordsOf)).toEqual(expected));
}

const renamedInClaude = (sessionId: string, customTitle: string) =>
  jsonLines([{ type: 'custom-title', customTitle, sessionId }]);

test('a pin comes first in every window, and has a copy until it is taken off', async () => {
  const { home, window, ui } = await openScene();
  const other = await home.openWindow();
  const { id: session, file } = writePast(home, 'Old');
  utimesSync(file, new Date(), new Date());
  writeRecent(home, 'New');
  await expectHistory(other, ['New', 'Old']);
  await window.run('pinSession', { session });
  expect([read(copyIn(home, session)), ui.statuses.at(-1)]).toEqual([
    read(file),
    expect.stringContaining('A copy is kept'),
  ]);
  await expectHistory(other, ['pinned', 'Old', 'New']);
  expect(other.dashboard.pinned).toEqual([session]);

  await other.run('unpinSession', { session });
  await expectHistory(window, ['New', 'Old']);
  await eventually(() => expect(existsSync(copyIn(home, session))).toBe(false));
});

test('a pin needs no copy of a conversation that does not expire, and tells of one that fails', async () => {
  const { home, window, ui } = await openScene();
  writeCodex(join(home.folder, '.codex'), uuid('c'), [codex.meta(uuid('c')), codex.user('Thread')]);
  await window.run('pinSession', { session: uuid('c') });
  expect([ui.statuses.at(-1), existsSync(copyIn(home, uuid('c')))]).toEqual(['Pinned', false]);

  const { id: session } = writePast(home, 'Old');
  writeFileSync(dirname(dirname(copyIn(home, session))), 'in the way');
  await expect(window.run('pinSession', { session })).rejects.toThrow('pinned, but could not be copied');
});

test('deleting an only copy takes its pin and name along, and Undo brings all back', async () => {
  const { home, window, ui } = await openScene();
  const { id: session, file } = writePast(home, 'Old');
  await window.run('pinSession', { session });
  await window.run('renameTerminal', { session, name: 'Mine' });
  rmSync(file);
  await answering(window, 'deleteKeptConversation', { session }, 'Delete');
  await expectHistory(window, []);
  expect(read(notesIn(home))).not.toContain(session);
  await ui.press('Undo');
  await expectHistory(window, ['pinned', 'Mine']);
});

test('a hidden conversation leaves History alone, and comes back by Undo or Unhide', async () => {
  const { home, window, ui } = await openScene();
  const { id: session } = writePast(home, 'Old');
  await window.run('hideSession', { session });
  await window.run('hideSession', { session });
  expect(ui.toasts.map(({ message }) => message)).toEqual(['"Old" is hidden. Search still finds it.']);
  await expectHistory(window, ['hidden', 'Old'], { withHidden: true });
  await expectHistory(window, []);
  for (const args of [
    ['sessions', '--all'],
    ['search', 'Old'],
  ])
    expect(await runCli(home, ...args, '--json')).toContain(session);
  window.sidebar.send({ type: 'search', text: 'Old' });
  await eventually(() => expect(window.dashboard.search.hits).toMatchObject([{ session: { hidden: true } }]));

  await ui.press('Undo');
  await expectHistory(window, ['Old']);
  await window.run('hideSession', { session });
  await window.run('unhideSession', { session });
  expect(JSON.parse(read(notesIn(home))).conversations).toEqual({});
});

test("a name is the title everywhere, and is in none of the agent's files", async () => {
  const { home, window, ui } = await openShop();
  const { id: session, file } = writePast(home, 'Old');
  appendFileSync(file, renamedInClaude(session, 'In Claude'));
  const before = read(file);
  await expectHistory(window, ['In Claude']);
  await escapingFirst(window, 'renameTerminal', { session }, ' Ledger ');
  await expectHistory(window, ['Ledger']);
  for (const args of [
    ['sessions', '--all'],
    ['show', session],
    ['search', 'ledger'],
  ])
    expect(await runCli(home, ...args)).toContain('Ledger');
  await window.run('openTranscript', { session });
  expect(window.frames.tabs.at(-1).title).toContain('Ledger');
  await expectEscape(window, 'goToSession', {});
  expect(ui.asked.at(-1).items.map(({ label }) => label)).toContain('Ledger');

  await window.run('goToSession', { session });
  const agent = await window.claudeIn(window.workspace('shop').terminals[0].name);
  await eventually(() =>
    expect(window.dashboard.workspaces[0].terminals).toMatchObject([{ title: 'Ledger' }]),
  );
  expect([agent.args.join(' ').includes('Ledger'), read(file)]).toEqual([false, before]);

  agent.write({ type: 'custom-title', customTitle: 'Later', sessionId: session });
  await eventually(() => expect(sessionRowOf(window, session).title).toBe('Later'));
});

test('the last name wins, and an empty one gives the title back', async () => {
  const { home, window } = await openScene();
  const { id: session, file } = writePast(home, 'Old');
  await window.run('renameTerminal', { session, name: 'First' });
  appendFileSync(file, renamedInClaude(session, 'Second'));
  await expectHistory(window, ['Second']);
  await window.run('renameTerminal', { session, name: 'Third' });
  await expectHistory(window, ['Third']);
  await answering(window, 'renameTerminal', { session }, '');
  await expectHistory(window, ['Second']);
  await expectRefusals(
    window,
    ['renameTerminal', { session: 'none', name: 'x' }, 'There is no session none.'],
    ['renameTerminal', { session, name: 'two\nlines' }, 'Expected one line'],
  );
});

test('a session that runs outside is renamed on its live row', async () => {
  const { home, window } = await openScene();
  const { id: session } = writePast(home, 'Old');
  await startOutside(home, window, session);
  await window.run('renameTerminal', { session, name: 'Mine' });
  await eventually(() => expect(sessionRowOf(window, session).title).toBe('Mine'));
});

test('a saved conversation is renamed through its terminal, and keeps the name when that is removed', async () => {
  const { window } = await openScene();
  const { id: session } = await startTalked(window, 'api');
  await answering(window, 'closeWorkspace', {}, 'Close Workspace');
  await expectHistory(window, ['api']);
  await window.run('renameTerminal', { session, name: 'ledger' });
  await expectHistory(window, ['ledger']);
  await window.run('renameTerminal', { terminal: 'ledger', workspace: 'shop', name: 'books' });
  await window.run('removeTerminal', { terminal: 'books', workspace: 'shop' });
  await until('the note', () =>
    read(join(window.places.dataFolder, 'history', 'notes.json')).includes('books'),
  );
  await expectHistory(window, ['books']);
});

test('a subagent is not pinned, hidden or renamed by itself', async () => {
  const { home, window } = await openScene();
  const folder = join(writePast(home, 'Old').file.replace(/\.jsonl$/, ''), 'subagents');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'agent-a1.jsonl'), jsonLines([claude.user('Look', { isSidechain: true })]));
  for (const name of ['pinSession', 'hideSession', 'renameTerminal', 'deleteKeptConversation'])
    await expectRefusals(window, [name, { session: 'a1' }, 'A subagent is part of its conversation.']);
});

test('the stored notes open, keep what a later release adds, and are left alone if it wrote them', async () => {
  const { home, window } = await openScene();
  for (const each of ['a', 'b']) writeClaude(home.claudeFolder, uuid(each), [claude.user(each)]);
  cpSync(join(FIXTURES, 'stored', 'history-v1', 'notes.json'), notesIn(home));
  await expectHistory(window, ['hidden', 'b', 'pinned', 'Ledger'], { withHidden: true });

  const later = { version: 1, tags: [], conversations: { [uuid('a')]: { colour: 'red' } } };
  writeFileSync(notesIn(home), JSON.stringify(later));
  await window.run('hideSession', { session: uuid('a') });
  expect(JSON.parse(read(notesIn(home)))).toEqual({
    ...later,
    conversations: { [uuid('a')]: { colour: 'red', hidden: true } },
  });
  writeFileSync(notesIn(home), JSON.stringify({ ...later, version: 2 }));
  await expectRefusals(window, ['pinSession', { session: uuid('a') }, 'saved by a newer AI Workspace']);
});

test('what expires soon is marked, and one answer to the offer keeps all and ends it in every window', async () => {
  const { home, window } = await openScene();
  const other = await home.openWindow(undefined, (ports) => (ports.settings = window.settings));
  const [{ id, file }, recent] = [writePast(home, 'Old'), writeRecent(home, 'New')];
  utimesSync(file, new Date(), new Date(Date.now() - 27 * 86_400_000));
  const side = join(file.replace(/\.jsonl$/, ''), 'tool-results', 'x.txt');
  mkdirSync(dirname(side), { recursive: true });
  writeFileSync(side, 'x'.repeat(1000));
  for (const each of [window, other]) {
    await expectHistory(each, ['New', 'Old']);
    expect(rowsOf(each).map(({ daysLeft }) => daysLeft)).toEqual([undefined, 3]);
    const offer = { agentLabel: 'Claude', expiring: 1, count: 2, bytes: 2 * statSync(file).size + 1000 };
    await eventually(() => expect(each.dashboard.keepAllOffer).toEqual(offer));
  }

  await window.run('keepAllConversations');
  expect([id, recent].map((each) => existsSync(copyIn(home, each)))).toEqual([true, true]);
  expect(window.settings.keepsAllTranscripts()).toBe(true);
  await eventually(() => {
    expect([window.dashboard.keepAllOffer, other.dashboard.keepAllOffer]).toEqual([null, null]);
    expect(rowsOf(window).map(({ daysLeft }) => daysLeft)).toEqual([undefined, undefined]);
  });

  const outside = await startOutside(home, window, recent);
  outside.write(claude.user('One more thing'), claude.reply('Done.'));
  await until('the new turn', () => read(copyIn(home, recent)).includes('One more thing'));
});

test('an offer that is turned down does not come again, and copies nothing', async () => {
  const { home, window } = await openScene();
  const { id } = writePast(home, 'Old');
  await expectHistory(window, ['Old']);
  await until('the offer', () => window.dashboard.keepAllOffer);
  await window.run('dismissKeepAll');
  await eventually(() => expect(window.dashboard.keepAllOffer).toBeNull());
  expect(JSON.parse(read(notesIn(home))).keepAllAnswered).toBe(true);
  expect([window.settings.keepsAllTranscripts(), existsSync(copyIn(home, id))]).toEqual([false, false]);
});

test('the conversations of a file are asked for by its path, the tab in front or a dialog, never by a page', async () => {
  const { home, window, ui } = await openScene();
  const [given, picked, active] = ['a.ts', 'b.ts', 'c.ts'].map((name) => join(home.shop, name));
  await window.run('searchSessionsByFile', { file: 'a.ts' });
  await escapingFirst(window, 'searchSessionsByFile', {}, picked);
  window.editor.activeFile = () => active;
  await window.run('searchSessionsByFile');
  window.sidebar.send({ type: 'command', command: 'searchSessionsByFile', target: { file: given } });
  await eventually(() => expect(lastToast(window)).toContain('That could not be done.'));
  expect(ui.opened).toEqual(
    [given, picked, active].map((edited) => ({ sidebar: true, part: 'search', edited })),
  );
});

test("a removed terminal's name does not replace that of another which holds the conversation", async () => {
  const { home, window } = await openShop();
  const [{ id: session }, { id: last }] = [writePast(home, 'Old'), writePast(home, 'Other')];
  await window.run('createWorkspace', { name: 'blog' });
  const hold = async (id: string, workspace: string, name: string) => {
    await window.run('addSessionToWorkspace', { session: id, workspace });
    const terminal = window.workspace(workspace).terminals.at(-1).id;
    await window.run('renameTerminal', { terminal, workspace, name });
  };
  await hold(session, 'shop', 'first');
  await hold(session, 'blog', 'second');
  await hold(last, 'shop', 'last');
  for (const terminal of ['first', 'last'])
    await window.run('removeTerminal', { terminal, workspace: 'shop' });
  await until('the note', () => read(notesIn(home)).includes('last'));
  expect(await runCli(home, 'show', session)).toContain('second');
});

test('pinning the last conversation that expires ends the offer, and the warning on its hit', async () => {
  const { home, window } = await openScene();
  const { id: session, file } = writePast(home, 'Old');
  utimesSync(file, new Date(), new Date(Date.now() - 27 * 86_400_000));
  const lock = join(home.folder, '.ai-workspace', 'locks', 'kept');
  await expectHistory(window, ['Old']);
  window.sidebar.send({ type: 'search', text: 'Old' });
  const warned = () => [
    window.dashboard.keepAllOffer?.expiring,
    window.dashboard.search.hits[0].session.daysLeft,
  ];
  await eventually(() => expect(warned()).toEqual([1, 3]));
  // The copy is made only after the page has heard of the pin.
  let pinning;
  await withLock(lock, async () => {
    pinning = window.run('pinSession', { session });
    await expectHistory(window, ['pinned', 'Old']);
  });
  await pinning;
  await eventually(() => expect(warned()).toEqual([undefined, undefined]));
});

test('a copy that lacks the last turns does not silence the warning', async () => {
  const { home, window } = await openScene();
  const { id, file } = writePast(home, 'Old');
  // Of a config folder that has since been moved, so nothing brings it up to date.
  mkdirSync(dirname(copyIn(home, id)), { recursive: true });
  writeFileSync(join(dirname(copyIn(home, id)), 'home'), join(home.folder, 'gone'));
  cpSync(file, copyIn(home, id));
  appendFileSync(file, jsonLines([claude.user('More')]));
  utimesSync(file, new Date(), new Date(Date.now() - 27 * 86_400_000));
  await expectHistory(window, ['Old']);
  expect(rowsOf(window)).toMatchObject([{ daysLeft: 3 }]);
});
