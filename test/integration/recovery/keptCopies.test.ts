import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { shareSettings } from '../../../extension/agents/sharedSettings';
import { openHistory } from '../../../extension/history/history';
import { TranscriptBackup } from '../../../extension/history/kept/backup';

import { KeptCopies } from '../../../extension/history/kept/keptCopies';
import { KeptHistory } from '../../../extension/history/kept/keptHistory';
import { allTerminals } from '../../../extension/workspaces/lookup';
import { agentTerminal, FIXTURES, scratchFolder, uuid, workspace } from '../../support/builders';
import { fakeSettings } from '../../support/fakes/ports';
import { FakeUi } from '../../support/fakes/ui';
import { Machine } from '../../support/machine/machine';
import { Tmux } from '../../support/machine/tmux';
import { claude, jsonLines, writeClaude } from '../../support/transcripts';
import { until } from '../../support/until';

const id = uuid('a');
const said = (turn: number, text = `turn ${turn}`) =>
  claude.user(text, {
    uuid: `u${turn}`,
    parentUuid: turn === 0 ? null : `u${turn - 1}`,
    timestamp: new Date(turn * 1000).toISOString(),
  });
const mode = (permissionMode: string) => ({ type: 'permission-mode', permissionMode });
const read = (file: string) => readFileSync(file, 'utf8');

function scene(records: readonly unknown[] = [said(0), said(1)]) {
  const userHome = scratchFolder();
  const [folder, dataFolder] = [join(userHome, '.claude'), join(userHome, 'editor')];
  const file = writeClaude(folder, id, records);
  const age = (days: number) => utimesSync(file, new Date(), new Date(Date.now() - days * 86_400_000));
  age(0);
  const store = {
    problems: [],
    locate: (id) => allTerminals(store.workspaces).find(({ terminal }) => terminal.id === id),
    workspaces: [workspace('shop', [agentTerminal('api', { session: { id, recorded: true } })])],
  };
  const [keepsTranscripts, ui] = [vi.fn(() => true), new FakeUi()];
  const keepsAllTranscripts = vi.fn(() => false);
  const notes = { all: new Map(), problem: undefined };
  const homes = [{ agent: 'claude', folder }];
  const originals = openHistory({ homes: () => homes, dataFolder: userHome });
  const copies = new KeptCopies(dataFolder);
  const kept = new KeptHistory(originals, copies, userHome);
  const backup = new TranscriptBackup({
    ...{ copies, dataFolder, editorId: 'code', userHome, store, notes, ui, history: kept.history },
    settings: { keepsTranscripts, keepsAllTranscripts },
    reportError: (error) => expect.fail(String(error)),
  });
  const review = async () => (await backup.review(), backup.state);
  const listed = async () => {
    const texts = [];
    for (const session of (await kept.history.list()).sessions)
      for await (const entry of kept.history.read(session, {})) texts.push(entry.text);
    return texts;
  };

  return {
    ...{ userHome, folder, dataFolder, file, age, store, keepsTranscripts, ui },
    ...{ kept, copies, review, listed, notes, keepsAllTranscripts, originals, homes, backup },
  };
}

