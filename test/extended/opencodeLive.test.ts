// What the real opencode does beyond the contract that all agents share.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { driven } from '../support/driven';
import { until } from '../support/until';

test('it takes answers and messages as its screen stands, and comes back with no more than it had', async () => {
  const { machine, shop, model, run, json, start, talk, hasStatus, attach, crash } = await driven('opencode');
  const need = () => until('what it asks', async () => (await json('needs')).find(({ id }) => id));

  // A first prompt is never a command.
  await start('/init\nask', '--auto', '--agent', 'build');
  const question = await need();
  expect(question.ask).toMatchObject({ kind: 'questions', questions: [{ text: 'Tabs or spaces?' }] });
  expect(await json('answer', question.id, 'allow', 'Spaces')).toEqual({ answered: true });
  expect(await json('wait', 'api')).toMatchObject({ lastReply: expect.stringContaining('"Spaces"') });
  expect(model.historyOf('/init')).toEqual(['/init\nask']);

  // The user turns automatic approval off, and a subagent asks.
  const terminal = attach();
  await terminal.shows('Build auto');
  terminal.type('\x10');
  await terminal.shows('Commands');
  terminal.type('auto-approve');
  await terminal.shows('Disable auto-approve');
  terminal.type('\r');
  await terminal.shows('Build ·');
  const task = { description: 'Help', prompt: 'run touch made', subagent_type: 'general' };
  await json('send', 'api', `use ${JSON.stringify([['task', task]])}`);
  const request = await need();
  expect(request.ask).toMatchObject({ body: 'touch made' });
  expect(await json('answer', request.id, 'deny', 'Not now')).toEqual({ answered: true });
  expect(await json('wait', 'api')).toMatchObject({ lastReply: expect.stringContaining('Not now') });
  expect(existsSync(path.join(shop, 'made'))).toBe(false);

  // A switch to Plan that no prompt has recorded.
  terminal.type('\t');
  await terminal.shows('Plan ·');
  await hasStatus('idle');
  await crash();
  await json('open', 'shop');
  await attach().shows('Plan ·');
  await talk('last');
  expect(JSON.stringify((await model.received('last')).body)).toMatch(/Plan mode/i);

  // Its provider is gone, and it shows another's model.
  await crash();
  const settings = path.join(machine.env.HOME!, '.config', 'opencode', 'opencode.json');
  writeFileSync(settings, readFileSync(settings, 'utf8').replaceAll('"local', '"elsewhere'));
  await json('open', 'shop');
  // It would wait half a minute for the message to show up.
  void run('send', 'api', 'for nobody else').catch(() => undefined);
  await hasStatus('error');
  expect(JSON.stringify(model.requests)).not.toContain('for nobody else');
}, 180_000);
