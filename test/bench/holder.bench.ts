// What a holder and its client add to an agent: memory, the echo of a key, CPU when idle, and a flood of output.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backgroundPeerIn } from '../../extension/keepAlive/peerCommand';
import type { Disposable } from '../../extension/system/events';
import { AGENT, holdersIn, Rig, shortFolder } from '../support/holder/rig';
import type { StandIn } from '../support/holder/standIn';
import type { TestTerminal } from '../support/holder/terminal';
import { Held } from '../support/machine/held';
import { PROJECT_ROOT } from '../support/project';
import { until } from '../support/until';
import { costsOfTree, sum } from './launch/processTree';
import { verdict } from './measure';

const AGENTS = Number(process.env.BENCH_AGENTS ?? 5);
const KEYS = 400;
const IDLE_SECONDS = 10;
/** V8 shrinks its heap some seconds after a program has gone quiet. */
const SETTLE_MS = 25_000;
/** Its rescans slow down after a quiet minute. */
const PEER_CALM_MS = 65_000;
const PEER_IDLE_SECONDS = 30;
/** Of 100 bytes each. */
const FLOOD_LINES = 200_000;
const MEMORY_TARGET_MB = 30;
const ECHO_TARGET_MS = 5;

interface Shown {
  readonly terminal: TestTerminal;
  readonly agent: StandIn;
}
type Kept = Awaited<ReturnType<Rig['launch']>>;

const keepers: Disposable[] = [];
const data = await shortFolder();
const holders = holdersIn(data);
const rigs = await Promise.all(Array.from({ length: AGENTS + 1 }, () => Rig.create(holders)));
try {
  const plain = {
    terminal: await rigs[0].run(AGENT, { draws: false }),
    agent: await rigs[0].standIns.next(),
  };
  const held: Kept[] = [];
  for (const rig of rigs.slice(1)) held.push(await launchKept(rig));
  console.log(
    `${AGENTS} held agents at 120x40, each with a keeper that watches, on Node ${process.versions.node}:`,
  );
  await reportMemory('on the alternate screen', held);
  await reportEcho(plain, held[0]);
  await reportFlood(plain, held[0]);
  for (const { agent } of held) await agent.do('print', '\x1b[?1049l');
  for (const { agent } of held) await agent.do('flood', { lines: 2000 });
  await sleep(SETTLE_MS);
  await reportMemory('with full scrollback, the first after its flood', held);
  const before = await cpuOf(held);
  await sleep(IDLE_SECONDS * 1000);
  const idleMs = ((await cpuOf(held)) - before) * 1000;
  console.log(`CPU of all in ${IDLE_SECONDS} idle seconds: ${idleMs.toFixed(1)} ms`);
  await reportPeer(rigs[0]);
} finally {
  for (const rig of rigs) await rig.dispose();
  await new Held(data).killAll();
  await rm(data, { recursive: true, force: true });
}

async function launchKept(rig: Rig): Promise<Kept> {
  const held = await rig.launch({ cols: 120, rows: 40, draws: false });
  const keeper = await holders.keep(held.holder.id, { rank: 'tab', stays: true, watches: true });
  keeper.onDidPrint(() => undefined);
  keepers.push(keeper);
  await held.agent.do('print', '\x1b[?1049h');
  await held.agent.do('flood', { lines: 500 });
  return held;
}

/** The holder, its shell and the client, without the agent. */
async function costsOf({ holder }: Kept) {
  const trees = await Promise.all([holder.process.pid, holder.clientPid!].map(costsOfTree));
  return trees.flat().filter(({ command }) => !command.includes('standInAgent'));
}

async function cpuOf(held: readonly Kept[]): Promise<number> {
  return sum((await Promise.all(held.map(costsOf))).flat().map(({ cpu }) => cpu));
}

