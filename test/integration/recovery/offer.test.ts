import { expect, it, onTestFinished, vi } from 'vitest';
import { NOTHING } from '../../../extension/snapshots/recovery/record';
import { Recovery } from '../../../extension/snapshots/recovery/recovery';
import { agentTerminal, presence, presentTerminal, scratchFolder } from '../../support/builders';

/** A window that crashes by being left out of the `living` of the others. */
async function start(storage: string, id: string, living = []) {
  const own = presence(id);
  const recovery = new Recovery({
    storage,
    windowId: id,
    store: { locate: (each) => ({ terminal: agentTerminal(each) }), get: () => ({}) },
    presence: { publish: vi.fn(), describe: () => own },
    otherWindows: { refresh: vi.fn(), living, all: [] },
    liveSessions: { refresh: vi.fn(), all: [], running: [] },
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
  const storage = scratchFolder();
  const { own, recovery } = await start(storage, 'first');
  Object.assign(own, {
    terminals: ['api', 'dev'].map((id) => presentTerminal(id)),
    activeWorkspaceId: 'blog',
  });
  await recovery.record();
  return storage;
}

it.each([[[]], [['api']], [['api', 'dev']]])('a second crash, with %j back, loses nothing', async (back) => {
  const storage = await afterCrash();
  const second = await start(storage, 'second');
  await second.beginRestore();
  second.own.terminals = back.map((id) => presentTerminal(id));
  if (back.length > 0) second.own.activeWorkspaceId = 'blog';
  await second.recovery.record();
  expect(second.recovery.state).toBeNull();

  const third = await start(storage, 'third');
  expect([third.isOffering, third.lost()]).toEqual([true, ['api', 'dev']]);
  expect(third.recovery.wereActive).toEqual([{ scope: 'shop', id: 'blog' }]);
});

it('another window leaves a restore alone, and offers it when the restoring window dies', async () => {
  const storage = await afterCrash();
  const second = await start(storage, 'second');
  const living = [second.own];
  const other = await start(storage, 'other', living);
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
  const storage = scratchFolder();
  const { own, recovery } = await start(storage, 'first');
  own.terminals = ['api', 'dev'].map((id) => presentTerminal(id));
  await recovery.record();
  own.quitIds = ['api'];
  await recovery.record();
  expect((await start(storage, 'second')).lost()).toEqual(['dev']);
});

it('a restore that fails is offered again, and one that ends is not', async () => {
  const storage = await afterCrash();
  const { recovery, lost } = await start(storage, 'second');
  await expect(recovery.restore(recovery.lost, () => Promise.reject(new Error('No')))).rejects.toThrow('No');
  expect(lost()).toEqual(['api', 'dev']);

  await recovery.restore(recovery.lost, async () => NOTHING);
  expect((await start(storage, 'third')).recovery.state).toBeNull();
});
