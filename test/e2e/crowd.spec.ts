import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { Product, runningAgents, savedWorkspace, dataFolderOf } from './product';

test('fifteen stay saved through three failed launches and a second crash @extended', async ({
  editor,
  machine,
}) => {
  const shop = await machine.addProject('shop');
  const session = () => ({ id: randomUUID(), recorded: false });
  const claude = (name: string, flags: string[] = []) => ({
    kind: 'agent',
    agent: 'claude',
    name,
    flags,
    fullAccess: false,
    session: session(),
  });
  const terminals = [
    ...['a', 'b', 'c'].map((name) => claude(name)),
    ...['x', 'y', 'z'].map((name) => claude(name, ['--no-such-flag'])),
    ...Array.from({ length: 9 }, (_, index) => ({ kind: 'plain', name: `shell ${index}` })),
  ].map((terminal) => ({ ...terminal, id: randomUUID(), cwd: shop }));
  const folder = path.join(dataFolderOf(editor), 'workspaces');
  await mkdir(folder, { recursive: true });
  await writeFile(
    path.join(folder, 'shop.json'),
    JSON.stringify({ version: 1, id: 'shop', name: 'shop', lastActiveAt: 0, terminals }),
  );

  // A restore that did not wait for it would fall back to `sh`, which reports no exit codes.
  await editor.delayDefaultShell(6000);
  const product = await Product.open(editor, shop);
  await product.run('activateWorkspace', { workspace: 'shop' });
  await expect(product.card('shop')).toContainText('12 of 15 came back');
  for (const name of ['x', 'y', 'z'])
    await expect(product.row(name)).toContainText(/exited with code 1.*Retry/);
  // The editor can lose a quick command's output. One whose complaint was lost is tried again, in a new tab.
  const names = terminals.map(({ name }) => name);
  const thatCameBack = (all: string[]) => all.filter((name) => !['x', 'y', 'z'].includes(name));
  await expect.poll(async () => (await product.window.tabTitles()).toSorted()).toEqual(names.toSorted());
  expect(thatCameBack(await product.window.tabTitles())).toEqual(thatCameBack(names));
  expect(await runningAgents(machine)).toHaveLength(3);

  await editor.powerCut();
  expect((await savedWorkspace(editor, 'shop')).terminals).toMatchObject(terminals);
});
