import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { addTerminal, removeTerminal } from '../../../extension/workspaces/edits';
import { terminalIdsOf } from '../../../extension/workspaces/lookup';
import { moveTerminals } from '../../../extension/workspaces/moves';
import { plainTerminal, workspace } from '../../support/builders';
import { changeTerminal } from '../../support/edits';
import { until } from '../../support/until';
import { rename, storageWith } from './storage';

const named = (name: string) => changeTerminal({ name });

async function setUp(options = {}) {
  const dataFolder = await storageWith(workspace('shop', [plainTerminal('api')]), workspace('blog'));
  const moveToBlog = () =>
    dataFolder.files.updateTogether(['shop', 'blog'], moveTerminals({ terminalIds: ['api'], to: 'blog' }));
  return { ...dataFolder, ...(await dataFolder.open(options)), moveToBlog };
}

it("shows another window's edit without being asked, under its own unsaved one", async () => {
  const { store, files } = await setUp({ watching: true });
  store.updateTerminalSoon('api', named('server'));
  await files.update('shop', rename('Store'));
  await until('the new name', () => store.get('shop')?.name === 'Store');
  expect(store.get('shop')?.terminals).toMatchObject([{ name: 'server' }]);
});

it("adds its edit to another window's, which it has not seen", async () => {
  const { store, files, onDisk } = await setUp();
  store.updateSoon('shop', addTerminal(plainTerminal('ours')));
  await files.update('shop', addTerminal(plainTerminal('theirs')));
  await store.flush();
  expect(terminalIdsOf(onDisk('shop'))).toEqual(['api', 'theirs', 'ours']);
});

describe('what another window has deleted', () => {
  it('stays deleted, and is not offered for recovery', async () => {
    const { store, files, folder } = await setUp();
    store.updateSoon('shop', rename('Store'));
    store.updateTerminalSoon('api', named('server'));
    await files.trash('shop');
    await store.flush();
    await expect(store.update('shop', rename('Again'))).rejects.toThrow('no longer exists');
    await expect(files.recover('shop')).rejects.toThrow('No good version');
    await store.reload();
    expect(store).toMatchObject({ workspaces: [{ id: 'blog' }], problems: [] });
    expect(readdirSync(join(folder, 'trash'))).toEqual([expect.stringMatching(/^shop\./)]);
  });

  it('comes back whole by an Undo', async () => {
    const { store, files } = await setUp();
    const before = store.get('shop');
    const deleted = await files.trash('shop');
    await store.reload();
    await store.manage((files) => files.create(deleted!));
    expect(store.get('shop')).toEqual(before);
  });

  it('is not brought back by an edit to the terminal', async () => {
    const { store, files, onDisk } = await setUp();
    store.updateTerminalSoon('api', named('soon'));
    await files.update('shop', removeTerminal('api'));
    await expect(store.updateTerminal('api', named('now'))).rejects.toThrow('no longer in a workspace');
    await store.flush();
    expect(onDisk('shop').terminals).toEqual([]);
    expect(store.problems).toEqual([]);
  });
});

describe('a terminal that another window has moved', () => {
  it('gets an immediate edit', async () => {
    const { store, moveToBlog, onDisk } = await setUp();
    await moveToBlog();
    await store.updateTerminal('api', named('server'));
    expect(onDisk('shop').terminals).toEqual([]);
    expect(onDisk('blog').terminals).toMatchObject([{ name: 'server' }]);
  });

  it('gets a deferred edit in the one flush that a shutdown makes', async () => {
    const { store, moveToBlog, onDisk } = await setUp();
    store.updateTerminalSoon('api', named('server'));
    await moveToBlog();
    await store.flush();
    expect(onDisk('blog').terminals).toMatchObject([{ name: 'server' }]);
  });

  it('shows and gets its edits in order, from before and after the move', async () => {
    const { store, moveToBlog, onDisk } = await setUp();
    store.updateTerminalSoon('api', changeTerminal({ name: 'before', cwd: '/srv' }));
    await moveToBlog();
    await store.reload();
    store.updateTerminalSoon('api', named('after'));
    const edited = [{ name: 'after', cwd: '/srv' }];
    expect(store.get('blog')?.terminals).toMatchObject(edited);
    await store.flush();
    expect(onDisk('blog').terminals).toMatchObject(edited);
  });

  it('stays in sight when it moves between the reading of two files', async () => {
    const { store, files, ownFiles, moveToBlog } = await setUp();
    vi.spyOn(ownFiles, 'read').mockImplementationOnce(async (id) => {
      const reading = await files.read(id);
      await moveToBlog();
      return reading;
    });
    await store.reload();
    expect(store.locate('api')?.workspace.id).toBe('blog');
  });

  it('becomes two terminals if the move was cut short', async () => {
    const { store, files, onDisk } = await setUp();
    writeFileSync(files.pathOf('blog'), JSON.stringify(workspace('blog', [plainTerminal('api')])));
    await store.reload();
    expect(store.workspaces).toEqual([onDisk('blog'), onDisk('shop')]);
    expect(store.workspaces).toMatchObject(Array(2).fill({ terminals: [{ name: 'api' }] }));
    expect(new Set(store.workspaces.flatMap(terminalIdsOf)).size).toBe(2);
  });
});
