import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Machine } from '../../support/machine/machine';
import { killTrees } from '../../support/machine/processes';
import type { Tmux } from '../../support/machine/tmux';
import { until } from '../../support/until';
import { costsOfTree, type ProcessCost, sum } from './processTree';

export interface Launch {
  readonly agent: 'claude' | 'codex';
  readonly cwd: string;
  readonly flags: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** A tool of each server, which the request must offer. */
  readonly offers: readonly string[];
  /** Made in a second turn, before a second measurement. The last may be left waiting. */
  readonly calls?: readonly [string, object][];
}

export interface Figures {
  readonly tokens: number;
  readonly treeMb: number;
  /** Of the whole tree: until it waits for a prompt, and until it has answered one. */
  readonly startCpu: number;
  readonly treeCpu: number;
  /** Of the tool servers alone. */
  readonly serversMb: number;
  readonly serversPrivateMb: number;
  readonly serversCpu: number;
  /** After the calls. */
  readonly usedServersMb: number;
  readonly usedTreeMb: number;
}

const READY = { claude: '❯', codex: '›' };
const SETTLE_MS = 4000;
const CHARACTERS_A_TOKEN = 4;
let count = 0;

/** All at once, so that they meet the same load. None ends early, which would leave its shared pages to the rest. */
export async function round(
  machine: Machine,
  tmux: Tmux,
  launches: Record<string, Launch>,
): Promise<Record<string, Figures>> {
  const trials = Object.entries(launches).map(async ([name, launch]) => [
    name,
    await trial(machine, tmux, launch),
  ]);
  const figures = Object.fromEntries(await Promise.all(trials));
  await killTrees((await tmux.run('list-panes', '-a', '-F', '#{pane_pid}')).match(/\d+/g).map(Number));
  return figures;
}

/** Starts an agent in a terminal, and measures it once it has answered one prompt. */
async function trial(machine: Machine, tmux: Tmux, launch: Launch): Promise<Figures> {
  const { agent, cwd, flags, env, offers, calls } = launch;
  const name = `trial-${String(++count).padStart(4, '0')}`;
  const model = machine.models[agent];
  const variables = Object.entries(env).map((pair) => pair.join('='));
  await tmux.open(name, cwd, [...variables, agent, ...flags]);
  const pid = Number(await tmux.run('display-message', '-p', '-t', name, '#{pane_pid}'));
  await tmux.waitFor(name, READY[agent]);
  await sleep(SETTLE_MS);
  const startCpu = total(await costsOfTree(pid), 'cpu');
  await tmux.submitPrompt(name, name);
  const sent = JSON.stringify((await model.received(name)).body);
  for (const tool of offers) assert(sent.includes(tool), `${agent} was not offered ${tool}`);
  await tmux.waitFor(name, `echo: ${name}`);
  await sleep(SETTLE_MS);
  const tree = await costsOfTree(pid);
  const servers = tree.filter(isServer);
  assert.equal(servers.length, offers.length);

  // A bare agent has a second turn too, so that it has grown by as much.
  const second = `${name}-second`;
  await tmux.submitPrompt(name, `${second}\nsteps ${JSON.stringify(calls ?? [])}`);
  const isAtLast = async () => (await model.received(second)).toolResults.length >= (calls?.length ?? 0) - 1;
  await until('the last call', isAtLast);
  await sleep(SETTLE_MS);
  const used = await costsOfTree(pid);
  return {
    tokens: sent.length / CHARACTERS_A_TOKEN,
    treeMb: total(tree, 'pssMb'),
    startCpu,
    treeCpu: total(tree, 'cpu'),
    serversMb: total(servers, 'pssMb'),
    serversPrivateMb: total(servers, 'privateMb'),
    serversCpu: total(servers, 'cpu'),
    usedServersMb: total(used.filter(isServer), 'pssMb'),
    usedTreeMb: total(used, 'pssMb'),
  };
}

const isServer = ({ command }: ProcessCost): boolean => /-server\.(cjs|sh)\b/.test(command);

const total = (costs: readonly ProcessCost[], key: 'pssMb' | 'privateMb' | 'cpu'): number =>
  sum(costs.map((cost) => cost[key]));
