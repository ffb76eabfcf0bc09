// The crash test for agents with no editor. CRASH_SEQUENCES and CRASH_SEED work as in crashes.test.ts.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { test } from 'vitest';
import { expectedTranscript } from '../../../extension/agents/claude/transcript';
import { commandLineIn } from '../../support/cli';
import { shortFolder } from '../../support/holder/rig';
import { Held } from '../../support/machine/held';
import { until } from '../../support/until';

const SEQUENCES = Number(process.env.CRASH_SEQUENCES ?? 1);
const SEED = Number(process.env.CRASH_SEED ?? 1);
const NAMES = ['api', 'web'];

/** A message is saved at once, and goes to the inbox only when its agent has rested for a moment. */
const kill = fc.record({ afterMs: fc.nat(2000), agent: fc.nat(NAMES.length - 1) });
const sequences = fc.sample(
  fc.tuple(fc.shuffledSubarray(['peer', 'holder', 'both'], { minLength: 3 }), fc.tuple(kill, kill, kill)),
  { seed: SEED, numRuns: SEQUENCES, unbiased: true },
);

test.concurrent.for(sequences.map(([victims, kills], index) => ({ number: index + 1, victims, kills })))(
  `sequence $number of seed ${SEED}: a killed holder or peer loses no conversation, and delivers nothing twice`,
  { timeout: 300_000 },
  async ({ victims, kills }, { expect, onTestFinished }) => {
    const home = await shortFolder();
    const held = new Held(join(home, '.ai-workspace'));
    onTestFinished(async () => {
      await held.killAll();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    });
    mkdirSync(join(home, 'bin'));
    const talker = join(import.meta.dirname, 'talker.mjs');
    writeFileSync(join(home, 'bin', 'claude'), `#!/bin/sh\nexec '${process.execPath}' '${talker}' "$@"\n`, {
      mode: 0o755,
    });
    const { run, json } = commandLineIn(home, {
      HOME: home,
      PATH: `${home}/bin:/usr/bin:/bin`,
      SHELL: '/bin/sh',
    });
    const agents = [];
    for (const name of NAMES)
      agents.push(await json('new', 'claude', `first of ${name}`, '--name', name, '--workspace', 'shop'));

    const sent: { agent: number; text: string; wasDelivered: boolean }[] = [];
    const send = async (agent: number, text: string) => {
      const { stdout } = await run('send', NAMES[agent], text, '--json');
      sent.push({ agent, text, wasDelivered: stdout.includes('delivered') });
    };
    for (const [round, victim] of victims.entries()) {
      const sending = NAMES.map((_, agent) => send(agent, `task ${round} of ${agent}.`));
      await delay(kills[round].afterMs);
      const holder = (await held.holders()).find(
        ({ terminalId }) => terminalId === agents[kills[round].agent].terminalId,
      );
      const pids = [
        ...(victim === 'holder' ? [] : await held.peers()),
        ...(victim === 'peer' ? [] : [holder.process.pid]),
      ];
      for (const pid of pids) process.kill(pid, 'SIGKILL');
      await until(
        'both to run again',
        async () => {
          await run('open', 'shop');
          return (await held.holders()).length === NAMES.length;
        },
        60_000,
      );
      await Promise.all(sending);
    }
    await Promise.all(NAMES.map((_, agent) => send(agent, `last of ${agent}.`)));

    const transcripts = agents.map(({ sessionId }) =>
      readFileSync(expectedTranscript(join(home, '.claude'), home, sessionId), 'utf8'),
    );
    const timesOf = ({ agent, text }) => transcripts[agent].split(text).length - 1;
    expect({
      sessions: (await json('workspaces'))[0].terminals.map(({ sessionId, status }) => [sessionId, status]),
      ranTwice: existsSync(join(home, 'twice')),
      repeated: [...sent, ...NAMES.map((name, agent) => ({ agent, text: `first of ${name}` }))].filter(
        (each) => timesOf(each) > 1,
      ),
      missing: sent.filter(
        (each) => (each.wasDelivered || each.text.startsWith('last')) && timesOf(each) === 0,
      ),
    }).toEqual({
      sessions: agents.map(({ sessionId }) => [sessionId, 'idle']),
      ranTwice: false,
      repeated: [],
      missing: [],
    });
  },
);
