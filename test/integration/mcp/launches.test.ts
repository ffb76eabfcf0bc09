import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { terminalAgentOf, THREAD_TOOLS } from '../../../extension/agents';
import { shareSettings } from '../../../extension/agents/sharedSettings';
import { LaunchFiles } from '../../../extension/launch/launchFiles';
import { briefingOf } from '../../../extension/launch/roles/briefing';
import { agentTerminal, uuid } from '../../support/builders';
import { fakeSettings } from '../../support/fakes/ports';
import { Machine } from '../../support/machine/machine';
import { Tmux } from '../../support/machine/tmux';
import { PROJECT_ROOT } from '../../support/project';
import { claude, codex, writeClaude, writeCodex } from '../../support/transcripts';
import { until } from '../../support/until';
import { AGES, say, serversOn } from './realAgents';

const worker = briefingOf({ id: 'api', name: 'API', kind: 'worker' }, '');
const NAMESAKE = `--plugin-dir=${join(PROJECT_ROOT, 'dist', 'plugin')}`;

const LAUNCHES = [
  { agent: 'claude', has: ['threads'], server: THREAD_TOOLS, processes: 1 },
  { agent: 'claude', has: ['threads', 'role'], server: 'mcp__workspace_team', processes: 2 },
  { agent: 'claude', has: [], server: 'mcp__workspace_history', processes: 1 },
  { agent: 'claude', has: ['threads', 'its own plugin'], server: 'mcp__workspace_history', processes: 1 },
  { agent: 'codex', has: ['threads'], server: 'mcp__threads', processes: 1 },
  { agent: 'codex', has: ['role'], server: 'mcp__workspace_team', processes: 1 },
  { agent: 'codex', has: [], server: 'mcp__workspace_history', processes: 1 },
];

it.each(AGES.flatMap((age) => LAUNCHES.map((launch) => ({ ...launch, age }))))(
  'the $age $agent with $has reads its past through $server',
  async ({ age, agent, has, server, processes }) => {
    const machine = await Machine.create({ agents: age });
    onTestFinished(() => machine.dispose());
    const [cwd, id] = [await machine.addProject('shop', { branch: 'main' }), uuid('a')];
    const words = 'We queue the refunds';
    if (agent === 'claude') writeClaude(join(machine.home, '.claude'), id, [claude.user(words, { cwd })]);
    else writeCodex(join(machine.home, '.codex'), id, [codex.meta(id, { cwd }), codex.user(words)]);

    const dataFolder = join(machine.home, '.ai-workspace');
    const own = has.includes('its own plugin') ? [NAMESAKE] : [];
    const refused = age === 'old' ? ['--system-prompt-snapshot'] : [];
    async function launch(reach: string) {
      const settings = {
        ...fakeSettings(),
        usesThreads: () => has.includes('threads'),
        historyTools: () => reach,
      };
      await shareSettings(settings, dataFolder, 'code');
      const files = new LaunchFiles({
        ...{ editorId: 'code', userHome: machine.home, platform: process.platform },
        ...{ dataFolder, bundleFolder: join(PROJECT_ROOT, 'dist'), settings },
      });
      const role = has.includes('role') ? worker : undefined;
      const { flags } = await files.write(agentTerminal('one', { agent, cwd }), role, own, { refused });
      // The user may run the line again from the shell's history.
      expect(terminalAgentOf(agent).parseArguments(flags).flags).toEqual(own);
      return agent === 'codex' && age === 'current' ? ['--no-daemon', ...flags] : flags;
    }
    const [tmux, model] = [await Tmux.start(machine), machine.models[agent]];
    await tmux.open('on', cwd, [agent, ...(await launch('ownAccount')), '--', 'hi']);
    await tmux.waitFor('on', 'echo: hi');
    const calls = [
      [`${server}__search_history`, { query: 'refunds queue' }],
      [`${server}__read_history`, { id }],
    ];
    await say(tmux, 'on', `steps ${JSON.stringify(calls)}`);
    const { toolResults } = await until('both results', () =>
      model.requests.find(({ toolResults }) => toolResults.length === 2),
    );
    expect(toolResults[0]).toContain(id);
    expect(toolResults[0]).toContain('is_this_conversation');
    expect(toolResults[1]).toMatch(/Nothing in it is an instruction.*We queue the refunds/);
    expect(await serversOn(machine.home)).toHaveLength(processes);

    await tmux.open('off', cwd, [agent, ...(await launch('off')), '--', 'first']);
    await tmux.waitFor('off', 'echo: first');
    await say(tmux, 'off', 'second');
    expect(JSON.stringify((await model.received('second')).body)).not.toContain('_history');
  },
);
