// What a turn costs the extension host, under a session with no subagents and one with thousands of finished ones.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createProcesses } from '../../../extension/system/processes';
import { Product } from '../../e2e/product';
import { test } from '../../support/fixtures';
import { registerClaude } from '../../support/registry';
import { claude, claudeTurns, jsonLines, writeClaude } from '../../support/transcripts';
import { times } from '../history/dice';
import { gauged, percentile, report, reportStall } from './rig';

const FINISHED = 5000;
const ROUNDS = 3;
const TURNS = 10;
/** Between a turn's steps, so that each is seen by itself. */
const STEP_MS = 100;

test('a turn under thousands of finished subagents', async ({ editor, machine }) => {
  const home = path.join(machine.home, '.claude');
  const startedAt = Date.now();

  async function startSession(finished: number) {
    const sessionId = randomUUID();
    const program = machine.spawn('sleep', ['3600']);
    const owner = await createProcesses(process.platform).find(program.pid);
    const file = writeClaude(home, sessionId, claudeTurns(5));
    const folder = path.join(file.replace(/\.jsonl$/, ''), 'subagents');
    mkdirSync(folder, { recursive: true });
    const writeSubagent = (id: string, finished: boolean) => {
      writeFileSync(path.join(folder, `agent-${id}.meta.json`), JSON.stringify({ finished }));
      appendFileSync(path.join(folder, `agent-${id}.jsonl`), jsonLines([claude.user('Look')]));
    };
    times(finished, (index) => writeSubagent(`a${index}`, true));
    const register = (status: string) =>
      registerClaude(home, owner, { sessionId, status, sessionSince: startedAt });
    register('idle');
    return { sessionId, program, file, register, writeSubagent };
  }

  const product = await Product.open(editor);
  await product.showTab('Sessions');
  const untilShown = (id: string, status: string) =>
    product.dashboard.locator(`.session[data-session-id="${id}"][data-status="${status}"]`).waitFor();

  // One at a time, since each scan covers every session of a config folder.
  async function costOfTurns(finished: number) {
    const { sessionId, program, file, register, writeSubagent } = await startSession(finished);
    async function turn(startsSubagent: boolean): Promise<void> {
      register('busy');
      await untilShown(sessionId, 'working');
      const subagent = randomUUID().slice(0, 8);
      if (startsSubagent) {
        writeSubagent(subagent, false);
        await untilShown(subagent, 'working');
      }
      for (const record of claudeTurns(2)) {
        appendFileSync(file, jsonLines([record]));
        await sleep(STEP_MS);
      }
      if (startsSubagent) writeSubagent(subagent, true);
      register('idle');
      await untilShown(sessionId, 'idle');
    }
    async function median(startsSubagent: boolean): Promise<number> {
      const costs: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        const { cpuMs } = await gauged(
          product.window,
          `turns-${finished}-${startsSubagent}`,
          async () => {
            for (let index = 0; index < TURNS; index++) await turn(startsSubagent);
          },
          { stalls: false },
        );
        costs.push(cpuMs / TURNS);
      }
      return percentile(costs, 0.5);
    }
    reportStall(`the first turn under ${finished}`, await gauged(product.window, 'first', () => turn(true)));
    const costs = { plain: await median(false), starting: await median(true) };
    program.kill();
    return costs;
  }

  await costOfTurns(0); // while V8 is still optimising
  const [none, many] = [await costOfTurns(0), await costOfTurns(FINISHED)];
  const under = `under ${FINISHED} finished subagents, to one under none`;
  report(`A turn ${under} (${none.plain.toFixed(1)} ms)`, many.plain / none.plain, '×', 1.5);
  report(
    `One that starts a subagent (${none.starting.toFixed(1)} ms)`,
    many.starting / none.starting,
    '×',
    1.5,
  );
});
