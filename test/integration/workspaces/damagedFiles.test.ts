import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { plainTerminal, workspace } from '../../support/builders';
import { rename, storageWith } from './storage';

const shop = workspace('shop', [plainTerminal('api')]);
const blog = workspace('blog');

describe('a corrupt file', () => {
  it.each([
    ['empty', '', 'empty'],
    ['cut short', JSON.stringify(shop).slice(0, 40), 'JSON'],
    [
      'of the wrong shape',
      JSON.stringify({ ...shop, terminals: [{ ...plainTerminal('api'), cwd: 1 }] }),
      'terminals[0].cwd',
    ],
    ['a copy of another', JSON.stringify(blog), 'file name'],
  ])('that is %s is set aside with one warning, while the others load', async (_, text, reason) => {
    const { files, open } = await storageWith(shop, blog);
    writeFileSync(files.pathOf('shop'), text);
    const windows = await Promise.all([open(), open()]);
    for (const { store } of windows) {
      await store.reload();
      expect(store.workspaces).toEqual([blog]);
      expect(store.problems).toEqual([{ kind: 'recoverable', workspace: shop }]);
    }
    const warnings = windows.flatMap(({ warnings }) => warnings);
    expect(warnings).toMatchObject([{ reason: expect.stringContaining(reason), lastGood: shop }]);
    expect(readFileSync(warnings[0]!.movedTo, 'utf8')).toBe(text);
  });

  it.each([
    ['recover', [{ ...shop, name: 'Latest' }]],
    ['discardLastGood', []],
  ] as const)('is offered at each start until the user chooses to %s', async (choice, workspaces) => {
    const { files, open } = await storageWith(shop);
    await files.update('shop', rename('Latest'));
    writeFileSync(files.pathOf('shop'), '');
    await open();
    const { store, warnings } = await open();
    expect(store.problems).toMatchObject([{ kind: 'recoverable' }]);
    await store.manage((files) => files[choice]('shop'));
    expect(store).toMatchObject({ workspaces, problems: [] });
    expect(warnings).toEqual([]);
  });

  it('is never overwritten by an edit', async () => {
    const { files, textOf } = await storageWith(shop);
    writeFileSync(files.pathOf('shop'), '{');
    await expect(files.update('shop', rename('Store'))).rejects.toThrow('cannot be read');
    expect(textOf('shop')).toBe('{');
  });

  it('stays if it is whole again by the time it would be set aside', async () => {
    const { files, onDisk } = await storageWith(shop);
    expect(await files.setAside('shop')).toBeUndefined();
    expect(onDisk('shop')).toEqual(shop);
  });
});

describe('unreadable is not empty', () => {
  it.each([
    ['fails to read', (file: string) => mkdirSync(file)],
    ['is over the size limit', (file: string) => writeFileSync(file, ' '.repeat(5e6))],
  ])('a file that %s stays in place, and its workspace on show', async (_, spoil) => {
    const { files, open } = await storageWith(shop, blog);
    const { store, warnings } = await open();
    const file = files.pathOf('shop');
    rmSync(file);
    spoil(file);
    await store.reload();
    await expect(store.update('shop', rename('Store'))).rejects.toThrow('cannot be read');
    expect(store).toMatchObject({ workspaces: [blog, shop], problems: [{ kind: 'unreadable', file }] });
    expect(warnings).toEqual([]);
    expect(existsSync(file)).toBe(true);
  });

  it('a folder that cannot be listed leaves every workspace on show', async () => {
    const { files, open } = await storageWith(shop);
    const { store } = await open();
    rmSync(files.folder, { recursive: true });
    symlinkSync(files.folder, files.folder);
    await store.reload();
    expect(store).toMatchObject({
      workspaces: [shop],
      problems: [{ kind: 'unreadable', file: files.folder }],
    });
  });
});
