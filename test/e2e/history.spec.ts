import { appendFile, readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Frame } from 'playwright';
import { uuid } from '../support/builders';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { claude, claudeTurns, codex, jsonLines, writeClaude, writeCodex } from '../support/transcripts';
import { Product, savedTerminal } from './product';

const HOSTILE = [
  '<img src="https://example.invalid/tag.png"> <script>document.title = "ran"</script>',
  '[close it](command:workbench.action.closeWindow) ![pixel](https://example.invalid/pixel.png)',
  '**bold** and [a page](https://example.invalid/page)',
].join('\n\n');

async function expectWholePreview(dashboard: Frame, newestFirst: (string | RegExp)[]): Promise<void> {
  const preview = dashboard.getByRole('tooltip');
  await expect(preview.locator('li')).toContainText(newestFirst);
  await expect(preview).toBeInViewport({ ratio: 0.99 });
  await expect(preview.locator('li').first()).toBeInViewport({ ratio: 0.99 });
}

test('a past conversation is found by filter, preview and search, and read in the viewer', async ({
  editor,
  machine,
}) => {
  const claudeHome = path.join(machine.home, '.claude');
  const [long, thread] = [uuid('a'), uuid('b')];
  for (let count = 0; count < 900; count++) {
    writeClaude(
      claudeHome,
      `old-${count}`,
      [claude.user(`chore ${count}`, { cwd: `/srv/project-${count % 3}` })],
      -count,
    );
  }
  writeCodex(
    path.join(machine.home, '.codex'),
    thread,
    [codex.meta(thread), codex.user('Где КОРЗИНА?'), codex.reply('here')],
    1,
  );
  const ending = [
    claude.call('t', 'Bash', { command: 'ls' }),
    claude.result('t', 'cart.ts'),
    claude.reply(HOSTILE),
  ];
  const records = [
    ...claudeTurns(200),
    claude.user('корзина is broken'),
    ...claudeTurns(200, 200),
    ...ending,
  ];
  const file = writeClaude(claudeHome, long, [...records, claude.generatedTitle('The long one')], 2);
  const product = await Product.open(editor);
  const { dashboard, window } = product;
  const past = dashboard.locator('.past .name');
  await product.showTab('Sessions');

  await test.step('History holds few rows at a time, and filters', async () => {
    await dashboard.getByRole('button', { name: 'History' }).click();
    await expect(dashboard.getByRole('button', { name: 'History' })).toContainText('902');
    await expect(past.first()).toHaveText('The long one');
    expect(await past.count()).toBeLessThan(50);
    await dashboard.locator('.virtual').evaluate((list) => list.scrollTo(0, 1e6));
    await expect(past.last()).toHaveText('chore 899');
    await dashboard.getByRole('button', { name: 'Filters' }).click();
    await dashboard.getByLabel('Project').selectOption({ label: 'project-1' });
    await expect(past).toContainText([/^chore 1$/, /^chore 4$/]);
    await dashboard.locator('.virtual').evaluate((list) => list.scrollTo(0, 1e6));
    await past.getByText('chore 898').hover();
    await expectWholePreview(dashboard, ['You chore 898']);
    await dashboard.getByLabel('Project').selectOption({ label: 'All projects' });
    await dashboard.getByLabel('Agent').selectOption({ label: 'Codex' });
    await expect(past).toHaveText(['Где КОРЗИНА?']);
  });

  await test.step('the keyboard gets previews too', async () => {
    await dashboard.locator('.group button').press('ArrowDown');
    await expectWholePreview(dashboard, ['Codex here', 'You Где КОРЗИНА?']);
    await window.page.keyboard.press('Escape');
    await expect(dashboard.getByRole('tooltip')).toBeHidden();
  });

  await dashboard.getByRole('searchbox').fill('Корзина');
  await expect(dashboard.locator('.hit mark')).toHaveText(['КОРЗИНА']);
  await dashboard.getByRole('button', { name: 'Filters' }).click();
  await dashboard.getByRole('button', { name: 'Remove the filter Codex' }).click();
  await expect(dashboard.locator('.hit mark')).toHaveText(['КОРЗИНА', 'корзина']);
  await dashboard.locator('.hit .name').last().click();
  const viewer = await window.webview('.viewer');
  const message = (text: string) => viewer.locator('.message').getByText(text, { exact: true });

  await test.step('a hit opens the viewer at its message, and scrolling up turns a page in place', async () => {
    await expect(message('корзина is broken')).toBeInViewport();
    await expect(viewer.getByRole('search')).toContainText('1 of 1');
    await expect
      .poll(() => viewer.evaluate(() => [...(CSS.highlights.get('transcript-current') ?? [])].map(String)))
      .toEqual(['корзина']);
    const top = await viewer.locator('.message .plain').first().innerText();
    await viewer.locator('.conversation').evaluate((view) => view.scrollTo(0, 0));
    await expect(viewer.locator('.message .plain').first()).not.toHaveText(top);
    await expect(message(top)).toBeInViewport();
  });

  await test.step('a command shows with its output, and nothing in a message loads or runs', async () => {
    await viewer.getByRole('button', { name: 'Latest' }).click();
    const last = viewer.locator('.message').last();
    await expect(last.locator('strong')).toHaveText('bold');
    await expect(last).toContainText('<script>');
    await expect(last).toContainText('command:workbench.action.closeWindow');
    await expect(last.locator('a, img, script')).toHaveText(['a page']);
    await expect(viewer.locator('.tool')).toHaveText('lscart.ts');
    for (const page of [viewer, dashboard]) await expectAccessible(page);
  });

  await test.step('it follows what is written, and exports all of it', async () => {
    await appendFile(file, jsonLines(claudeTurns(10, 400)));
    await expect(message('answer 409')).toBeInViewport();
    const target = path.join(machine.home, 'long.md');
    await product.run('exportTranscript', { session: long, file: target });
    expect((await readFile(target, 'utf8')).match(/^answer \d+$/gm)).toHaveLength(410);
  });

  await test.step('a rewind folds the turn away', async () => {
    const say = (uuid: string, parentUuid?: string) => claude.user(uuid, { uuid, parentUuid });
    await appendFile(file, jsonLines([say('before'), say('a mistake', 'before')]));
    await expect(message('a mistake')).toBeInViewport();
    await appendFile(file, jsonLines([say('after', 'before')]));
    await expect(message('after')).toBeInViewport();
    await expect(message('a mistake')).toBeHidden();
    await viewer.getByText('Rewound turns').click();
    await expect(message('a mistake')).toBeVisible();
    await expectAccessible(viewer);
  });
});

