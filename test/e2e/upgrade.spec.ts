import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Editor } from '../support/editor/editor';
import { expect, test } from '../support/fixtures';
import { PRODUCT_VSIX } from '../support/project';
import { releasedPackage } from '../support/setup/releases';
import { until } from '../support/until';
import { dataFolderOf, Product, runningAgents } from './product';
import { auditLog, call, everythingSent, reporting, resultMessage } from './team';

const PRIVATE_FLAG = ['--settings', '{"env":{"KEY":"sesame"}}'];

const storageOf = (editor: Editor) =>
  path.join(editor.server.userData, 'User', 'globalStorage', 'ai-workspace.ai-workspace');

/** The rows of a released dashboard have no `data-name`. */
class Released extends Product {
  override row(name: string) {
    return this.dashboard
      .locator('.row')
      .filter({ has: this.dashboard.locator('.name', { hasText: new RegExp(`^${name}$`) }) });
  }
}

async function openReleased(editor: Editor, commit: string, folder: string): Promise<Product> {
  await editor.server.install([await releasedPackage(commit)]);
  return Object.setPrototypeOf(await Product.open(editor, folder), Released.prototype);
}

/** It runs once, and so is trusted from then on. */
async function addTrustedCommand(product: Product, cwd: string, marker: string): Promise<void> {
  await product.run('newPlainTerminal', { name: 'dev', cwd });
  await product.run('setStartCommand', { terminal: 'dev', command: `touch ${marker}` });
  await product.closeWorkspace('shop');
  await product.run('activateWorkspace', { workspace: 'shop' });
  await product.window.answerModal('Trust and run');
  await until('the command to run', () => existsSync(marker));
  await rm(marker);
}

async function expectPrivateFlag(editor: Editor): Promise<void> {
  const commands = (await runningAgents(editor.machine)).map(({ command }) => command).join('\n');
  const [, file] = /--settings=(\S+)/.exec(commands);
  expect([path.dirname(file), await readFile(file, 'utf8')]).toEqual([
    path.join(dataFolderOf(editor), 'private'),
    PRIVATE_FLAG[1],
  ]);
}

test('the first release is upgraded after a crash @extended', async ({ editor, machine, models }) => {
  test.setTimeout(480_000);
  const shop = await machine.addProject('shop');
  const marker = path.join(machine.home, 'ran');
  let product = await openReleased(editor, 'd50a906', shop);
  await product.run('createWorkspace', { name: 'shop' });
  await addTrustedCommand(product, shop, marker);
  await product.newAgent('Claude', { name: 'api', cwd: shop, args: PRIVATE_FLAG });
  await product.talk('api', 'api one', models.claude);
  await until('its conversation to be saved', async () =>
    (await machine.run('grep', ['-r', 'recorded', path.join(storageOf(editor), 'workspaces')])).includes(
      'true',
    ),
  );

  await editor.powerCut();
  await editor.server.install([PRODUCT_VSIX]);
  await editor.restart();
  product = await Product.open(editor, shop);
  await product.run('activateWorkspace', { workspace: 'shop' });

  await product.expectStatus('api', 'idle');
  expect(await product.talk('api', 'api two', models.claude)).toEqual(['api one', 'api two']);
  await expectPrivateFlag(editor);
  await until('the trusted command to run unasked', () => existsSync(marker));
  expect(await readdir(path.join(storageOf(editor), 'workspaces'))).toHaveLength(1);
});

test('the second release is upgraded under a running team @extended', async ({ editor, machine, models }) => {
  test.setTimeout(600_000);
  const shop = await machine.addProject('shop', { branch: 'main' });
  const [marker, worktree] = [path.join(machine.home, 'ran'), path.join(`${shop}-worktrees`, 'api')];
  let product = await openReleased(editor, 'e9649b3', shop);
  const lead = (tool: string, input = {}) => call(product, 'lead', models.codex, tool, input);
  await product.run('createWorkspace', { name: 'shop' });
  await addTrustedCommand(product, shop, marker);
  await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'First orders' });
  await product.run('addRole', { name: 'hand', kind: 'worker', description: 'First duties' });
  await product.newAgent('Codex', { name: 'lead', cwd: shop, role: 'boss', worktree: 'lead' });
  await product.newAgent('Claude', {
    name: 'api',
    cwd: shop,
    role: 'hand',
    worktree: 'api',
    args: PRIVATE_FLAG,
  });
  await product.talk('api', 'api one', models.claude);
  const first = await lead('dispatch', { agent: 'api', task: reporting('Built before') });
  expect((await lead('wait')).dispatches).toMatchObject([{ summary: 'Built before' }]);
  const id = await product.sessionOf('api');
  await until('a kept copy', () => existsSync(path.join(storageOf(editor), 'kept', id, 'transcript.jsonl')));

  await test.step('agents that point at the old paths take messages and call tools', async () => {
    const pids = (await runningAgents(machine)).map(({ pid }) => pid);
    await editor.server.install([PRODUCT_VSIX]);
    await product.window.reload();
    product = await Product.show(product.window);

    const second = await lead('dispatch', { agent: 'api', task: reporting('Built after') });
    expect(await resultMessage(models.codex, second.dispatch_id)).toMatchObject({ summary: 'Built after' });
    expect((await runningAgents(machine)).map(({ pid }) => pid)).toEqual(pids);
    const dispatches = (await auditLog(editor, 'shop')).filter(({ event }) => event === 'dispatch');
    expect(dispatches.map((entry) => entry.id)).toEqual([first.dispatch_id, second.dispatch_id]);
  });

  await test.step('with the old storage gone, and a transcript expired, everything comes back', async () => {
    await until('the copy to be up to date', async () =>
      (await readFile(path.join(dataFolderOf(editor), 'kept', id, 'transcript.jsonl'), 'utf8')).includes(
        'Built after',
      ),
    );
    await editor.powerCut();
    await rm(storageOf(editor), { recursive: true });
    await machine.run('find', [path.join(machine.home, '.claude'), '-name', `${id}.jsonl`, '-delete']);
    await editor.restart();
    product = await Product.open(editor, shop);
    await product.pressInToast('3 terminals were open', 'Restore all');

    await product.expectStatus('api', 'idle');
    expect((await product.talk('api', 'api two', models.claude))[0]).toBe('api one');
    expect(await everythingSent(models.claude, 'api two')).toContain('First duties');
    expect((await lead('list_agents')).agents.map(({ name }) => name)).toContain('api');
    await expectPrivateFlag(editor);
    await until('the trusted command to run unasked', () => existsSync(marker));
    expect(await readFile(path.join(worktree, 'AGENTS.md'), 'utf8')).toContain('First duties');
    expect(await machine.run('git', ['-C', worktree, 'status', '--porcelain'])).toBe('');
  });
});
