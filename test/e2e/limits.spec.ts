import { setTimeout as delay } from 'node:timers/promises';
import { expectAccessible } from '../support/editor/accessibility';
import { expect, test } from '../support/fixtures';
import { readJson, writeJson } from '../support/machine/jsonFile';
import { subscribeClaude, subscribeCodex } from '../support/models/accounts';
import { inSeconds } from '../support/models/quota';
import type { StandInModel } from '../support/models/standIn';
import { until } from '../support/until';
import { Product, runningAgents, savedTerminal } from './product';

const OURS = 'A usage limit stopped your last turn';
const usedUpFor = (seconds: number) => ({ fiveHours: { percent: 100, resetsAt: inSeconds(seconds) } });

/** The turns that the model has served in the conversation that began with `first`. */
const servedIn = (model: StandInModel, first: string) =>
  model.requests.filter(
    ({ purpose, wasRefused, prompts }) =>
      purpose === 'turn' && !wasRefused && prompts.some((each) => each.includes(first)),
  );
const promptsIn = (model: StandInModel, first: string) =>
  servedIn(model, first).map(({ prompts }) => prompts.at(-1));
const containing = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));

test('each agent goes on once at the reset, by itself or through us @extended', async ({
  editor,
  machine,
  models,
}) => {
  test.setTimeout(600_000);
  const shop = await machine.addProject('shop');
  await subscribeClaude(`${machine.home}/.claude`, 'home');
  let product = await Product.open(editor, shop);
  await product.run('createWorkspace', { name: 'shop' });
  const names = ['own', 'esc', 'codex'];
  for (const name of names)
    await product.newAgent(name === 'codex' ? 'Codex' : 'Claude', { name, cwd: shop });
  const modelOf = (name: string) => (name === 'codex' ? models.codex : models.claude);
  const quota = usedUpFor(90);
  for (const model of [models.claude, models.codex]) model.setQuota(quota);
  for (const name of names) {
    await product.send(name, `${name} task`);
    await product.expectStatus(name, 'limited');
    if (name === 'esc') await product.window.terminal.press('Escape');
  }

  await test.step('they need the user until that has chosen, and again after Cancel', async () => {
    await expect(product.window.statusBar).toContainText('3 waiting');
    await expectAccessible(product.dashboard);
    await product.needs.getByRole('button', { name: 'Continue All at Reset' }).dblclick();
    await expect(product.window.statusBar).toContainText('1 waiting');
    await product.row('own').getByRole('button', { name: 'Cancel' }).click();
    await expect(product.needs).toContainText('Claude is set to go on by itself');
    await Promise.all([...names, ...names].map((terminal) => product.run('continueAtReset', { terminal })));
    await expect(product.needs).toBeHidden();
  });

  await test.step('a reply is tried at once', async () => {
    for (const terminal of ['own', 'codex']) {
      await product.run('reply', { terminal, text: 'second' });
      await until('its refusal', () =>
        modelOf(terminal).requests.some(
          ({ wasRefused, prompts }) => wasRefused && prompts.at(-1)?.includes('second'),
        ),
      );
    }
  });

  await test.step('the choice outlives that and a reload', async () => {
    await product.reload();
    for (const name of names) await expect(product.row(name)).toContainText('Continues at the reset');
    const servedTo = (name: string) => promptsIn(modelOf(name), `${name} task`);
    await until('all to have gone on', () => names.every((name) => servedTo(name).length > 0), 240_000);
    await delay(5000);
    expect(names.map(servedTo)).toEqual(
      ['usage limit has reset', OURS, OURS].map((text) => containing(text)),
    );
  });

  await test.step('after a crash, Claude has no timer, and a Continue that is refused is made anew', async () => {
    await product.expectStatus('own', 'idle');
    const first = usedUpFor(30);
    models.claude.setQuota(first);
    await product.send('own', 'fourth');
    await product.expectStatus('own', 'limited');
    await product.run('continueAtReset', { terminal: 'own' });
    await editor.restart();
    models.claude.setQuota({
      week: { percent: 100, resetsAt: Math.max(first.fiveHours.resetsAt, Date.now() + 20_000) + 25_000 },
    });
    product = await Product.open(editor, shop);
    await product.pressInToast('open when this stopped', 'Restore all');
    await until('it to have gone on', () => promptsIn(models.claude, 'fourth').length, 300_000);
    await product.expectStatus('own', 'idle');
    await delay(3000);
    // That refusal has set its own timer again.
    expect(promptsIn(models.claude, 'fourth')).toEqual(containing('usage limit has reset'));
    expect(
      models.claude.requests.filter(
        ({ wasRefused, prompts }) => wasRefused && prompts.at(-1)?.includes(OURS),
      ),
    ).toHaveLength(1);
  });
});