it.each([
  ['with all of it copied', false],
  ['though a turn went before it was copied', true],
])(
  'the real Claude gets every turn of a transcript that was deleted while it ran, %s',
  { timeout: 120_000 },
  async (_, hasGap) => {
    const machine = await Machine.create();
    onTestFinished(() => machine.dispose());
    const [shop, folder] = [await machine.addProject('shop'), join(machine.home, '.claude')];
    const [tmux, copies] = [await Tmux.start(machine), new KeptCopies(scratchFolder())];
    const id = 'aaaaaaaa-aaaa-4aaa-aaaa-aaaaaaaaaaaa';
    const written = (prompt: string) =>
      until(`the reply to ${prompt}`, async () => {
        const file = (await machine.run('find', [folder, '-name', `${id}.jsonl`])).trimEnd();
        return read(file).includes(`echo: ${prompt}`) && file;
      });
    const talk = (prompt: string) => tmux.submitPrompt('one', prompt).then(() => written(prompt));
    await tmux.open('one', shop, ['claude', '--session-id', id, 'first']);
    const file = await written('first');
    await copies.keep(id, file, folder);
    if (hasGap) {
      // Claude itself bridges a gap of a few seconds.
      writeFileSync(
        copies.fileOf(id),
        read(copies.fileOf(id)).replace(/"timestamp":"\d{4}/g, '"timestamp":"2020'),
      );
      await talk('never copied');
    }
    rmSync(file);
    await talk('second');
    await copies.keep(id, file, folder);
    await talk('third');
    await tmux.submitPrompt('one', '/exit');
    await until('Claude to end', async () => (await tmux.run('list-sessions')) === '');
    expect(read(file)).not.toContain('echo: first');

    await copies.putBack(id, folder);
    await machine.run('claude', ['--resume', id, '--print', 'fourth'], shop);
    expect(await machine.models.claude.historyOf('fourth')).toEqual(['first', 'second', 'third', 'fourth']);
  },
);

const [plan, usual] = [mode('plan'), mode('default')];
const long = said(2, 'x'.repeat(20_000));
const huge = { type: 'attachment', text: 'x'.repeat(33 * 1024 * 1024) };
it.each([
  ['grows', [[usual], [usual, said(0)], [usual, said(0), plan]], [usual, said(0), plan]],
  [
    'starts again and outgrows the copy',
    [[said(0), said(1)], [long], [long, said(3)]],
    [said(0), said(1), long, said(3)],
  ],
  ['starts again twice', [[said(0)], [said(1)], [said(2)]], [said(0), said(1), said(2)]],
  [
    'starts again with a mode that it had before',
    [[usual, said(0), plan], [usual], [usual, said(1)]],
    [usual, said(0), plan, usual, said(1)],
  ],
  [
    'starts again with a line too long to parse',
    [[said(0)], [said(1), huge, said(2)]],
    [said(0), said(1), huge, said(2)],
  ],
  [
    'is cut short',
    [
      [said(0), usual, said(1), plan],
      [said(0), usual],
    ],
    [said(0), usual, said(1), plan],
  ],
  [
    'is cut short and goes on',
    [
      [said(0), usual, said(1)],
      [said(0), usual, long],
    ],
    [said(0), usual, said(1), long],
  ],
  [
    'gets its start back',
    [
      [said(1), said(2)],
      [said(0), said(1)],
    ],
    [said(0), said(1), said(2)],
  ],
])('a copy has each record once when its transcript %s', async (_, states, expected) => {
  const { file, folder, copies } = scene();
  for (const records of states) {
    writeFileSync(file, jsonLines(records));
    for (let again = 0; again < 2; again++) await copies.keep(id, file, folder);
  }
  const short = (text: string) => text.replace(/x+/g, ({ length }) => `x*${length}`);
  expect(short(read(copies.fileOf(id)))).toBe(short(jsonLines(expected)));
});

it('puts a copy back before what Claude wrote as it ended, and never over a whole transcript', async () => {
  const { file, folder, copies, review } = scene();
  await review();
  writeFileSync(file, jsonLines([plan]));
  await copies.putBack(id, folder);
  appendFileSync(file, jsonLines([said(2)]));
  await copies.putBack(id, folder);
  await review();
  const whole = jsonLines([said(0), said(1), plan, said(2)]);
  expect([read(file), read(copies.fileOf(id))]).toEqual([whole, whole]);
});

it('warns of a conversation that will expire, unless it is kept', async () => {
  const { folder, file, age, keepsTranscripts, ui, review } = scene();
  keepsTranscripts.mockReturnValue(false);
  age(27);
  await review();
  expect((await review()).expiries[id]).toEqual({ daysLeft: 3, gone: false, kept: false });
  expect(ui.toasts).toMatchObject([{ message: expect.stringMatching(/of "api".*Days left: 3\./) }]);
  writeFileSync(join(folder, 'settings.json'), '\ufeff{"cleanupPeriodDays":90}');
  keepsTranscripts.mockReturnValue(true);
  expect(await review()).toEqual({ expiries: {}, kept: { count: 1, bytes: read(file).length } });
  rmSync(file);
  expect((await review()).expiries[id]).toMatchObject({ gone: true, kept: true });
});

it.each([
  ['is whole', 0, () => undefined],
  ['is gone', 1, ({ file }) => rmSync(file)],
  ['has lost its start', 1, ({ file }) => writeFileSync(file, jsonLines([long]))],
  ['has lost its end', 1, ({ file }) => writeFileSync(file, jsonLines([said(0)]))],
  ['is about to expire', 1, ({ age }) => age(29)],
  ['was put back from it', 1, ({ file, kept, folder }) => (rmSync(file), kept.putBack(id, folder))],
  ['may be held by an unreadable workspace', 1, ({ store }) => (store.problems = ['unreadable'])],
])('when no terminal holds a transcript that %s, %i copies stay', async (_, count, change) => {
  const parts = scene();
  await parts.review();
  parts.store.workspaces = [];
  await change(parts);
  await parts.review();
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 600_000);
  onTestFinished(() => later.mockRestore());
  expect((await parts.review()).kept.count).toBe(count);
});

