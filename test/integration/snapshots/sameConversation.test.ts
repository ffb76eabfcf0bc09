import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Machine } from '../../support/machine/machine';
import { killTrees } from '../../support/machine/processes';
import { Tmux } from '../../support/machine/tmux';
import { startAnthropic } from '../../support/models/anthropic';
import { PROJECT_ROOT } from '../../support/project';
import { until } from '../../support/until';

it(
  'restores real agents into tmux as they last ran, and asks about a changed key',
  { timeout: 180_000 },
  async () => {
    const [machine, gateway] = [await Machine.create(), await startAnthropic()];
    onTestFinished(() => Promise.all([machine.dispose(), gateway.stop()]));
    const cli = async (...args: string[]) =>
      JSON.parse(await machine.run('node', [join(PROJECT_ROOT, 'dist', 'cli.cjs'), ...args, '--json']));
    const [shop, api] = [await machine.addProject('shop'), await machine.addProject('api')];
    const tmux = await Tmux.start(machine);
    const claude = ['claude', '--permission-mode', 'acceptEdits', 'one'];
    await tmux.open('claude', shop, [
      `ANTHROPIC_BASE_URL=${gateway.url}`,
      'ANTHROPIC_CUSTOM_HEADERS=X-Key: sesame',
      ...claude,
    ]);
    await tmux.open('codex', api, ['codex', '--no-daemon', '--yolo', '--model', 'launched', 'one']);
    for (const name of ['claude', 'codex']) await tmux.waitFor(name, 'echo: one');
    // The snapshot is older than the choices.
    expect(JSON.stringify(await cli('snapshot', '--auto'))).not.toContain('sesame');

    await tmux.submitPrompt('claude', '/plan');
    await tmux.waitFor('claude', 'plan mode on');
    await tmux.submitPrompt('codex', '/permissions');
    await tmux.waitFor('codex', '4. Read Only');
    await tmux.run('send-keys', '-t', 'codex', '4');
    for (const written of ['Turned on plan mode', ':read-only'])
      await until(`"${written}" on disk`, () =>
        machine.run('grep', ['-rlF', '--include=*.jsonl', written, machine.home]),
      );
    await killTrees((await tmux.run('list-panes', '-a', '-F', '#{pane_pid}')).trim().split('\n').map(Number));
    await until('nothing to be live', async () => (await cli('sessions')).length === 0);

    const restored = cli('restore', '--all', '--in', 'tmux');
    await tmux.waitFor('shop', 'ANTHROPIC_CUSTOM_HEADERS, which this shell lacks');
    await tmux.waitFor('shop', 'Start anyway?');
    await tmux.run('send-keys', '-t', 'shop', 'y', 'Enter');
    expect(await restored).toMatchObject([{ action: 'resume' }, { action: 'resume' }]);

    await tmux.waitFor('shop', 'plan mode on');
    await tmux.submitPrompt('shop', 'two');
    expect((await gateway.received('two')).prompts).toEqual(['one', 'two']);
    expect(machine.models.claude.requests).toEqual([]);

    await tmux.waitFor('api', 'echo: one');
    await tmux.submitPrompt('api', `run touch ${api}/written`);
    await machine.models.codex.resultOf('run touch');
    expect(existsSync(join(api, 'written'))).toBe(false);
    expect((await machine.models.codex.received('run touch')).body).toMatchObject({ model: 'launched' });
  },
);
