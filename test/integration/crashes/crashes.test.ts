// CRASH_SEQUENCES=200 makes the long run, and CRASH_SEED another one. A seed fixes the orders, not their timing.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, test } from 'vitest';
import { WorkspaceFiles } from '../../../extension/workspaces/files';
import { takeInventory } from '../../../extension/workspaces/inventory';
import { agentTerminal, uuid, workspace } from '../../support/builders';
import { claude, writeClaude } from '../../support/transcripts';
import { until } from '../../support/until';
import { buildWindow, Machine } from './machine';
import { EDITS, PLACES, Promises } from './promises';

const SEQUENCES = Number(process.env.CRASH_SEQUENCES ?? 3);
const SEED = Number(process.env.CRASH_SEED ?? 1);
const WINDOWS = 3;
/** Each kill can leave a lock to go stale. */
const TIMEOUT_MS = 240_000;

/** Two conversations are saved twice, and one has had no message. */
const SESSIONS = { a1: 'a', b1: 'b', a2: 'a', c1: 'c', b2: 'b', unused: 'd' };
const AGENTS = Object.keys(SESSIONS);

const exactly = <Value>(count: number, each: fc.Arbitrary<Value>) =>
  fc.array(each, { minLength: count, maxLength: count });
/** Every window gets its orders at once, and the kill falls among them. */
const round = fc.record({
  edits: exactly(4 * WINDOWS, fc.record({ edit: fc.constantFrom(...EDITS), pick: fc.nat(1000) })),
  launches: exactly(WINDOWS, fc.shuffledSubarray(AGENTS, { minLength: 2, maxLength: 4 })),
  /** Edits hold each window up for a different time, so launches collide most without them. */
  launchesLead: fc.boolean(),
  kill: fc.record({
    window: fc.nat(WINDOWS - 1),
    /** 0 is its launch, and the rest are its edits. */
    afterOrder: fc.nat(3),
    afterMs: fc.nat(10),
    agentsToo: fc.boolean(),
  }),
});
const sequences = fc.sample(exactly(3, round), {
  seed: SEED,
  numRuns: SEQUENCES,
  unbiased: true,
});

const totals = { acknowledged: 0, cutShort: 0, refused: 0, kills: 0, agents: 0 };
let program: string;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'aiw-'));
  program = await buildWindow(folder);
  return () => rmSync(folder, { recursive: true });
}, 60_000);

afterAll(() => {
  if (process.env.CRASH_SEQUENCES) console.log(totals);
});

async function furnish({ home }: Machine) {
  const terminals = Object.entries(SESSIONS).map(([id, digit]) => {
    const [cwd, recorded] = [join(home, id), id !== 'unused'];
    mkdirSync(cwd);
    if (recorded) writeClaude(join(home, '.claude'), uuid(digit), [claude.user('hello')]);
    return agentTerminal(id, { mark: id, cwd, session: { id: uuid(digit), recorded } });
  });
  const workspaces = PLACES.map((id, index) => workspace(id, terminals.slice(index * 2, index * 2 + 2)));
  const files = new WorkspaceFiles(join(home, '.ai-workspace'));
  for (const each of workspaces) await files.create(each);
  return { files, promises: new Promises(workspaces) };
}

test.concurrent.for(sequences.map((rounds, index) => ({ number: index + 1, rounds })))(
  `sequence $number of seed ${SEED} loses no acknowledged edit, and resumes nothing twice`,
  { timeout: TIMEOUT_MS },
  async ({ rounds }, { expect, onTestFinished }) => {
    const machine = new Machine(program);
    onTestFinished(() => machine.dispose());
    const { files, promises } = await furnish(machine);
    const windows = await Promise.all(
      Array.from({ length: WINDOWS }, (_, place) => machine.openWindow(place)),
    );
    const failures: string[] = [];

    for (const { edits, launches, launchesLead, kill } of rounds) {
      const launched = launches.map((ids, place) => windows[place].order({ do: 'launch', ids }));
      if (launchesLead) await Promise.race(launched);
      const answers = [
        ...launched,
        ...edits.map(async ({ edit, pick }, index) => {
          const { order, acknowledge } = promises.plan(edit, pick);
          const answer = await windows[index % WINDOWS].order(order);
          if (answer === 'done') acknowledge();
          totals[{ done: 'acknowledged', killed: 'cutShort' }[answer] ?? 'refused']++;
          return answer;
        }),
      ];
      // Tied to the victim's progress, so that it falls in mid-work on a fast machine and on a slow one.
      await answers[kill.window + WINDOWS * kill.afterOrder];
      await delay(kill.afterMs);
      await windows[kill.window].kill();
      totals.kills++;
      if (kill.agentsToo) await machine.killAgents(kill.window);
      windows[kill.window] = await machine.openWindow(kill.window);
      // Behind several stale locks in a row, a window may give up and say so.
      failures.push(
        ...(await Promise.all(answers)).filter((each) => !/^(done|killed|Another window)/.test(each)),
      );
    }

    await machine.killWindows();
    await machine.killAgents();
    const survivor = await machine.openWindow(0);
    await until('every conversation to be back', async () => {
      await survivor.order({ do: 'launch', ids: AGENTS });
      return new Set([...machine.agents.running.values()].map(({ session }) => session)).size === 4;
    });
    await survivor.kill();
    totals.agents += machine.agents.started;

    const empty = { workspaces: new Map(), readOnly: new Set<string>(), problems: [] };
    const { workspaces, problems } = await takeInventory(files, empty, ({ reason }) => failures.push(reason));
    const lost = promises.brokenIn([...workspaces.values()]);
    const found = { lost, twice: machine.agents.twice, problems, failures };
    expect(found, JSON.stringify(found)).toEqual({
      lost: [],
      twice: [],
      problems: [],
      failures: [],
    });
  },
);

test.concurrent(
  'a shutdown that ends every terminal while a save is due keeps the edit, and the terminals',
  { timeout: TIMEOUT_MS },
  async ({ expect, onTestFinished }) => {
    const machine = new Machine(program);
    onTestFinished(() => machine.dispose());
    const { files } = await furnish(machine);
    const window = await machine.openWindow(0);
    await window.order({ do: 'launch', ids: ['a1', 'b1'] });
    await until('both agents', () => machine.agents.started === 2);

    expect(await window.order({ do: 'shutDown', id: 'a1', name: 'lead' })).toBe('done');
    await window.kill();
    const terminals = [
      { name: 'lead', session: { id: uuid('a') } },
      { name: 'b1', session: { id: uuid('b') } },
    ];
    for (const folder of ['workspaces', 'last-good'] as const)
      expect(await files.read('left', folder)).toMatchObject({ workspace: { terminals } });
  },
);
