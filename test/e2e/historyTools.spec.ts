import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { THREAD_TOOLS } from '../../extension/agents/extras';
import { expect, test } from '../support/fixtures';
import { Product } from './product';

test("an agent reads its project's past once the user, and not the project, allows it @extended", async ({
  editor,
  machine,
  models,
}) => {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const blog = await machine.addProject('blog', { branch: 'main' });
  await mkdir(path.join(shop, '.vscode'));
  await writeFile(
    path.join(shop, '.vscode', 'settings.json'),
    JSON.stringify({
      'aiWorkspace.historyTools': 'allAccounts',
      aiWorkspace: { historyTools: 'allAccounts' },
    }),
  );
  for (const [cwd, prompt] of [
    [shop, 'We queue the refunds'],
    [blog, 'A post on refunds'],
  ])
    await machine.run('sh', ['-c', 'exec claude --print "$1" </dev/null', 'sh', prompt], cwd);
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'Shop' });

  let turns = 0;
  async function call(agent: 'claude' | 'codex', tool: string, input: object) {
    const [server, turn] = [agent === 'claude' ? THREAD_TOOLS : 'mcp__workspace_history', `turn-${++turns}.`];
    await product.send(agent, `${turn}\nuse ${JSON.stringify([[`${server}__${tool}`, input]])}`);
    const result = await models[agent].resultOf(turn);
    await product.expectStatus(agent, 'idle');
    return result;
  }

  await test.step("a project's settings give no tools", async () => {
    await product.newAgent('Claude', { name: 'before', cwd: shop });
    await product.talk('before', 'hello', models.claude);
    expect(JSON.stringify((await models.claude.received('hello')).body)).not.toContain('search_history');
  });

  await product.window.changeSettings({ 'aiWorkspace.historyTools': 'ownAccount' });
  await product.newAgent('Claude', { name: 'claude', cwd: shop });
  await product.newAgent('Codex', { name: 'codex', cwd: shop });
  const query = { query: 'refunds', agent: 'claude' };

  const id = await test.step('each finds only what its own account said in this project', async () => {
    const { conversations } = JSON.parse(await call('claude', 'search_history', query));
    const others = conversations.filter((each) => !each.is_this_conversation);
    expect(others).toMatchObject([{ match: { text: 'We queue the refunds' } }]);
    expect(await call('codex', 'read_history', { id: others[0].id })).toContain(
      'No conversation of this project',
    );
    return others[0].id;
  });

  await test.step('a change of the setting holds for running agents', async () => {
    await product.window.changeSettings({ 'aiWorkspace.historyTools': 'allAccounts' });
    await expect.poll(() => call('codex', 'read_history', { id })).toContain('echo: We queue the refunds');
    await product.window.changeSettings({ 'aiWorkspace.historyTools': 'off' });
    await expect.poll(() => call('claude', 'read_history', { id })).toContain('turned the history tools off');
  });
});