it('turning copies off removes a spare one, and no only one', async () => {
  const [spare, only] = [scene(), scene()];
  for (const each of [spare, only]) await each.review();
  rmSync(only.file);
  for (const each of [spare, only]) each.keepsTranscripts.mockReturnValue(false);
  expect([(await spare.review()).kept.count, (await only.review()).kept.count]).toEqual([0, 1]);
});

it('turning copies off removes one that was put back', async () => {
  const { file, folder, kept, keepsTranscripts, review } = scene();
  await review();
  rmSync(file);
  await kept.putBack(id, folder);
  keepsTranscripts.mockReturnValue(false);
  expect((await review()).kept.count).toBe(0);
});

it('History has every turn once, whatever is left of the transcript, until the copy is deleted', async () => {
  const { file, kept, review, listed } = scene();
  await review();
  expect(await kept.history.find(id)).not.toHaveProperty('kept');
  writeFileSync(file, jsonLines([said(2)]));
  expect(await listed()).toEqual(['turn 0', 'turn 1', 'turn 2']);
  rmSync(file);
  expect(await kept.history.find(id)).toMatchObject({ kept: true, title: 'turn 0' });

  const undo = await kept.delete(id);
  expect([await listed(), await kept.history.find(id)]).toEqual([[], undefined]);
  await undo();
  expect(await listed()).toEqual(['turn 0', 'turn 1', 'turn 2']);
});

it('of two copies that are merged, the start comes from whichever has it', async () => {
  const { userHome, folder, file, copies, kept } = scene();
  const other = new KeptCopies(join(userHome, 'other'));
  await other.keep(id, file, folder);
  writeFileSync(file, jsonLines([long]));
  await copies.keep(id, file, folder);
  await copies.merge(id, other.fileOf(id));
  await kept.putBack(id, folder);
  expect(read(file)).toBe(jsonLines([said(0), said(1), long]));
});

it("a copy of the first format is listed, in its terminal's config folder", async () => {
  const { userHome, dataFolder, file, store, kept, review, listed } = scene();
  rmSync(file);
  cpSync(join(FIXTURES, 'stored', 'v1-storage', 'kept'), join(dataFolder, 'kept'), { recursive: true });
  expect(await listed()).toEqual(['Fix the cart']);
  const home = join(userHome, 'work');
  store.workspaces = [workspace('shop', [agentTerminal('api', { home })])];
  await review();
  expect((await kept.history.find(id)).home.folder).toBe(home);
  expect(existsSync(home)).toBe(false);
});

it.each([
  ['code', 0],
  ['cursor', 1],
])('with the setting off here and once on in %s, %d copy stays', async (editorId, count) => {
  const { dataFolder, keepsTranscripts, review } = scene();
  await shareSettings(fakeSettings(), dataFolder, editorId);
  await review();
  keepsTranscripts.mockReturnValue(false);
  expect((await review()).kept.count).toBe(count);
});

/** A conversation with a subagent and the output of a tool beside it. */
function sceneWithSideFiles() {
  const parts = scene();
  const side = parts.file.replace(/\.jsonl$/, '');
  const [subagent, output] = [join(side, 'subagents', 'agent-a1.jsonl'), join(side, 'tool-results', 'x.txt')];
  for (const file of [subagent, output]) mkdirSync(dirname(file), { recursive: true });
  writeFileSync(subagent, jsonLines([said(7)]));
  writeFileSync(output, 'output');
  const cleanUp = () => [parts.file, side].forEach((path) => rmSync(path, { recursive: true }));
  return { ...parts, side, subagent, output, cleanUp };
}

