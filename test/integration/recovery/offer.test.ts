import { expect, it, onTestFinished, vi } from 'vitest';
import { NOTHING } from '../../../extension/snapshots/recovery/record';
import { Recovery } from '../../../extension/snapshots/recovery/recovery';
import { agentTerminal, presence, presentTerminal, scratchFolder } from '../../support/builders';

/** By data folder, the presence of every window that has run there, newest first. */
const records = new Map();

/** A window that crashes by being left out of the `living` of the others. */
async function start(dataFolder: string, id: string, living = [], editorId = 'code') {
  const own = presence(id, { editorId, updatedAt: Date.now() });
  records.set(dataFolder, [own, ...(records.get(dataFolder) ?? [])]);
  const recovery = new Recovery({
    ...{ dataFolder, editorId, windowId: id },
    store: { locate: (each) => ({ terminal: agentTerminal(each) }), get: () => ({}) },
    presence: {
      publish: vi.fn(),
      describe: () => own,
      noteUnsavedSessions: (sessions) => (own.unsavedSessions = sessions),
    },
    otherWindows: {
      refresh: vi.fn(),
      living,
      get all() {
        const others = records.get(dataFolder).filter((each) => each !== own);
        return others.map((each) => ({ presence: each, alive: living.includes(each) }));
      },
    },
    liveSessions: { refresh: vi.fn(), all: [], running: [] },
    heldAgents: { accountedFor: async () => [], heldElsewhere: async () => [] },
    snapshotStore: { keepAsBeforeCrash: vi.fn() },
    reportError: (error) => expect.unreachable(String(error)),
  });
  onTestFinished(() => recovery.dispose());
  const isOffering = await recovery.started;
  const lost = () => recovery.lost.terminals.map((each) => each.id).sort();
  /** Resolves once the restore has begun, and never ends it. */
  const beginRestore = () =>
    new Promise((begun) => void recovery.restore(recovery.lost, () => new Promise(() => begun(true))));
  return { own, recovery, isOffering, lost, beginRestore };
}

async function afterCrash(): Promise<string> {
  const dataFolder = scratchFolder();
  const { own, recovery } = await start(dataFolder, 'first');
  Object.assign(own, {
    terminals: ['api', 'dev'].map((id) => presentTerminal(id)),
    activeWorkspaceId: 'blog',
  });
  await recovery.record();
  return dataFolder;
}

it.each([[[]], [['api']], [['api', 'dev']]])('a second crash, with %j back, loses nothing', async (back) => {
  const dataFolder = await afterCrash();
  const second = await start(dataFolder, 'second');
  await second.beginRestore();
  second.own.terminals = back.map((id) => presentTerminal(id));
  if (back.length > 0) second.own.activeWorkspaceId = 'blog';
  await second.recovery.record();
  expect(second.recovery.state).toBeNull();

  const third = await start(dataFolder, 'third');
  expect([third.isOffering, third.lost()]).toEqual([true, ['api', 'dev']]);
  expect(third.recovery.wereActive).toEqual([{ scope: 'shop', id: 'blog' }]);
});

it('another window leaves a restore alone, and offers it when the restoring window dies', async () => {
  const dataFolder = await afterCrash();
  const second = await start(dataFolder, 'second');
  await second.recovery.record();
  const living = [second.own];
  const other = await start(dataFolder, 'other', living);
  const wanted = other.recovery.lost;
  await second.beginRestore();
  const reopen = vi.fn();
  await other.recovery.restore(wanted, reopen);
  await other.recovery.record();
  expect([reopen.mock.calls, other.lost()]).toEqual([[], []]);

  living.pop();
  await other.recovery.record();
  expect(other.lost()).toEqual(['api', 'dev']);
});

it('an agent that the user has quit is not offered, though its shell was open', async () => {
  const dataFolder = scratchFolder();
  const { own, recovery } = await start(dataFolder, 'first');
  own.terminals = ['api', 'dev'].map((id) => presentTerminal(id));
  await recovery.record();
  own.quitIds = ['api'];
  await recovery.record();
  expect((await start(dataFolder, 'second')).lost()).toEqual(['dev']);
});

it('a restore that fails is offered again, and one that ends is not', async () => {
  const dataFolder = await afterCrash();
  const { recovery, lost } = await start(dataFolder, 'second');
  await expect(recovery.restore(recovery.lost, () => Promise.reject(new Error('No')))).rejects.toThrow('No');
  expect(lost()).toEqual(['api', 'dev']);

  await recovery.restore(recovery.lost, async () => NOTHING);
  expect((await start(dataFolder, 'third')).recovery.state).toBeNull();
});

it("an editor offers its own windows' terminals, whatever another editor does meanwhile", async () => {
  const dataFolder = await afterCrash();
  const other = await start(dataFolder, 'other', [], 'cursor');
  await other.recovery.record();
  expect([other.lost(), (await start(dataFolder, 'second', [other.own])).lost()]).toEqual([
    [],
    ['api', 'dev'],
  ]);
});

it.each([
  [14_000, ['api']],
  [16_000, []],
])('of a window that the last one outlived by %d ms, %j is offered', async (ms, lost) => {
  const dataFolder = scratchFolder();
  const closed = await start(dataFolder, 'closed');
  closed.own.terminals = [presentTerminal('api')];
  await closed.recovery.record();
  const living = [closed.own];
  const last = await start(dataFolder, 'last', living);
  living.pop();
  await last.recovery.record();
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + ms);
  await last.recovery.record().finally(() => later.mockRestore());

  expect((await start(dataFolder, 'next')).lost()).toEqual(lost);
});

it('of two windows that start together, one tells of the loss', async () => {
  const dataFolder = await afterCrash();
  const both = await Promise.all(['left', 'right'].map((id) => start(dataFolder, id)));
  expect(both.map(({ isOffering }) => isOffering).sort()).toEqual([false, true]);
});
