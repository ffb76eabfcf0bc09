import { expect, test } from '../support/fixtures';
import { GENERATED_TITLE } from '../support/models/standIn';
import { Product, runningAgents } from './product';

test('the last name that was given is the title, and a restore keeps it @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(240_000);
  const shop = await machine.addProject('shop');
  let product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  const names = ['shop', 'shop 2', 'api', 'tests'];
  const expectTitles = async (titles: string[]) => {
    await expect(product.rowNames('shop')).toHaveText(titles);
    await product.expectTabs(titles);
  };

  await test.step('an unnamed agent shows its generated title', async () => {
    for (const name of ['shop', 'shop 2']) {
      await product.run('newClaudeTerminal', { cwd: shop });
      await product.expectStatus(name, 'idle');
      await product.talk(name, `a first prompt in ${name}`, models.claude);
      await expect(product.title(name)).toHaveText(GENERATED_TITLE);
      await product.goTo(name);
    }
    await expectTitles([GENERATED_TITLE, GENERATED_TITLE]);
    await expect(product.row('shop 2').locator('.note')).toContainText('shop 2');
  });

  await test.step('/rename replaces our name, and our rename replaces that', async () => {
    await product.send('shop 2', '/rename first');
    await expectTitles([GENERATED_TITLE, 'first']);
    expect(await product.window.terminal.hasKeyboard()).toBe(true);
    await product.run('renameTerminal', { terminal: 'shop 2', name: (names[1] = 'second') });

    await product.newAgent('Claude', { name: 'api', cwd: shop });
    await product.talk('api', 'hello api', models.claude);
    await product.send('api', '/rename Orders');
    await expectTitles([GENERATED_TITLE, 'second', 'Orders']);

    await product.newAgent('Codex', { name: 'tests', cwd: shop });
    await product.talk('tests', 'hello tests', models.codex);
    await expect
      .poll(() => machine.run('cat', ['.codex/session_index.jsonl']).catch(String))
      .toContain(GENERATED_TITLE);
    await expect(product.title('tests')).toHaveText('tests');
    await product.send('tests', '/rename Flaky');
  });
  const titles = [GENERATED_TITLE, 'second', 'Orders', 'Flaky'];
  await expectTitles(titles);
  const sessions = await Promise.all(names.map((name) => product.sessionOf(name)));

  await test.step('after a crash, only the name that the agent lacks is passed', async () => {
    await editor.restart();
    product = await Product.open(editor, shop);
    await expect(product.rowNames('shop')).toHaveText(titles);
    await product.run('activateWorkspace', { workspace: 'shop' });
    for (const name of names) await product.expectStatus(name, 'idle');
    await expectTitles(titles);
    const commands = (await runningAgents(machine)).map(({ command }) => command);
    expect(commands.join(' ').match(/--name\S*/g)).toEqual(['--name=second']);
    await product.window.screenshot(test.info().outputPath('restored.png'));
    await product.showTab('Sessions');
    for (const [index, id] of sessions.entries())
      await expect(product.session(id).locator('.name').first()).toHaveText(titles[index]);
  });
});
