// With no editor, as after a launch from the command line.
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { LaunchFiles } from '../../../extension/launch/launchFiles';
import { readQuotas } from '../../../extension/sessions/quota/readQuotas';
import { agentTerminal } from '../../support/builders';
import { fakeSettings } from '../../support/fakes/ports';
import { Machine } from '../../support/machine/machine';
import { Tmux } from '../../support/machine/tmux';
import { subscribeClaude } from '../../support/models/accounts';
import { inSeconds } from '../../support/models/quota';
import { PROJECT_ROOT } from '../../support/project';
import type { AgentAge } from '../../support/setup/agents';
import { until } from '../../support/until';
import { AGES, say } from '../mcp/realAgents';

async function open(agent: 'claude' | 'codex', age = AGES[0]) {
  const machine = await Machine.create({ agents: age });
  onTestFinished(() => machine.dispose());
  const [cwd, dataFolder] = [await machine.addProject('shop'), join(machine.home, '.ai-workspace')];
  const resetsAt = inSeconds(3000);
  return {
    ...{ machine, cwd, dataFolder, resetsAt, tmux: await Tmux.start(machine) },
    use: (percent: number) => machine.models[agent].setQuota({ fiveHours: { percent, resetsAt } }),
    read: (folder: string) =>
      readQuotas([{ agent, folder }], dataFolder, (error) => expect.fail(String(error))),
  };
}

const WAYS = [...AGES.map((age) => [age, []]), ['current', ['--settings={}']]] as [AgentAge, string[]][];
it.each(WAYS)("the %s Claude stores another account's quota, given %j", async (age, own) => {
  const { machine, tmux, cwd, dataFolder, resetsAt, use, read } = await open('claude', age);
  const home = await machine.addClaudeConfig('work');
  await subscribeClaude(home, 'work');
  use(42.5);
  const files = new LaunchFiles({
    ...{ editorId: undefined, userHome: machine.home, platform: process.platform },
    ...{ dataFolder, bundleFolder: join(PROJECT_ROOT, 'dist'), settings: fakeSettings() },
  });
  const { flags } = await files.write(agentTerminal('one', { agent: 'claude', cwd, home }), undefined, own);
  expect(terminalAgentOf('claude').parseArguments(flags).flags).toHaveLength(own.length);
  await tmux.open('ours', cwd, [`CLAUDE_CONFIG_DIR=${home}`, 'claude', ...flags, '--', 'hi']);
  await tmux.waitFor('ours', 'echo: hi');
  // A status line puts a row between the two, and hides the hint. The mod does neither.
  await tmux.waitFor(
    'ours',
    own.length > 0 ? '─\n  ⏸ manual mode on · ? for shortcuts' : '\n  ⏸ manual mode on',
  );
  expect(await until('a reading', async () => (await read(home))[0])).toEqual({
    ...{ agent: 'claude', configFolder: home, windowMinutes: 300, usedPercent: 42.5 },
    ...{ resetsAt, seenAt: expect.closeTo(Date.now(), -5) },
  });
});

it.each(AGES)('a fork and a resume in the %s Codex do not bring an old reading back', async (age) => {
  const { machine, tmux, cwd, use, read } = await open('codex', age);
  const shown = async () => (await read(join(machine.home, '.codex'))).map(({ usedPercent }) => usedPercent);
  const ask = async (percent: number, prompt: string) => {
    use(percent);
    const args = ['exec', '--skip-git-repo-check', '--json', prompt];
    const output = await machine.run('sh', ['-c', 'codex "$@" < /dev/null', 'sh', ...args], cwd);
    return /"thread_id":"([^"]+)"/.exec(output)[1];
  };
  const old = await ask(10, 'long ago');
  await ask(60, 'lately');
  for (const command of ['fork', 'resume']) {
    await tmux.open(command, cwd, ['codex', command, old]);
    await tmux.waitFor(command, 'echo: long ago');
    expect(await shown()).toEqual([60]);
  }
  use(61);
  // What a fork writes in its first second counts as copied.
  await setTimeout(1000);
  await say(tmux, 'fork', 'once more');
  await expect.poll(shown, { timeout: 20_000 }).toEqual([61]);
});