test('a real conversation previews in its card, and resumes from History @extended', async ({
  editor,
  machine,
  models,
}) => {
  const [shop, blog] = [await machine.addProject('shop'), await machine.addProject('blog')];
  const product = await Product.open(editor, shop);
  const { dashboard } = product;
  await product.run('createWorkspace', { name: 'shop' });

  for (const [agent, model] of [
    ['Claude', models.claude],
    ['Codex', models.codex],
  ] as const) {
    await product.newAgent(agent, { name: agent, cwd: blog });
    await product.talk(agent, `hello ${agent}`, model);
    const id = await product.sessionOf(agent);
    await product.window.page.mouse.move(0, 0);
    await product.row(agent).hover();
    await expect(dashboard.getByRole('tooltip').locator('li')).toHaveText([
      `${agent} echo: hello ${agent}`,
      `You hello ${agent}`,
    ]);

    await product.showTab('Sessions');
    await product.closeSession(id, 'Close');
    if (agent === 'Claude') await dashboard.getByRole('button', { name: 'History' }).click();
    const past = dashboard.locator(`.past[data-session-id="${id}"]`);
    await past.locator('.name').click();
    await product.window.webview(`.viewer :text("echo: hello ${agent}")`);
    await expect(product.session(id)).toBeHidden();
    await past.hover();
    await past.getByRole('button', { name: 'Resume Conversation' }).click();
    await expect(product.session(id)).toHaveAttribute('data-status', 'idle');
    await product.showTab('Workspaces');
    const name = await dashboard.locator(`.row[data-session-id="${id}"] .name`).innerText();
    expect(await product.talk(name, 'again', model)).toEqual([`hello ${agent}`, 'again']);
    expect((await savedTerminal(editor, 'shop', agent)).cwd).toBe(blog);
  }
});