for (const agent of ['Claude', 'Codex'] as const)
  test(`${agent} goes on in another account, and back @extended`, async ({ editor, machine, models }) => {
    test.setTimeout(300_000);
    const shop = await machine.addProject('shop', { branch: 'main' });
    const isClaude = agent === 'Claude';
    const [model, subscribe] = isClaude ? [models.claude, subscribeClaude] : [models.codex, subscribeCodex];
    const work = await (isClaude ? machine.addClaudeConfig('work') : machine.addCodexHome('work'));
    await subscribe(`${machine.home}/.${agent.toLowerCase()}`, 'home');
    await subscribe(work, 'work');
    // An account is known by the folder that its first conversation leaves.
    await machine.run('mkdir', [`${work}/${isClaude ? 'projects' : 'archived_sessions'}`]);
    const product = await Product.open(editor, shop);
    await product.window.changeSettings({ 'aiWorkspace.configFolders': [work] });
    await product.run('createWorkspace', { name: 'shop' });
    await product.run('addRole', { name: 'builder', kind: 'worker' });
    await product.newAgent(agent, {
      name: 'api',
      cwd: shop,
      role: 'builder',
      args: ['--model', 'chosen-model'],
    });
    await product.talk('api', 'first', model);
    const id = await product.sessionOf('api');
    const served = () => servedIn(model, 'first').map(({ account }) => account);
    const hitLimit = async (account: string, prompt: string) => {
      model.setQuota(usedUpFor(3000), account);
      await product.send('api', prompt);
      await product.expectStatus('api', 'limited');
    };
    const move = async (answer: string) => {
      await product.needs.getByRole('button', { name: 'In Another Account…' }).click();
      return product.window.answerModal(answer);
    };

    await hitLimit('home', 'second');
    const before = await runningAgents(machine);
    expect(await move('Cancel')).toContain(`copied to ${work}`);
    expect(await runningAgents(machine)).toEqual(before);

    // Or the next click would be taken for the second of a double click.
    await delay(1000);
    if (isClaude)
      await test.step('to distrust the folder there brings it back', async () => {
        const stateFile = `${work}/.claude.json`;
        const state = await readJson(stateFile);
        await writeJson(stateFile, { ...state, projects: {} });
        await move('Continue');
        await product.expectStatus('api', 'waiting');
        await product.goTo('api');
        await product.window.terminal.waitFor(/❯ .*(trust|exit)/i);
        await product.window.terminal.press('Escape');
        await expect(product.window.toast('stays in its account')).toBeVisible();
        await product.expectStatus('api', 'limited');
        expect(await savedTerminal(editor, 'shop', 'api')).not.toHaveProperty('home');
        await writeJson(stateFile, state);
      });
    await move('Continue');
    const request = await until('the other account', () => servedIn(model, OURS).at(0), 60_000);
    expect(request).toMatchObject({ account: 'work', body: { model: 'chosen-model' } });
    expect(JSON.stringify(request.body)).toContain('report_done');
    await product.expectStatus('api', 'idle');
    expect((await runningAgents(machine)).map(({ pid }) => pid)).not.toContain(before[0].pid);
    expect(await savedTerminal(editor, 'shop', 'api')).toMatchObject({ home: work, session: { id } });
    await product.talk('api', 'third', model);

    model.setQuota({}, 'home');
    await hitLimit('work', 'fourth');
    await move('Continue');
    await expect.poll(served, { timeout: 60_000 }).toEqual(['home', 'work', 'work', 'home']);
    await product.expectStatus('api', 'idle');
    const history = (await product.talk('api', 'fifth', model)).join('\n');
    expect(history).toMatch(/first[^]*second[^]*third[^]*fourth[^]*fifth/);
    expect(await product.sessionOf('api')).toBe(id);

    await test.step('"Continue the last conversation" does not stay in the copy that was left behind', async () => {
      model.setQuota({}, 'work');
      await hitLimit('home', 'sixth');
      await move('Continue');
      await expect.poll(() => served().at(-1), { timeout: 60_000 }).toBe('work');
      await product.expectStatus('api', 'idle');
      await product.talk('api', 'seventh', model);
      await product.closeWorkspace('shop');
      await until('it to have ended', async () => (await runningAgents(machine)).length === 0);
      await product.run('createWorkspace', { name: 'next' });
      const args = isClaude ? ['--continue'] : ['resume', '--last'];
      await product.run(`new${agent}Terminal`, { workspace: 'next', name: 'last', cwd: shop, args });
      await expect(product.window.toast('It is resumed there')).toBeVisible({ timeout: 60_000 });
      await product.expectStatus('last', 'idle');
      expect((await product.talk('last', 'eighth', model)).join('\n')).toMatch(/first[^]*seventh[^]*eighth/);
      expect(served().at(-1)).toBe('work');
    });
  });