it('keeps side files as they grow, reads a subagent from them, and puts them back', async () => {
  const { file, folder, side, subagent, output, kept, review, cleanUp } = sceneWithSideFiles();
  symlinkSync(file, join(side, 'link'));
  await review();
  appendFileSync(subagent, jsonLines([said(8)]));
  appendFileSync(file, jsonLines([said(2)]));
  const bytes = [file, subagent, output].reduce((sum, each) => sum + statSync(each).size, 0);
  expect((await review()).kept).toEqual({ count: 1, bytes });

  cleanUp();
  expect(await kept.history.find('a1')).toMatchObject({ kept: true, parentId: id, isSubagent: true });
  await kept.putBack(id, folder);
  expect([read(subagent), read(output)]).toEqual([jsonLines([said(7), said(8)]), 'output']);
  expect(existsSync(join(side, 'link'))).toBe(false);
});

it("a subagent's copy loses no turn when its transcript starts again", async () => {
  const { file, folder, subagent, kept, review, cleanUp } = sceneWithSideFiles();
  await review();
  writeFileSync(subagent, jsonLines([said(8, 'later and longer')]));
  appendFileSync(file, jsonLines([said(2)]));
  await review();
  cleanUp();
  await kept.putBack(id, folder);
  expect(read(subagent)).toBe(jsonLines([said(7), said(8, 'later and longer')]));
});

it('gives a living conversation the output that was cleaned up, and overwrites nothing', async () => {
  const { folder, subagent, output, kept, review } = sceneWithSideFiles();
  await review();
  rmSync(output);
  appendFileSync(subagent, jsonLines([said(8)]));
  await kept.putBack(id, folder);
  expect([read(subagent), read(output)]).toEqual([jsonLines([said(7), said(8)]), 'output']);
});

it.each([
  ['has everything', 0, () => undefined],
  ['has lost only old output', 1, ({ output }) => rmSync(output)],
  ['has lost a subagent', 1, ({ subagent }) => rmSync(subagent)],
  ['has lost everything', 1, ({ cleanUp }) => cleanUp()],
  ['has everything, but the pins cannot be read', 1, ({ notes }) => (notes.problem = 'unreadable')],
])('after an unpin, when Claude %s, %i copies stay', async (_, count, change) => {
  const parts = sceneWithSideFiles();
  parts.store.workspaces = [];
  parts.keepsTranscripts.mockReturnValue(false);
  parts.notes.all.set(id, { pinned: { agent: 'claude', folder: parts.folder } });
  expect((await parts.review()).kept.count).toBe(1);
  change(parts);
  parts.notes.all.clear();
  expect((await parts.review()).kept.count).toBe(count);
});

it('keeps all, leaves them to an editor that still does, and else keeps only the only copies', async () => {
  const { folder, dataFolder, store, keepsAllTranscripts, review, listed } = scene();
  store.workspaces = [];
  const other = writeClaude(folder, uuid('b'), [said(5)]);
  keepsAllTranscripts.mockReturnValue(true);
  expect((await review()).kept.count).toBe(2);
  rmSync(other);
  keepsAllTranscripts.mockReturnValue(false);
  await shareSettings({ ...fakeSettings(), keepsAllTranscripts: () => true }, dataFolder, 'cursor');
  expect((await review()).kept.count).toBe(2);
  await shareSettings(fakeSettings(), dataFolder, 'cursor');
  expect((await review()).kept.count).toBe(1);
  expect((await listed()).sort()).toEqual(['turn 0', 'turn 1', 'turn 5']);
});

it('a new process lists the copies without reading one', async () => {
  const { folder, userHome, dataFolder, originals, keepsAllTranscripts, review, listed } = scene();
  const other = writeClaude(folder, uuid('b'), [said(5)]);
  keepsAllTranscripts.mockReturnValue(true);
  await review();
  rmSync(other);
  await listed();
  const copies = new KeptCopies(dataFolder);
  // What they hold now would show if they were read. Their sizes and times stay.
  for (const file of [id, uuid('b')].map((each) => copies.fileOf(each))) {
    const { atime, mtime } = statSync(file);
    writeFileSync(file, read(file).replaceAll('turn', 'torn').replaceAll('"u0"', '"x0"'));
    utimesSync(file, atime, mtime);
  }
  const { sessions } = await new KeptHistory(originals, copies, userHome).history.list();
  expect(sessions.map((each) => [each.title, 'kept' in each]).sort()).toEqual([
    ['turn 0', false],
    ['turn 5', true],
  ]);
});

