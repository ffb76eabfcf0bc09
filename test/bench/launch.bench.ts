// What a launch's extras cost: the real agents with what our terminals get, beside the same agents bare.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { THREAD_TOOLS } from '../../extension/agents/extras';
import { LaunchFiles } from '../../extension/launch/launchFiles';
import { briefingOf } from '../../extension/launch/roles/briefing';
import { Machine } from '../support/machine/machine';
import { Tmux } from '../support/machine/tmux';
import { PROJECT_ROOT } from '../support/project';
import { releasedPackage } from '../support/setup/releases';
import { type Figures, type Launch, round } from './launch/trial';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 15);
/** Its plugin starts the whole thread server with every launch. */
const BASELINE = 'e9649b3';
const ROLE_TARGET_MB = 32;

const baselinePlugin = join(dirname(await releasedPackage(BASELINE)), 'dist', 'plugin');
const machine = await Machine.create();
try {
  const tmux = await Tmux.start(machine);
  // As the editor does, it keeps the runtime's pages shared.
  machine.spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  const launches = await launchesOn(machine);
  const rounds: Record<string, Figures>[] = [];
  while (rounds.length < ROUNDS) rounds.push(await round(machine, tmux, launches));
  const added = Object.fromEntries(
    Object.entries(launches)
      .filter(([name, { agent }]) => name !== agent)
      .map(([name, { agent }]) => [name, medianAdded(rounds, name, agent)]),
  );
  console.log(`Added to a bare launch, as the median of ${ROUNDS} rounds, on Node ${process.versions.node}:`);
  console.table(added);
  for (const name of ['claude, default', 'claude, with threads'])
    for (const key of ['serversMb', 'treeMb', 'serversCpu', 'startCpu', 'tokens'] as const) {
      const ratio = added[name][key] / added['claude, baseline'][key];
      console.log(`${name}: ${key} ${ratio.toFixed(2)}× the baseline (${verdict(ratio, 1 / 3)})`);
    }
  for (const name of ['claude, role', 'codex, role'])
    for (const key of ['treeMb', 'usedTreeMb'] as const)
      console.log(`${name}: ${key} ${added[name][key]} (${verdict(added[name][key], ROLE_TARGET_MB)})`);
} finally {
  await machine.dispose();
}

async function launchesOn({ home }: Machine): Promise<Record<string, Launch>> {
  const [shop, note] = [await machine.addProject('shop'), await machine.addProject('note')];
  mkdirSync(join(note, 'threads'));
  const lead = briefingOf({ id: 'lead', name: 'Lead', kind: 'orchestrator' }, '');
  let terminals = 0;

  /** By default with the default settings. */
  async function given(
    agent: Launch['agent'],
    cwd: string,
    { threads = agent === 'claude', role = false, history = 'off' } = {},
  ) {
    const files = new LaunchFiles({
      ...{ dataFolder: join(home, '.ai-workspace'), editorId: 'code', userHome: home },
      ...{ platform: process.platform, bundleFolder: join(PROJECT_ROOT, 'dist') },
      settings: { usesHooks: () => true, usesThreads: () => threads, historyTools: () => history },
    });
    const id = `terminal-${++terminals}`;
    const terminal = { kind: 'agent', id, name: id, agent, cwd, flags: [], fullAccess: false } as const;
    const { flags, env } = await files.write(terminal, role ? lead : undefined, own(agent));
    const offers = [threads && 'set_workspace', role && 'list_agents'].filter((tool) => tool !== false);
    return { agent, cwd, flags, env, offers };
  }
  const own = (agent: Launch['agent']) => (agent === 'codex' ? ['--no-daemon'] : []);
  const bare = (agent: Launch['agent']) => ({ agent, cwd: shop, flags: own(agent), env: {}, offers: [] });
  const hooks = await given('claude', shop, { threads: false });
  const team: [string, object] = ['mcp__workspace_team__list_agents', {}];
  return {
    claude: bare('claude'),
    'claude, hooks alone': hooks,
    'claude, baseline': {
      ...hooks,
      flags: [...hooks.flags, `--plugin-dir=${baselinePlugin}`],
      offers: ['set_workspace'],
    },
    'claude, default': await given('claude', shop),
    'claude, with threads': { ...(await given('claude', note)), calls: [[`${THREAD_TOOLS}__list`, {}]] },
    'claude, history on': await given('claude', shop, { history: 'ownAccount' }),
    'claude, role': { ...(await given('claude', shop, { role: true })), calls: [team] },
    codex: bare('codex'),
    'codex, role': { ...(await given('codex', shop, { role: true })), calls: [team] },
  };
}

function medianAdded(rounds: Record<string, Figures>[], name: string, bare: string): Figures {
  const medians = Object.keys(rounds[0][name]).map((key) => {
    const differences = rounds.map((each) => each[name][key] - each[bare][key]).sort((a, b) => a - b);
    return [key, Number(differences[Math.floor(rounds.length / 2)].toPrecision(3))];
  });
  return Object.fromEntries(medians);
}

function verdict(value: number, target: number): string {
  return `target ${Number(target.toFixed(2))}, ${value <= target ? 'met' : 'MISSED'}`;
}
