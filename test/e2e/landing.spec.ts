import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { Product } from './product';
import { auditLog, call, reporting, resultMessage } from './team';

const CHECK = 'echo $$ >> ~/checks; while test -e ~/gate; do sleep 0.2; done; ! grep -Hn TODO *.ts';

test(
  'reports are checked, through a crash, and a team lands in turn',
  { tag: '@extended' },
  async ({ editor, machine, models }) => {
    test.setTimeout(360_000);
    const shop = await machine.addProject('shop', { branch: 'main' });
    const [api, ui] = ['api', 'ui'].map((name) => path.join(`${shop}-worktrees`, name));
    const git = (folder: string, ...args: string[]) => machine.run('git', args, folder);
    async function commit(folder: string, text: string) {
      await writeFile(path.join(folder, 'cart.ts'), text);
      await git(folder, 'add', 'cart.ts');
      await git(folder, 'commit', '--message=Cart');
    }
    const gate = path.join(machine.home, 'gate');
    const checks = async () =>
      (await readFile(path.join(machine.home, 'checks'), 'utf8').catch(() => '')).split('\n').filter(Boolean);

    let product = await Product.open(editor, shop);
    const dispatch = async (input: object) =>
      (await call(product, 'lead', models.claude, 'dispatch', input)).dispatch_id;
    const row = (id: string) => product.dashboard.locator(`[data-dispatch-id="${id}"]`);

    await test.step('the check command is trusted as the team is made', async () => {
      await product.window.changeSettings({ 'aiWorkspace.worktree.checkCommand': CHECK });
      await product.run('createWorkspace', { name: 'shop' });
      await product.run('addRole', { name: 'boss', kind: 'orchestrator' });
      await product.newAgent('Claude', { name: 'lead', cwd: shop, role: 'boss' });
      await product.pressInToast('into AGENTS.md', 'No');
      await product.showTab('Teams');
      const members = [
        { name: 'api', description: 'Own the API.' },
        { name: 'ui', description: 'Own the pages.', agent: 'codex' },
      ];
      await product.run('createTeam', { goal: `A cart\ncall propose_team ${JSON.stringify({ members })}` });
      await (await product.window.webview('.review')).getByRole('button', { name: 'Create team' }).click();
      expect(await product.window.answerModal('Trust and run')).toContain('grep -Hn TODO');
      await models.claude.received('ui (codex, branch ui)');
      for (const name of ['api', 'ui']) await product.expectStatus(name, 'idle');
    });

    await commit(api, '// TODO: add up\n');
    await writeFile(gate, '');
    const first = await dispatch({ agent: 'api', task: `Add the cart\n${reporting('The cart adds up')}` });
    const second = await dispatch({
      agent: 'ui',
      task: `Show the cart\n${reporting('Shown')}`,
      after: [first],
    });

    await test.step('a check that a crash cut off runs again, and its failure goes back', async () => {
      await expect(row(first)).toHaveAttribute('data-state', 'checking');
      await expect(row(second)).toContainText('It waits for the result of "api".');
      await expect.poll(checks).toHaveLength(1);
      for (const name of ['lead', 'api']) await product.expectStatus(name, 'idle');
      await editor.restart();
      product = await Product.open(editor, shop);
      await product.showTab('Teams');
      await expect.poll(checks, { timeout: 60_000 }).toHaveLength(2);
      await rm(gate);
      await expect(row(first)).toContainText('The check failed');
      await product.run('activateWorkspace', { workspace: 'shop' });
      await models.claude.received('> cart.ts:1:// TODO: add up');
      await expect(row(first)).toHaveAttribute('data-state', 'idle_without_report');
      await row(first).getByRole('button', { expanded: false }).click();
      await expect(row(first).locator('pre')).toContainText('cart.ts:1:// TODO: add up');
      await expectAccessible(product.dashboard);
    });

    await test.step('the fix passes, and the task that waited gets its commit', async () => {
      await commit(api, 'export const total = 1;\n');
      const fixed = (await git(api, 'rev-parse', 'HEAD')).trim();
      await product.send('api', reporting('Now it adds up').replace('$ID', first));
      expect(await resultMessage(models.claude, first)).toMatchObject({
        outcome: 'succeeded',
        check: { state: 'passed', commit: fixed, times_sent_back: 1 },
      });
      expect((await models.codex.received(`dispatch_id: ${second}`)).prompts.at(-1)).toContain(fixed);
      expect(await resultMessage(models.claude, second)).toMatchObject({
        check: { state: 'not_run', detail: 'Nothing was committed that main lacks.' },
      });
      await expect(row(first)).toContainText(`The check passed on ${fixed.slice(0, 7)}. Returned once.`);
    });

    await test.step('one click lands the team, and the conflict goes back', async () => {
      await writeFile(path.join(ui, 'cart.ts'), 'export const total = 2;\n');
      await product.dashboard.getByRole('button', { name: 'Refresh Changes' }).click();
      const landAll = async () => {
        await product.dashboard.getByRole('button', { name: 'Commit and Merge All…' }).click();
        expect(await product.window.answerModal('Commit and Merge')).toContain('cart.ts');
        await product.window.quickInput.enter('Show the cart', 'Commit message for ui');
      };
      await writeFile(gate, '');
      await landAll();
      await expect(product.window.toast('Checking api merged with main')).toBeVisible();
      await product.pressInToast('Checking api merged with main', 'Cancel');
      await expect(product.window.toast('api was not merged, since you cancelled')).toBeVisible();
      await rm(gate);

      await landAll();
      await expect(product.window.toast('is queued for "ui"')).toBeVisible();
      await models.codex.received('it conflicts in: cart.ts');
      expect(await git(shop, 'rev-parse', 'main')).toBe(await git(api, 'rev-parse', 'HEAD'));
      expect(await git(ui, 'show', '--format=%s', '--name-only')).toBe('Show the cart\n\ncart.ts\n');
      expect(await readdir(`${shop}-worktrees`)).toEqual(['api', 'ui']);
      const events = (await auditLog(editor, 'shop')).map(({ event, from }) => `${event} ${from}`);
      expect(events).toEqual(expect.arrayContaining(['check api', 'merge api', 'commit ui', 'refusal ui']));
    });
  },
);