function anHourLater() {
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_700_000);
  onTestFinished(() => later.mockRestore());
}

it('copies what a subagent writes after the last turn of its conversation', async () => {
  const { folder, subagent, kept, review, cleanUp } = sceneWithSideFiles();
  await review();
  appendFileSync(subagent, jsonLines([said(8)]));
  anHourLater();
  await review();
  cleanUp();
  await kept.putBack(id, folder);
  expect(read(subagent)).toBe(jsonLines([said(7), said(8)]));
});

it('keeping all copies the new subagents of a conversation that has lost its start', async () => {
  const { file, folder, side, store, kept, keepsAllTranscripts, review, cleanUp } = sceneWithSideFiles();
  store.workspaces = [];
  keepsAllTranscripts.mockReturnValue(true);
  await review();
  const later = join(side, 'subagents', 'agent-a2.jsonl');
  writeFileSync(file, jsonLines([said(2)]));
  writeFileSync(later, jsonLines([said(9)]));
  anHourLater();
  await review();
  cleanUp();
  await kept.putBack(id, folder);
  expect(read(later)).toBe(jsonLines([said(9)]));
});

it.each([
  ['another editor keeps what workspaces hold', true, fakeSettings()],
  ['another editor keeps all', false, { ...fakeSettings(), keepsAllTranscripts: () => true }],
  ['the pins cannot be read', false, undefined],
])('a copy that stays only because %s is kept up to date', async (_, isHeld, theirs) => {
  const { file, dataFolder, store, notes, copies, keepsTranscripts, review } = scene();
  await review();
  keepsTranscripts.mockReturnValue(false);
  if (!isHeld) store.workspaces = [];
  if (theirs) await shareSettings(theirs, dataFolder, 'cursor');
  else notes.problem = 'unreadable';
  appendFileSync(file, jsonLines([said(2)]));
  if (!isHeld) anHourLater();
  await review();
  expect(read(copies.fileOf(id))).toBe(read(file));
});

it('a transcript that was moved unchanged is put back where it was last', async () => {
  const { file, folder, kept, review } = scene();
  await review();
  const moved = join(folder, 'projects', '-home-dev-store', `${id}.jsonl`);
  renameSync(dirname(file), dirname(moved));
  await review();
  rmSync(moved);
  await kept.putBack(id, folder);
  expect([existsSync(file), existsSync(moved)]).toEqual([false, true]);
});

it.each([
  ['is seen to run there', (backup, home) => backup.notice([{ id, home }])],
  ['ran there unseen', anHourLater],
])('a pin follows a conversation to another account, when it %s', async (_, learn) => {
  const { userHome, folder, homes, store, notes, copies, backup, review } = scene();
  store.workspaces = [];
  notes.all.set(id, { pinned: { agent: 'claude', folder } });
  await review();
  const work = { agent: 'claude', folder: join(userHome, 'work') };
  homes.push(work);
  const moved = writeClaude(work.folder, id, [said(0), said(1), said(2)]);
  utimesSync(moved, new Date(), new Date(Date.now() + 1000));
  learn(backup, work);
  await review();
  await review();
  expect([read(copies.fileOf(id)), copies.homeFolderOf(id)]).toEqual([read(moved), work.folder]);
});

it('a deleted copy comes back whatever was noted of it, or tried, meanwhile', async () => {
  const root = scratchFolder();
  const [copies, file] = [new KeptCopies(root), writeClaude(root, id, [said(0)])];
  await copies.keep(id, file, root);
  const undo = await copies.trash(id);
  await copies.noteHomeFolder(id, root);
  expect(await copies.ids()).toEqual([]);
  await expect(copies.keep(id, root, root)).rejects.toThrow('EISDIR');
  await undo();
  expect(read(copies.fileOf(id))).toBe(read(file));
});
