import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { readJson, writeJson } from '../support/machine/jsonFile';
import { subscribeClaude } from '../support/models/accounts';
import { inSeconds } from '../support/models/quota';
import { Product } from './product';
import { call, reporting } from './team';

for (const agents of ['current', 'old'] as const)
  test.describe(() => {
    test.use({ agents });
    test(`the quota of the ${agents} agents is shown, warned of and kept in reserve @extended`, async ({
      editor,
      machine,
      models,
    }) => {
      test.setTimeout(240_000);
      const shop = await machine.addProject('shop', { branch: 'main' });
      const claudeFolder = path.join(machine.home, '.claude');
      const settings = path.join(claudeFolder, 'settings.json');
      const setStatusLine = async (word: string) => {
        const command = `printf '${word} in %s' "$(grep -o '"project_dir":"[^"]*' | sed 's|.*/||')"`;
        const statusLine = { type: 'command', command, padding: 3 };
        await writeJson(settings, { ...(await readJson<object>(settings)), statusLine });
      };
      const [resetsAt, week] = [inSeconds(3000), { percent: 7.5, resetsAt: inSeconds(300_000) }];
      await subscribeClaude(claudeFolder, 'own');
      await setStatusLine('mine');
      models.claude.setQuota({ fiveHours: { percent: 42, resetsAt }, week });
      models.codex.setQuota({ fiveHours: { percent: 13, resetsAt }, week });

      const product = await Product.open(editor, shop);
      const { window } = product;
      const line = () => product.dashboard.locator('.quota-line');
      const lead = (tool: string, input = {}) => call(product, 'lead', models.claude, tool, input);
      const tell = (text: string) => product.run('reply', { terminal: 'api', text });
      const alerts = async () =>
        (await readFile(path.join(machine.home, 'alerts'), 'utf8').catch(() => ''))
          .split('\n')
          .filter((each) => each.includes('"event":"quota"'))
          .map((each) => JSON.parse(each));

      await test.step('the meter has both agents, and the user has their own status line', async () => {
        await window.changeSettings({
          'aiWorkspace.notify.finished': false,
          'aiWorkspace.notify.command': 'cat >> alerts',
        });
        await product.run('createWorkspace', { name: 'shop' });
        await product.run('addRole', { name: 'boss', kind: 'orchestrator', description: 'Lead.' });
        await product.run('addRole', { name: 'hand', kind: 'worker', description: 'Work.' });
        await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
        await product.pressInToast('into AGENTS.md', 'No');
        await product.newAgent('Codex', { name: 'api', cwd: shop, role: 'hand' });
        await expect(line()).toBeHidden();
        await tell('api one');
        await product.talk('lead', 'lead one', models.claude);
        await window.terminal.waitFor(/^ {5}mine in shop/m);
        await expect(line()).toHaveText('Claude 42% · Codex 13%');
        // The mod would give the same figures, at its cost.
        expect(await machine.run('find', ['.ai-workspace/quota', '-name', '*.line.json'])).not.toBe('');
        await expect(window.statusBar).toContainText('Claude 42% · Codex 13%');

        await line().press('Enter');
        await expect(product.dashboard.locator('.quota-window')).toHaveText(
          ['5-hour.*42%', '7-day.*7%', '5-hour.*13%', '7-day.*7%'].map((words) => new RegExp(words)),
        );
        await expect(product.dashboard.locator('.quota-account').first()).toHaveText(/read \d+[sm] ago/);
        await expectAccessible(product.dashboard);

        await setStatusLine('edited');
        await product.talk('lead', 'lead two', models.claude);
        await window.terminal.waitFor('edited in shop');
      });

      await test.step('the threshold raises one alert', async () => {
        models.codex.setQuota({ fiveHours: { percent: 85, resetsAt }, week });
        await tell('api two');
        await expect(window.toast('Codex has used 85% of its 5-hour quota')).toHaveCount(1);
        await expect.poll(alerts).toMatchObject([{ agent: 'codex', sessionId: null }]);
        await product.reload();
        models.codex.setQuota({ fiveHours: { percent: 92, resetsAt: resetsAt + 2000 }, week });
        await tell('api three');
        await expect(line()).toContainText('Codex 92%');
      });

      await test.step('the reserve holds a task until the setting changes', async () => {
        await window.changeSettings({ 'aiWorkspace.quotaReserve': 10 });
        const held = { state: 'held', delivered: false, detail: expect.stringContaining('in reserve') };
        expect(await lead('dispatch', { agent: 'api', task: reporting('first') })).toMatchObject(held);
        await expect(product.row('api')).toContainText('Codex has used 92% of its 5-hour quota');
        await tell('my own reply');
        await models.codex.received('my own reply');
        expect((await lead('wait')).dispatches).toMatchObject([held]);
        expect(models.codex.historyOf('first')).toEqual([]);
        expect(await alerts()).toHaveLength(1);
        await expect(window.toast('quota')).toHaveCount(0);

        await window.changeSettings({ 'aiWorkspace.quotaReserve': 5 });
        await models.claude.received('"summary":"first"');
        await expect(product.row('api')).not.toContainText('in reserve');
      });

      await test.step('or until the reset', async () => {
        await window.changeSettings({ 'aiWorkspace.quotaReserve': 10 });
        expect(await lead('dispatch', { agent: 'api', task: reporting('second') })).toMatchObject({
          state: 'held',
        });
        const soon = inSeconds(8);
        models.codex.setQuota({ fiveHours: { percent: 93, resetsAt: soon }, week });
        await tell('api four');
        await models.codex.received('second');
        expect(Date.now()).toBeGreaterThanOrEqual(soon);
        await expect(line()).toContainText('Codex 7%');
        await models.claude.received('"summary":"second"');
      });

      await test.step('with an API key there is none', async () => {
        await subscribeClaude(claudeFolder, undefined);
        await product.newAgent('Claude', { name: 'keyed', cwd: shop });
        await product.talk('keyed', 'keyed one', models.claude);
        // The lead is still on the subscription.
        await expect(line()).toHaveText('Claude 42% · Codex 7%');
        await product.send('lead', '/exit');
        await expect(line()).toHaveText('Codex 7%');
        models.codex.setQuota({});
        await tell('api five');
        await expect(line()).toBeHidden();
        await expect(window.statusBar).not.toContainText('Codex');
      });
    });
  });
