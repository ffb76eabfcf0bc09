import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { allTerminals } from '../../../extension/workspaces/lookup';
import { workspace } from '../../support/builders';
import { storageWith } from './storage';
import type { Orders, Report } from './writer';

const ROUNDS = 12;
/** Each kill leaves a lock to go stale, and a busy machine is slow to sync files. */
const TIMEOUT_MS = 180_000;

async function startWriter(orders: Orders) {
  const child = fork(new URL('writer.ts', import.meta.url), [JSON.stringify(orders)], {
    execArgv: ['--import', 'tsx'],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stdout!)]);
  await Promise.race([once(child, 'message'), ended]);
  return async function run() {
    child.send('go');
    const [[code, signal], output] = await ended;
    const lines = output.split('\n').slice(0, -1);
    return { exit: signal ?? code, reports: lines.map((line): Report => JSON.parse(line)) };
  };
}

/** Each terminal that was promised, and each that a killed writer may or may not have left. */
function replay(reports: readonly Report[]) {
  const terminals = new Map<string, { name: string; place: string }>();
  const possible: string[] = [];
  for (const report of reports) {
    const { id } = report;
    const { name = id, place = '' } = terminals.get(id) ?? {};
    if (report.did === 'add' || report.did === 'move') terminals.set(id, { name, place: report.to });
    if (report.did === 'rename') terminals.set(id, { name: report.name, place });
    if (report.did === 'remove') terminals.delete(id);
    if (report.did === 'mayBe') possible.push(`${report.to}: ${name}`);
  }
  return { promised: [...terminals.values()].map(({ name, place }) => `${place}: ${name}`), possible };
}

it('four writers, two killed, lose no edit and resurrect nothing', { timeout: TIMEOUT_MS }, async () => {
  const { folder, open } = await storageWith(workspace('left'), workspace('right'), workspace('doomed'));
  const common = { dataFolder: folder, rounds: ROUNDS };
  const writers = await Promise.all([
    startWriter({ ...common, name: 'a', deletesAt: 5 }),
    startWriter({ ...common, name: 'b' }),
    startWriter({ ...common, name: 'c', diesAt: { round: 4, during: 'add' } }),
    startWriter({ ...common, name: 'd', diesAt: { round: 7, during: 'move' } }),
  ]);
  const results = await Promise.all(writers.map((run) => run()));
  expect(results.map(({ exit }) => exit)).toEqual([0, 0, 'SIGKILL', 'SIGKILL']);
  const reports = results.flatMap(({ reports }) => reports);
  const { promised, possible } = replay(reports);

  const { store, warnings } = await open();
  const trash = join(folder, 'trash');
  const trashed = readdirSync(trash).map((name) => JSON.parse(readFileSync(join(trash, name), 'utf8')));
  const found = allTerminals([...store.workspaces, ...trashed]).map(
    ({ workspace, terminal }) => `${workspace.id}: ${terminal.name}`,
  );

  expect(found.filter((each) => !possible.includes(each)).sort()).toEqual(promised.sort());
  expect(store).toMatchObject({ workspaces: [{ id: 'left' }, { id: 'right' }], problems: [] });
  expect(reports).toContainEqual({ did: 'refused', id: `a-${ROUNDS - 1}-doomed` });
  expect(warnings).toEqual([]);
});
