import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from '../support/fixtures';
import { Product, savedWorkspace, dataFolderOf } from './product';
import { auditLog, call, everythingSent, reporting, resultMessage } from './team';

test('Codex leads, and a changed role reaches both agents @extended', async ({ editor, machine, models }) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const agentsFile = path.join(`${shop}-worktrees`, 'api', 'AGENTS.md');
  const product = await Product.open(editor, shop);
  const { quickInput } = product.window;
  const lead = (tool: string, input = {}) => call(product, 'lead', models.codex, tool, input);
  const rewrite = async (name: string, text: string) => {
    const { id } = (await savedWorkspace(editor, 'shop')).roles.find((role) => role.name === name);
    await writeFile(path.join(dataFolderOf(editor), 'roles', `${id}.md`), text);
  };

  await test.step('an agent that is given a role restarts into it, with its conversation', async () => {
    for (const name of ['shop', 'blog']) await product.run('createWorkspace', { name });
    await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'First orders' });
    await product.newAgent('Codex', { name: 'lead', cwd: shop, role: 'Boss' });
    await product.pressInToast('into AGENTS.md', 'Write');
    await expect.poll(() => existsSync(path.join(shop, 'AGENTS.md'))).toBe(true);
    await product.newAgent('Claude', { name: 'api', cwd: shop, worktree: 'api' });
    await product.talk('api', 'api one', models.claude);
    await expect(product.run('assignRole', { terminal: 'api', role: 'boss' })).rejects.toThrow('only one');

    const assigning = await product.begin('assignRole', { terminal: 'api' });
    await quickInput.pick('New role');
    await quickInput.enter('hand', 'Name of the role');
    await quickInput.pick('Worker');
    await assigning.result();
    await rewrite('hand', '\ufeffFirst duties\r\n');
    const { dispatch_id: id } = await lead('dispatch', { agent: 'api', task: reporting('Built') });
    expect((await lead('wait')).dispatches).toMatchObject([{ state: 'held', delivered: false }]);
    await product.pressInToast('Restart "api"', 'Restart');
    expect(await everythingSent(models.claude, `dispatch_id: ${id}`)).toContain('First duties');
    expect(models.claude.historyOf('Built')[0]).toBe('api one');
    expect(await resultMessage(models.codex, id)).toMatchObject({ outcome: 'succeeded', summary: 'Built' });
  });

  await test.step('an edit reaches Codex as a message, Claude by a restart, and spares a hand edit', async () => {
    const edited = (await readFile(agentsFile, 'utf8')).replace('First duties', 'My own words');
    await writeFile(agentsFile, edited);
    await rewrite('boss', 'Second orders');
    await rewrite('hand', 'Second duties');
    await expect(product.window.toast('was edited by hand').first()).toBeVisible();
    await product.showTab('Teams');
    await product.row('api').getByRole('button', { name: 'Restart' }).click();
    await expect(product.row('api')).not.toContainText('Its role has changed');
    await product.expectStatus('api', 'idle');
    expect(await product.talk('api', 'api two', models.claude)).toHaveLength(3);
    expect(await everythingSent(models.claude, 'api two')).toContain('Second duties');
    expect(await readFile(agentsFile, 'utf8')).toBe(edited);
    await models.codex.received('Second orders');
    expect((await auditLog(editor, 'shop')).filter(({ event }) => event === 'role')).toHaveLength(1);
  });

  await test.step('the hand edit goes when the user says so, and the role opens from its row', async () => {
    await product.window.commandResult('notifications.showList');
    await product.window.page.getByRole('button', { name: 'Overwrite' }).first().click();
    await expect.poll(() => readFile(agentsFile, 'utf8')).toContain('Second duties');
    expect(await readFile(agentsFile, 'utf8')).not.toContain('My own words');
    await product.window.commandResult('notifications.hideList');

    await product.row('api').locator('.name').first().hover();
    await product.row('api').getByRole('button', { name: 'Edit Role' }).click();
    await expect(product.window.page.locator('.view-lines:visible')).toHaveText('Second duties');
  });

  await test.step("a worker's dispatch is refused, though its tools are still loaded", async () => {
    await product.run('assignRole', { terminal: 'lead', role: 'hand' });
    expect(await lead('dispatch', { agent: 'api', task: 'Work' })).toContain('The worker role has only');
    expect((await auditLog(editor, 'shop')).at(-1)).toMatchObject({ event: 'refusal', from: 'lead' });
  });

  await test.step('a role stays behind when its terminal moves, and can be deleted', async () => {
    await product.run('moveTerminal', { terminal: 'api', to: 'blog' });
    await expect(product.window.toast('moved without a role')).toBeVisible();
    const managing = await product.begin('manageRoles', { role: 'hand' });
    await quickInput.pick('Delete');
    await product.window.answerModal('Delete');
    await managing.result();
    await expect.poll(() => existsSync(path.join(shop, 'AGENTS.md'))).toBe(false);
    await expect(product.card('shop')).toContainText('Unassigned roles:boss');
  });
});

test('a proposal is discarded, a dispatch cancelled and a role renamed @extended', async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const product = await Product.open(editor, shop);
  const lead = (tool: string, input = {}) => call(product, 'lead', models.claude, tool, input);
  await product.run('createWorkspace', { name: 'shop' });
  await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'Lead.' });
  await product.run('addRole', { name: 'hand', kind: 'worker', description: 'Work.' });
  await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
  await product.showTab('Teams');

  await test.step('the orchestrator learns of a discarded proposal, and nothing is made', async () => {
    await lead('propose_team', { members: [{ name: 'ui', description: 'Own the pages.' }] });
    await (await product.window.webview('.review')).getByRole('button', { name: 'Discard' }).click();
    await models.claude.received('The user has discarded');
    await expect(product.dashboard.getByRole('button', { name: 'Review' })).toBeHidden();
    expect(existsSync(`${shop}-worktrees`)).toBe(false);
  });

  await test.step('a cancelled dispatch never reaches its worker', async () => {
    await product.newAgent('Claude', { name: 'api', cwd: shop, role: 'hand', worktree: 'api' });
    await product.send('api', 'run touch cart.ts');
    await product.expectStatus('api', 'waiting');
    const { dispatch_id: id } = await lead('dispatch', { agent: 'api', task: reporting('Unwanted') });
    const row = product.dashboard.locator(`[data-dispatch-id="${id}"]`);
    await row.locator('.name').hover();
    await row.getByRole('button', { name: 'Cancel Dispatch' }).click();
    expect((await lead('wait', { dispatch_ids: [id] })).dispatches).toMatchObject([
      { state: 'cancelled', delivered: false },
    ]);
    await product.dashboard.getByRole('button', { name: 'Allow', exact: true }).click();
    const { dispatch_id: next } = await lead('dispatch', { agent: 'api', task: reporting('Wanted') });
    expect(await everythingSent(models.claude, `dispatch_id: ${next}`)).not.toContain('Unwanted');
    await resultMessage(models.claude, next);
  });

  await test.step('a renamed role stays with its terminal', async () => {
    const managing = await product.begin('manageRoles', { role: 'hand' });
    await product.window.quickInput.pick('Rename');
    await product.window.quickInput.enter('builder', 'Name of the role');
    await managing.result();
    await expect(product.row('api')).toContainText('builder');
    expect((await lead('list_agents')).agents).toContainEqual(
      expect.objectContaining({ name: 'api', role: 'builder' }),
    );
  });
});
