import { existsSync } from 'node:fs';
import { appendFile, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { Tmux } from '../support/machine/tmux';
import { PROJECT_ROOT } from '../support/project';
import { until } from '../support/until';
import { Product } from './product';
import { auditLog } from './team';

const use = (...calls: [string, object][]) => `use ${JSON.stringify(calls)}`;
const PATCH =
  '*** Begin Patch\n*** Add File: new.txt\n+fresh\n*** Update File: old.txt\n@@\n one\n-two\n+2\n*** End Patch';
const patching = use(['exec_command', { cmd: `apply_patch <<'EOF'\n${PATCH}\nEOF` }]);
const escalated = (cmd: string): [string, object] => [
  'exec_command',
  { cmd, sandbox_permissions: 'require_escalated' },
];

async function openShop({ editor, machine }) {
  const shop = await machine.addProject('shop', { branch: 'main' });
  const product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  const button = (name: string) => product.needs.getByRole('button', { name, exact: true });
  return {
    shop,
    product,
    button,
    made: (name: string) => existsSync(path.join(shop, name)),
    async press(name: string) {
      await expect(button(name)).toBeEnabled();
      await button(name).click();
    },
    async ask(prompt: string) {
      await product.expectStatus('api', 'idle');
      await expect(product.needs).toBeHidden();
      await product.send('api', prompt);
    },
  };
}

async function alwaysAndReply({ editor, machine, models }) {
  const { shop, product, press, ask } = await openShop({ editor, machine });
  await product.newAgent('Claude', { name: 'api', cwd: shop });

  await test.step('Always adds the rule that it names, and the next such call does not ask', async () => {
    await ask('run make lint');
    const named =
      'Allows Bash(make lint *) in this project and its worktrees, in .claude/settings.local.json.';
    await expect(product.needs).toContainText(named);
    await expectAccessible(product.dashboard);
    await press('Always');
    await models.claude.resultOf('make lint');
    const settings = await readFile(path.join(shop, '.claude', 'settings.local.json'), 'utf8');
    expect(JSON.parse(settings)).toEqual({ permissions: { allow: ['Bash(make lint *)'] } });
    await ask('run make lint docs');
    expect(await models.claude.resultOf('make lint docs')).toContain('Exit code');
    expect(await auditLog(editor, 'shop')).toMatchObject([
      { outcome: 'always', text: `Bash\nmake lint\n${named}` },
    ]);
  });

  await test.step('the terminal shows a reply, which the model and the transcript have once', async () => {
    await product.expectStatus('api', 'idle');
    // The stand-in holds its answer, which would put the same words on the screen.
    await product.run('reply', { terminal: 'api', text: 'Sửa "it" $now\nhold' });
    await product.window.terminal.waitFor(/says: Sửa "it" \$now\s+hold/);
    const { body } = await models.claude.received('Sửa');
    expect(JSON.stringify(body).match(/Sửa/g)).toHaveLength(1);
    await expect.poll(async () => (await auditLog(editor, 'shop')).at(-1).event).toBe('delivered');
    const file = path.join(machine.home, 'export.md');
    await product.run('exportTranscript', { session: await product.sessionOf('api'), file });
    expect((await readFile(file, 'utf8')).match(/Sửa/g)).toHaveLength(1);
  });
}

test('Claude is allowed something for good, and its terminal shows a reply @extended', alwaysAndReply);

test.describe('with agents that are months old', { tag: '@extended' }, () => {
  test.use({ agents: 'old' });
  test('Claude is allowed something for good, and its terminal shows a reply', alwaysAndReply);
});

test('Always can change a mode and open a folder, and is not always offered @extended', async ({
  editor,
  machine,
  models,
}) => {
  const { shop, product, button, press, ask, made } = await openShop({ editor, machine });
  const notes = await machine.addProject('notes');
  const writing = (name: string) => use(['Write', { file_path: path.join(notes, name), content: 'x' }]);
  await product.newAgent('Claude', { name: 'api', cwd: shop });

  await ask('run echo $(whoami) > me');
  await expect(button('Allow')).toBeVisible();
  await expect(button('Always')).toBeHidden();
  await press('Deny');

  await ask(writing('first'));
  await expect(product.needs).toContainText('Switches this session to accept edits');
  await expect(product.needs).toContainText(`Gives this session access to ${notes}.`);
  await press('Always');
  await product.window.terminal.waitFor('accept edits on');
  await models.claude.resultOf('first');
  await ask(writing('second'));
  await until('the second file, unasked', () => made('../notes/second'));
  expect(made('.claude')).toBe(false);

  await test.step("under an organization's own rules, Claude would drop ours", async () => {
    const settings = { allowManagedPermissionRulesOnly: true };
    // Where Claude keeps what an organization's server has sent.
    await writeFile(path.join(machine.home, '.claude', 'remote-settings.json'), JSON.stringify(settings));
    await ask('run make lint');
    await expect(button('Allow')).toBeVisible();
    await expect(button('Always')).toBeHidden();
  });
});

test('a Codex of its own process shows exactly what it asks @extended', async ({ editor, machine }) => {
  const { shop, product, button, press, ask } = await openShop({ editor, machine });
  await writeFile(path.join(shop, 'old.txt'), 'one\ntwo\n');
  await product.newAgent('Codex', { name: 'api', cwd: shop, args: ['--sandbox=read-only'] });
  const refuse = async () => {
    await expect(button('Go to terminal')).toBeVisible();
    await expect(button('Deny')).toBeHidden();
    await product.window.terminal.waitFor(/1\. Yes/);
    await product.window.terminal.press('Escape');
  };

  await ask('run touch "a b"; echo done');
  await expect(product.needs.locator('pre')).toHaveText('touch "a b"; echo done');
  await expect(product.needs).toContainText(/Run outside the sandbox.*The prompt asked for it/s);
  await refuse();

  await ask(patching);
  await press('Read all');
  await expect(product.needs.locator('[data-change="+"]')).toHaveText(['+fresh', '+2']);
  await expect(product.needs.locator('[data-change="-"]')).toHaveText(['-two']);
  await refuse();

  await ask(use(['exec_command', { cmd: 'ls' }], escalated('touch second')));
  await expect(product.needs).toContainText('touch second');
  await refuse();
});

test.describe('on its daemon', { tag: '@extended' }, () => {
  test.use({ codexDaemon: true });

  test('Codex is answered from the dashboard, beside its own prompt', async ({ editor, machine, models }) => {
    test.setTimeout(300_000);
    const server = path.join(PROJECT_ROOT, 'test', 'support', 'machine', 'askingServer.mjs');
    await appendFile(
      path.join(machine.home, '.codex', 'config.toml'),
      `\n[mcp_servers.db]\ncommand = "node"\nargs = [${JSON.stringify(server)}]\nomit_tools_from = ["code_mode", "deferred"]\n`,
    );
    const { shop, product, button, press, ask, made } = await openShop({ editor, machine });
    const asked = product.needs.locator('pre');
    await writeFile(path.join(shop, 'old.txt'), 'one\ntwo\n');
    await product.run('newPlainTerminal', { name: 'api', cwd: shop });
    await product.goTo('api');
    await product.window.terminal.run('codex --sandbox read-only');
    await product.expectStatus('api', 'idle');
    await product.talk('api', 'hello', models.codex);
    await product.sessionOf('api');

    await test.step("until the user asks to answer here, Codex's User-Agent is left alone", async () => {
      await ask('run touch mine');
      await expect(button('Answer here')).toBeVisible();
      await product.approve('api');
      await models.codex.resultOf('touch mine');
      expect((await models.codex.received('touch mine')).userAgent).toMatch(/\(codex-tui; [\d.]+\)$/);
    });

    await test.step('Allow runs a command, which then counts as work, and Deny stops the turn', async () => {
      await ask('run touch allowed; until [ -e enough ]; do sleep 0.2; done');
      await expect(product.needs).toContainText(/Run outside the sandbox.*The prompt asked for it/s);
      await product.window.terminal.waitFor(/1\. Yes/);
      await press('Answer here');
      await press('Allow');
      await until('the command to run', () => made('allowed'));
      await product.expectStatus('api', 'working');
      await writeFile(path.join(shop, 'enough'), '');

      await ask('run touch denied');
      await expect(asked).toHaveText('touch denied');
      await press('Deny');
      await product.window.terminal.waitFor('interrupted');
      expect(made('denied')).toBe(false);
    });

    await test.step('of two at once, the terminal answers one and the dashboard the other', async () => {
      await ask(use(escalated('touch one'), escalated('touch two')));
      await expect(button('Allow')).toHaveCount(2);
      await expect(button('Allow').last()).toBeEnabled();
      await button('Allow').last().click();
      await until('one command to run', () => made('one') || made('two'));
      const other = made('one') ? 'touch two' : 'touch one';
      await expect(asked).toHaveText([other]);
      await product.goTo('api');
      await product.window.terminal.waitFor(`$ ${other}`);
      await product.window.terminal.press('Enter');
      await until('both to run', () => made('one') && made('two'));
    });

    await test.step('Always saves the rule that it names, which also lifts the sandbox', async () => {
      await ask('run touch ruled');
      await expect(product.needs).toContainText('commands that start with touch ruled run unasked');
      await press('Always');
      await models.codex.resultOf('touch ruled');
      // The price of joining, which the page on privacy states.
      expect((await models.codex.received('touch ruled')).userAgent).toMatch(
        /^codex-tui\/.*\(ai-workspace; 1\)$/,
      );
      expect(await readFile(path.join(machine.home, '.codex', 'rules', 'default.rules'), 'utf8')).toBe(
        'prefix_rule(pattern=["touch", "ruled"], decision="allow")\n',
      );
      await ask(use(['exec_command', { cmd: 'touch ruled unasked' }]));
      await until('the next such command', () => made('unasked'));
    });

    await test.step('a patch is shown as a diff', async () => {
      await ask(patching);
      await expect(button('Deny')).toBeVisible();
      await press('Read all');
      await expect(button('Allow')).toBeVisible();
      await expect(product.needs.locator('[data-change="+"]')).toHaveText(['+fresh', '+2']);
      await expect(product.needs).not.toContainText('Probably');
      await expectAccessible(product.dashboard);
      await press('Allow');
      await models.codex.resultOf('apply_patch');
      expect(await readFile(path.join(shop, 'old.txt'), 'utf8')).toBe('one\n2\n');
    });

    await test.step('an MCP tool and a question', async () => {
      await ask(use(['mcp__db__drop', { table: 'users' }]));
      await expect(product.needs).toContainText(/db MCP server.*"table": "users"/s);
      await press('Deny');
      expect(await models.codex.resultOf('users')).toContain('cancelled');
      await ask(use(['mcp__db__drop', { table: 'drafts' }]));
      await press('Allow');
      expect(await models.codex.resultOf('drafts')).toContain('dropped drafts');

      await ask('ask');
      await product.needs.getByLabel('Spaces').check();
      await press('Answer');
      expect(await models.codex.resultOf('ask')).toContain('["Spaces"]');
      await expect
        .poll(async () => (await auditLog(editor, 'shop')).map(({ outcome }) => outcome))
        .toEqual(['allow', 'deny', 'allow', 'always', 'allow', 'deny', 'allow', 'answer']);
    });

    await test.step("a subagent's command is left to the terminal", async () => {
      await ask(use(['multi_agent_v1__spawn_agent', { message: 'run touch delegated' }]));
      await expect(asked.first()).toHaveText('touch delegated');
      await product.window.terminal.waitFor('$ touch delegated');
      await expect(button('Allow').or(button('Answer here'))).toHaveCount(0);
      await product.window.terminal.press('Enter');
      await until('its command to run', () => made('delegated'));
      await expect(product.needs).toBeHidden();
    });

    await test.step('one outside the editor, whose terminal has closed, after a reload', async () => {
      const tmux = await Tmux.start(machine);
      await tmux.open('away', shop, ['codex', 'run touch away']);
      await tmux.waitFor('away', '1. Yes');
      await tmux.run('kill-session', '-t', 'away');
      await product.reload();
      await press('Answer here');
      await press('Allow');
      await until('its command to run', () => made('away'));
    });
  });
});
