/** One window of fourWriters.test.ts. It prints each edit once the store has acknowledged it. */
import { once } from 'node:events';
import { watch, writeSync } from 'node:fs';
import { addTerminal, removeTerminal } from '../../../extension/workspaces/edits';
import { WorkspaceFiles } from '../../../extension/workspaces/files';
import { moveTerminals } from '../../../extension/workspaces/moves';
import { WorkspaceStore } from '../../../extension/workspaces/store';
import { changeTerminal } from '../../support/edits';

export interface Orders {
  readonly dataFolder: string;
  readonly name: string;
  readonly rounds: number;
  /** In this round it deletes the workspace `doomed`. */
  readonly deletesAt?: number;
  readonly diesAt?: { readonly round: number; readonly during: 'add' | 'move' };
}

/** What was done to a terminal. `mayBe` announces the edit that the writer is about to die in. */
export type Report =
  | { readonly did: 'add' | 'move' | 'mayBe'; readonly id: string; readonly to: string }
  | { readonly did: 'rename'; readonly id: string; readonly name: string }
  | { readonly did: 'remove' | 'refused'; readonly id: string };

const { dataFolder, name, rounds, deletesAt, diesAt }: Orders = JSON.parse(process.argv[2] ?? '');
const files = new WorkspaceFiles(dataFolder);
const store = new WorkspaceStore(files, (error) => {
  throw error;
});
const report = (what: Report): void => void writeSync(1, `${JSON.stringify(what)}\n`);

/** Called with the lock held, so the next file to appear is this writer's own. */
function dieWhenWritten(file: RegExp): void {
  watch(files.folder, (_, name) => file.test(name ?? '') && process.kill(process.pid, 'SIGKILL'));
}

async function add(id: string, to: string, fatal = false): Promise<void> {
  await store.update(to, (workspace) => {
    if (fatal) {
      report({ did: 'mayBe', id, to });
      dieWhenWritten(new RegExp(`^${to}\\.json\\.tmp`));
    }
    return addTerminal({ kind: 'plain', id, name: id, cwd: dataFolder })(workspace);
  });
  report({ did: 'add', id, to });
}

async function move(id: string, from: string, to: string, fatal: boolean): Promise<void> {
  await store.updateTogether([from, to], (workspaces) => {
    if (fatal) {
      report({ did: 'mayBe', id, to });
      dieWhenWritten(new RegExp(`^(${from}|${to})\\.json$`));
    }
    return moveTerminals({ terminalIds: [id], to })(workspaces);
  });
  report({ did: 'move', id, to });
}

async function addToDoomed(id: string): Promise<void> {
  try {
    await add(id, 'doomed');
  } catch (error) {
    if (!String(error).includes('no longer exists')) throw error;
    report({ did: 'refused', id });
  }
}

await store.reload();
process.send?.('ready');
await once(process, 'message');

for (let round = 0; round < rounds; round++) {
  const id = `${name}-${round}`;
  const [from, to] = round % 2 === 0 ? (['left', 'right'] as const) : (['right', 'left'] as const);
  const fatal = diesAt?.round === round ? diesAt.during : undefined;

  await add(id, from, fatal === 'add');
  await store.updateTerminal(id, changeTerminal({ name: `${id} renamed` }));
  report({ did: 'rename', id, name: `${id} renamed` });
  await move(id, from, to, fatal === 'move');
  if (round % 3 === 0) {
    await store.update(to, removeTerminal(id));
    report({ did: 'remove', id });
  }
  await addToDoomed(`${id}-doomed`);
  if (round === deletesAt) await store.manage((files) => files.trash('doomed'));
}
store.dispose();
process.disconnect();
