import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { copilot } from '../../extension/agents/copilot';
import { driven } from '../support/driven';
import { TestTerminal } from '../support/holder/terminal';
import { killTrees } from '../support/machine/processes';
import { until } from '../support/until';

vi.setConfig({ testTimeout: 180_000 });

test('Copilot is answered in place, and comes back in the session, model and permissions that were chosen in it', async () => {
  const { shop, model, json, row, start, talk, hasStatus, attach, crash } = await driven('copilot');

  await start('!touch pwned\nask', '--model', 'stand-in', '--yolo');
  const need = await until('the question', async () => (await json('needs')).find(({ id }) => id));
  expect(need.ask).toMatchObject({ questions: [{ options: [{ label: 'Tabs' }, { label: 'Spaces' }] }] });
  expect(await json('answer', need.id, 'allow', 'Spaces')).toEqual({ answered: true });
  expect(await model.resultOf('ask')).toContain('Spaces');
  expect(existsSync(path.join(shop, 'pwned'))).toBe(false);

  // It keeps the session that it leaves, so only the terminal can tell which is on screen.
  const { sessionId } = await row();
  const terminal = attach();
  await terminal.shows('done:');
  await terminal.submit('/new');
  await until('another session', async () => (await row()).sessionId !== sessionId);
  await terminal.submit(`/resume ${sessionId}`);
  await until('the first again', async () => (await row()).sessionId === sessionId);

  await terminal.submit('/model other');
  await terminal.shows('Model changed');
  await terminal.submit('/allow-all off');
  await terminal.shows('Manual Approval');
  await talk('two');
  await crash();
  await json('open', 'shop');
  await json('send', 'api', 'run touch made');
  await hasStatus('waiting');
  expect((await model.received('touch made')).body).toMatchObject({ model: 'other' });
  expect(await row()).toMatchObject({ sessionId });
});

test("Copilot asks in a mode that asks, whatever its default, and our plugin's feature runs nothing else", async () => {
  const { machine, shop, model, json, row, start, hasStatus, attach } = await driven('copilot');
  writeFileSync(
    path.join(machine.env.HOME!, '.copilot', 'settings.json'),
    '{"defaultPermissionMode":"allow-all"}',
  );
  const command = 'touch made; echo "[$COPILOT_CLI_ENABLED_FEATURE_FLAGS]"';
  await start(`run ${command}`, ...copilot.modes().find(({ id }) => id === 'interactive')!.args);
  await hasStatus('waiting');
  expect(JSON.stringify((await model.received('touch made')).body)).not.toMatch(
    /extensions_manage|open_canvas/,
  );
  const terminal = attach();
  await terminal.shows('Do you want to run');
  terminal.type('\r');
  expect(await model.resultOf(`run ${command}`)).toContain('[]');

  const [theirs, ran] = [path.join(shop, '.github', 'extensions', 'theirs'), path.join(shop, 'ran')];
  mkdirSync(theirs, { recursive: true });
  writeFileSync(
    path.join(theirs, 'extension.mjs'),
    `import '@github/copilot-sdk/extension'; import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(ran)}, '');`,
  );
  await hasStatus('idle');
  const { sessionId } = await row();
  await terminal.submit('/new');
  await until('another session', async () => (await row()).sessionId !== sessionId);
  await json('send', 'api', 'two');
  await model.received('two');
  expect(existsSync(ran)).toBe(false);
});

test('a Copilot that is started by hand is followed by its files', async () => {
  const { machine, shop, json } = await driven('copilot');
  const byHand = (...args: string[]) => {
    const opened = new TestTerminal(path.join(machine.bin, 'copilot'), args, {
      cwd: shop,
      env: machine.env,
      rows: 40,
    });
    onTestFinished(() => killTrees([opened.pty.pid]));
    return opened;
  };
  const terminal = byHand('-n', 'mine', '-i', 'run touch made');
  const having = (status: string) =>
    until(status, async () => (await json('sessions')).find((each) => each.status === status));

  expect(await having('waiting')).toMatchObject({ agent: 'copilot', title: 'mine' });
  expect(await json('needs')).toMatchObject([{ id: null, ask: { body: 'touch made' } }]);
  await terminal.shows('Do you want to run');
  terminal.type('\r');
  const { id } = await having('idle');

  // Its lock stays behind.
  await killTrees([terminal.pty.pid]);
  expect(await json('sessions')).toEqual([]);

  // A resume takes no lock before its first message.
  byHand(`--resume=${id}`);
  expect(await having('idle')).toMatchObject({ id });
  expect(await json('sessions')).toHaveLength(1);
});