async function reportMemory(when: string, held: readonly Kept[]): Promise<void> {
  const parts = (await Promise.all(held.map(costsOf))).map((costs) => costs.map(({ pssMb }) => pssMb));
  const each = parts.map(sum);
  const figures = `${each.map((mb) => mb.toFixed(1)).join(', ')} MB`;
  const split = `the last is ${parts
    .at(-1)!
    .map((mb) => mb.toFixed(1))
    .join(' + ')}`;
  console.log(`PSS ${when}: ${figures} (${split}; ${verdict(Math.max(...each), MEMORY_TARGET_MB)})`);
}

function echoMs({ terminal }: Shown): Promise<number> {
  const start = performance.now();
  return new Promise((resolve) => {
    const listener = terminal.pty.onData(() => {
      listener.dispose();
      resolve(performance.now() - start);
    });
    terminal.type('x');
  });
}

/** In turns, so that a busy moment hurts both alike. */
async function reportEcho(plain: Shown, held: Shown): Promise<void> {
  const times: [number[], number[]] = [[], []];
  for (let key = 0; key < 2 * KEYS; key++) {
    await sleep(10);
    times[key % 2].push(await echoMs(key % 2 ? held : plain));
  }
  for (const share of [0.5, 0.95]) {
    const [bare, ours] = times.map((each) => each.toSorted((a, b) => a - b)[Math.floor(KEYS * share)]);
    const figures = `${ours.toFixed(2)} to ${bare.toFixed(2)}; ${verdict(ours - bare, ECHO_TARGET_MS)}`;
    console.log(`Added echo, percentile ${share * 100}: ${(ours - bare).toFixed(2)} ms (${figures})`);
  }
}

/** Returns the seconds that it took. */
async function flood({ terminal, agent }: Shown): Promise<number> {
  terminal.output = '';
  const start = performance.now();
  await agent.do('flood', { lines: FLOOD_LINES });
  await agent.do('print', 'the end');
  await until('the end', () => terminal.output.endsWith('the end'));
  const seconds = (performance.now() - start) / 1000;
  const numbers = [...terminal.output.matchAll(/\[32m(\d+).\[0m é\.+\r\n/g)].map(([, number]) =>
    Number(number),
  );
  assert(
    numbers.length === FLOOD_LINES && numbers.every((number, index) => number === index),
    'Output was lost',
  );
  return seconds;
}

async function reportFlood(plain: Shown, held: Kept): Promise<void> {
  const pids = [held.holder.process.pid, held.holder.clientPid];
  const pssMb = (pid?: number) =>
    Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))![1]) / 1024;
  const bare = await flood(plain);
  const before = await cpuOf([held]);
  let peakMb = 0;
  const sampling = setInterval(() => (peakMb = Math.max(peakMb, sum(pids.map(pssMb)))), 50);
  const ours = await flood(held).finally(() => clearInterval(sampling));
  const cpu = (await cpuOf([held])) - before;
  const times = `${ours.toFixed(1)} s to ${bare.toFixed(1)} s plain, ${cpu.toFixed(1)} s of CPU`;
  console.log(`A 20 MB flood: nothing lost, ${times}, peak PSS ${peakMb.toFixed(1)} MB`);
}

/** The holders start it themselves, once their keepers have gone. */
async function reportPeer({ env }: Rig): Promise<void> {
  await holders.setBackgroundPeer(
    backgroundPeerIn(join(PROJECT_ROOT, 'dist'), { ...env, AI_WORKSPACE_HOME: data }),
  );
  const start = performance.now();
  for (const keeper of keepers) keeper.dispose();
  const pid = await until('the peer', async () => (await new Held(data).peers())[0]);
  const seconds = (performance.now() - start) / 1000;
  await sleep(PEER_CALM_MS);
  const [before] = await costsOfTree(pid);
  await sleep(PEER_IDLE_SECONDS * 1000);
  const [{ cpu, pssMb }] = await costsOfTree(pid);
  const share = (100 * (cpu - before.cpu)) / PEER_IDLE_SECONDS;
  console.log(
    `The background peer: up after ${seconds.toFixed(1)} s, PSS ${pssMb.toFixed(0)} MB, idle at ${share.toFixed(2)}% of a core`,
  );
  process.kill(pid, 'SIGKILL');
}
