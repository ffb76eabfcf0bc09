import { mkdirSync, readdirSync, rmdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addTerminal, type Edit, markActive } from '../../../extension/workspaces/edits';
import { PrivateValues } from '../../../extension/workspaces/privateValues';
import { MAX_NAME_LENGTH, MAX_TERMINALS } from '../../../shared/model';
import { agentTerminal, plainTerminal, workspace } from '../../support/builders';
import { changeTerminal } from '../../support/edits';
import { rename, storageWith } from './storage';

const shop = workspace('shop', [plainTerminal('api')]);

describe('a deferred edit', () => {
  it('shows at once, and is saved with its neighbours 500 ms after the first', async () => {
    const { open, onDisk } = await storageWith(shop);
    const { store, ownFiles } = await open();
    const update = vi.spyOn(ownFiles, 'update');
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());

    store.updateSoon('shop', rename('Store'));
    await vi.advanceTimersByTimeAsync(499);
    store.updateTerminalSoon('api', changeTerminal({ name: 'server' }));
    const edited = { name: 'Store', terminals: [{ name: 'server' }] };
    expect(store.get('shop')).toMatchObject(edited);
    expect(update).not.toHaveBeenCalled();

    await vi.advanceTimersByTimeAsync(1);
    vi.useRealTimers();
    // A reading takes its turn after the save, which goes on for a moment once the file has changed.
    await store.reload();
    expect(onDisk('shop')).toMatchObject(edited);
    await store.flush();
    expect(update).toHaveBeenCalledTimes(1);
  });

  it('is saved once, ahead of a later edit that cannot wait', async () => {
    const { open, onDisk } = await storageWith(shop);
    const { store } = await open();
    store.updateSoon('shop', addTerminal(plainTerminal('web')));
    await Promise.all([store.update('shop', addTerminal(plainTerminal('db'))), store.flush()]);
    expect(onDisk('shop').terminals.map(({ id }) => id)).toEqual(['api', 'web', 'db']);
    expect(store.get('shop')).toEqual(onDisk('shop'));
  });

  it('is kept while saving fails, and holds back no other workspace', async () => {
    const { open, onDisk, files, folder } = await storageWith(shop, workspace('blog'));
    const { store } = await open();
    const [file, away] = [files.pathOf('shop'), join(folder, 'away')];
    renameSync(file, away);
    mkdirSync(file);
    store.updateTerminalSoon('api', changeTerminal({ name: 'server' }));
    store.updateSoon('blog', rename('Diary'));
    await store.flush();
    expect(store.problems).toContainEqual({ kind: 'unsaved', reason: expect.stringContaining(file) });
    expect(onDisk('blog').name).toBe('Diary');

    rmdirSync(file);
    renameSync(away, file);
    await store.flush();
    expect(store.problems).toEqual([]);
    expect(onDisk('shop').terminals).toMatchObject([{ name: 'server' }]);
  });

  it('that breaks a limit is reported and dropped, and blocks no other', async () => {
    const { open, onDisk } = await storageWith(shop);
    const { store, reportError } = await open();
    store.updateTerminalSoon('api', changeTerminal({ name: 'two\nlines' }));
    store.updateSoon('shop', markActive(5));
    await store.flush();
    await store.update('shop', rename('Store'));
    expect(onDisk('shop')).toEqual({ ...shop, name: 'Store', lastActiveAt: 5 });
    expect(store.get('shop')).toEqual(onDisk('shop'));
    expect(reportError).toHaveBeenCalledExactlyOnceWith(
      expect.objectContaining({ message: expect.stringContaining('terminals[0].name') }),
    );
  });
});

const many = Array.from({ length: MAX_TERMINALS + 1 }, (_, index) => plainTerminal(`t${index}`));

it.each<[string, Edit, string]>([
  ['a blank name', rename(' '), 'name: '],
  ['a name that is too long', rename('x'.repeat(MAX_NAME_LENGTH + 1)), 'name: '],
  ['a control character', addTerminal(plainTerminal('web', { startCommand: 'a\rb' })), 'startCommand'],
  ['an id that is taken', addTerminal(plainTerminal('api')), 'share an id'],
  ['a prompt among the flags', addTerminal(agentTerminal('web', { flags: ['fix it'] })), 'flags'],
  ['too many terminals', (each) => ({ ...each, terminals: many }), `${MAX_TERMINALS}`],
  ['a file too large to read back', addTerminal(plainTerminal('web', { cwd: 'x'.repeat(5e6) })), '4 MB'],
])('refuses %s, and changes nothing', async (_, edit, reason) => {
  const { open, onDisk } = await storageWith(shop);
  const { store } = await open();
  await expect(store.update('shop', edit)).rejects.toThrow(reason);
  expect([onDisk('shop'), store.get('shop')]).toEqual([shop, shop]);
});

it('refuses to create a workspace over another', async () => {
  const { files, onDisk } = await storageWith(shop);
  await expect(files.create(workspace('shop'))).rejects.toThrow('already exists');
  expect(onDisk('shop')).toEqual(shop);
});

it('keeps sensitive values out of the workspace, and every file to the user', async () => {
  const { files, folder, textOf } = await storageWith(shop, workspace('blog'));
  const values = new PrivateValues(folder);
  const flags = await values.conceal([{ flag: '--config', value: 'key=secret', pass: 'text' }]);
  await files.update('shop', addTerminal(agentTerminal('web', { flags })));
  await files.trash('blog');
  expect(textOf('shop')).not.toContain('secret');
  expect(await values.reveal(flags)).toEqual(['--config=key=secret']);

  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  expect(names).toEqual(expect.arrayContaining(['workspaces', 'last-good', 'private', 'trash']));
  expect(names.filter((name) => statSync(join(folder, name)).mode & 0o077)).toEqual([]);
});
