import { mkdir, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { driven } from '../support/driven';
import { killTrees } from '../support/machine/processes';
import { Tmux } from '../support/machine/tmux';
import { until } from '../support/until';

vi.setConfig({ testTimeout: 180_000 });

test('Pi comes back from a session folder of its own, with the model that was chosen in it', async () => {
  const { machine, shop, model, json, start, talk, hasStatus, attach, crash } = await driven('pi');
  const sessions = path.join(machine.home, 'my sessions');
  await mkdir(path.join(shop, '.pi'));
  await writeFile(path.join(shop, '.pi', 'settings.json'), '{}');

  await start('@cart.ts is wrong', '--session-dir', sessions, '--model', 'stand-in');
  expect(await json('needs')).toMatchObject([{ id: null, title: 'api' }]);
  const terminal = attach();
  await terminal.shows('Trust project folder?');
  terminal.type('\r');
  await terminal.shows('echo: @cart.ts is wrong');
  await hasStatus('idle');

  await terminal.submit('/model local/other');
  await terminal.shows(/Model: other/);
  await terminal.submit('hold');
  await hasStatus('working');
  terminal.type('\x1b');
  await hasStatus('idle');

  await crash();
  await json('open', 'shop');
  await talk('two');
  const { prompts, body } = await model.received('two');
  expect([prompts[0], body.model]).toEqual(['@cart.ts is wrong', 'other']);
  expect(await readdir(sessions)).toHaveLength(1);
});

test('a Pi that is started by hand is only inferred, and is restored once it has gone', async () => {
  const { machine, shop, json, model } = await driven('pi');
  const byHand = machine.spawn('pi', ['--print', 'hold'], { cwd: shop, stdio: 'ignore' });
  await model.received('hold');

  const found = await until('the session', async () => (await json('sessions'))[0]);
  expect(found).toMatchObject({ agent: 'pi', status: 'working', inferred: true, name: null });

  await Tmux.start(machine);
  await json('snapshot', '--auto');
  const restore = () => json('restore', '--all', '--in', 'tmux');
  expect(await restore()).toMatchObject([{ action: 'skip', reason: expect.stringContaining('by hand') }]);
  await killTrees([byHand.pid]);
  expect(await restore()).toEqual([{ agent: 'pi', id: found.id, cwd: shop, action: 'resume' }]);
  // No workspace has it, and still it reports.
  expect((await json('snapshot', '--auto')).groups).toMatchObject([{ sessions: [{ tier: 'open' }] }]);
});
