import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PrivateValues } from '../../../extension/workspaces/privateValues';
import { type AgentTerminal, FORMAT_VERSION, type Workspace } from '../../../shared/model';
import { agentTerminal, fixture, FIXTURES, plainTerminal, workspace } from '../../support/builders';
import { changeTerminal } from '../../support/edits';
import { rename, storageWith } from './storage';

describe('a file of format 1', () => {
  // Users have files like this one. A later format gets a sample of its own, and this one stays as it is.
  const text = fixture('stored/v1/workspaces/shop.json');
  const stored: Workspace = JSON.parse(text);

  it.each([
    ['as it was written', text],
    ['with a byte order mark', `\ufeff${text}`],
    ['with CRLF line ends', text.replaceAll('\n', '\r\n')],
    ['on one line', JSON.stringify(stored)],
  ])('opens whole %s, and loses nothing to an edit', async (_, variant) => {
    const { folder, files, open, textOf, onDisk } = await storageWith();
    cpSync(join(FIXTURES, 'stored/v1'), folder, { recursive: true });
    writeFileSync(files.pathOf('shop'), variant);
    const { store } = await open();
    expect(store.workspaces).toEqual([stored]);
    expect(store.problems).toEqual([]);
    expect(textOf('shop')).toBe(variant);
    await store.update('shop', rename('Store'));
    expect(onDisk('shop')).toEqual({ ...stored, name: 'Store' });
  });

  it('finds its private values', async () => {
    const folder = join(FIXTURES, 'stored/v1');
    const flags = stored.terminals.flatMap((terminal) => (terminal.kind === 'agent' ? terminal.flags : []));
    expect(await new PrivateValues(folder).reveal(flags)).toEqual([
      '--model=opus',
      `--settings=${join(folder, 'private', 'settings')}`,
      '--search',
      '--config=model_verbosity="low"',
    ]);
  });
});

it('keeps unknown fields at every level through an edit', async () => {
  const novel = { novel: { since: 2 } };
  const fields: Partial<AgentTerminal> = {
    session: { id: 'a', recorded: true, ...novel },
    flags: [{ flag: '--settings', privateId: 'p', pass: 'path', ...novel }],
    ...novel,
  };
  const withName = (name: string) =>
    workspace(
      'shop',
      [agentTerminal('api', { ...fields, name }), { ...plainTerminal('web'), ...novel }],
      novel as object,
    );
  const { files, open, onDisk } = await storageWith(workspace('shop'));
  writeFileSync(files.pathOf('shop'), JSON.stringify(withName('api')));
  const { store } = await open();
  await store.updateTerminal('api', changeTerminal({ name: 'server' }));
  expect(onDisk('shop')).toEqual(withName('server'));
});

describe('a file of a newer format', () => {
  const familiar = workspace('shop', [plainTerminal('api')], { version: FORMAT_VERSION + 1 });

  it.each([
    ['is shown if it looks familiar', familiar, [familiar]],
    ['is named if it does not', { version: FORMAT_VERSION + 1, tabs: {} }, []],
  ])('%s, and is never changed', async (_, content, workspaces) => {
    const { files, open, onDisk } = await storageWith(workspace('shop'));
    writeFileSync(files.pathOf('shop'), JSON.stringify(content));
    const { store, warnings } = await open();
    store.updateSoon('shop', rename('Soon'));
    store.updateTerminalSoon('api', changeTerminal({ name: 'soon' }));
    await store.flush();
    await expect(store.update('shop', rename('Now'))).rejects.toThrow('newer');
    await expect(files.trash('shop')).rejects.toThrow('newer');

    expect(store.isReadOnly('shop')).toBe(true);
    expect(store).toMatchObject({ workspaces, problems: [{ kind: 'newer', file: files.pathOf('shop') }] });
    expect(warnings).toEqual([]);
    expect(onDisk('shop')).toEqual(content);
  });
});
