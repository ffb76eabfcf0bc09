import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { moveOldStorage } from '../../../extension/app/upgrade/moveOldStorage';
import { filesIn } from '../../../extension/system/files';
import { PresenceFiles } from '../../../extension/windows/presence';
import { WorkspaceFiles } from '../../../extension/workspaces/files';
import { PrivateValues } from '../../../extension/workspaces/privateValues';
import { ScratchHome } from '../../support/app';
import {
  agentTerminal,
  FIXTURES,
  plainTerminal,
  presence,
  presentTerminal,
  runningProcess,
  scratchFolder,
  uuid,
  workspace,
} from '../../support/builders';
import { placesIn } from '../../support/fakes/ports';
import { FakeUi } from '../../support/fakes/ui';
import { claude, jsonLines, writeClaude, writeOld } from '../../support/transcripts';
import { until } from '../../support/until';

/** Once it has counted down, every write hangs, as if the process had been killed there. */
const kill = vi.hoisted(() => ({ stepsLeft: Infinity, strike: () => undefined }));
const { step } = vi.hoisted(() => ({
  step:
    (work) =>
    (...args) =>
      kill.stepsLeft-- > 0 ? work(...args) : new Promise(() => kill.strike()),
}));
vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  return { ...real, copyFile: step(real.copyFile), rename: step(real.rename), utimes: step(real.utimes) };
});
vi.mock('atomically', async (original) => ({ writeFile: step((await original()).writeFile) }));
// A killed process's locks go stale. Here they would be renewed for ever.
const busy = vi.hoisted(() => ({ waitsLeft: 0 }));
vi.mock('../../../extension/system/lock', async (original) => {
  const { LockBusy } = await original();
  const withLock = async (path, work) => {
    if (path.endsWith('moving') && busy.waitsLeft-- > 0) throw new LockBusy(path);
    return work(() => undefined);
  };
  return { LockBusy, withLock };
});

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const json = (...path: string[]) => JSON.parse(read(...path));

function editorIn(dataFolder: string, editorId: string, ...samples: string[]) {
  const [editorStorage, ui] = [scratchFolder(), new FakeUi()];
  for (const sample of samples) cpSync(join(FIXTURES, 'stored', sample), editorStorage, { recursive: true });
  const save = (saved) =>
    writeOld(join(editorStorage, 'workspaces', `${saved.id}.json`), JSON.stringify(saved));
  return { editorStorage, ui, save, move: () => moveOldStorage({ editorStorage, dataFolder, editorId, ui }) };
}

/** Without our own notes: the marks, and the spare copy that each edit of a workspace leaves. */
async function contentsOf(folder: string) {
  const names = (await filesIn(folder)).filter((name) => !/^(moved|last-good)/.test(name));
  return Object.fromEntries(names.map((name) => [name, read(folder, name)]));
}

test('every file of the released formats arrives whole and private, and the original stays as it was', async () => {
  const dataFolder = scratchFolder();
  const { editorStorage, ui, move } = editorIn(dataFolder, 'code', 'v1-storage', 'v1-teams', 'v1');
  const original = await contentsOf(editorStorage);

  await move();

  const {
    'recovery/open.json': record,
    'kits/ai-workspace-14c2529eb449/launch.json': launch,
    ...plain
  } = original;
  expect(await contentsOf(dataFolder)).toMatchObject(plain);
  expect(json(dataFolder, 'recovery', 'code.json')).toMatchObject(JSON.parse(record));
  expect(json(dataFolder, 'kits', 'ai-workspace-14c2529eb449', 'launch.json')).toEqual({
    ...JSON.parse(launch),
    folder: join(editorStorage, 'kits', 'ai-workspace-14c2529eb449'),
  });
  expect((await filesIn(dataFolder)).filter((name) => statSync(join(dataFolder, name)).mode & 0o077)).toEqual(
    [],
  );
  expect([await contentsOf(editorStorage), ui.toasts]).toEqual([original, []]);
});

test("a window waits out another window's long move", async () => {
  const dataFolder = scratchFolder();
  const { ui, save, move } = editorIn(dataFolder, 'code');
  save(workspace('shop', []));
  busy.waitsLeft = 2;
  await move();
  expect([await new WorkspaceFiles(dataFolder).ids(), ui.toasts]).toEqual([['shop'], []]);
});

test('a move that is killed at any step is finished by the next', async () => {
  const whole = scratchFolder();
  const first = editorIn(whole, 'code', 'v1-storage', 'v1-teams', 'v1');
  const withRival = (dataFolder: string) =>
    new WorkspaceFiles(dataFolder).create(workspace('rival', [], { name: 'Cửa hàng 商店' }));
  await withRival(whole);
  await first.move();

  let kills = 0;
  for (let wasKilled = true; wasKilled; kills++) {
    const parts = {
      editorStorage: first.editorStorage,
      dataFolder: scratchFolder(),
      editorId: 'code',
      ui: first.ui,
    };
    await withRival(parts.dataFolder);
    const struck = new Promise((resolve) =>
      Object.assign(kill, { stepsLeft: kills, strike: () => resolve(true) }),
    );
    wasKilled = await Promise.race([struck, moveOldStorage(parts).then(() => false)]);
    kill.stepsLeft = Infinity;
    await moveOldStorage(parts);
    expect(await contentsOf(parts.dataFolder), `killed at step ${kills}`).toEqual(await contentsOf(whole));
  }
  expect(kills).toBeGreaterThan(30);
});

test('it happens once: what is deleted or edited afterwards stays so', async () => {
  const dataFolder = scratchFolder();
  const { move } = editorIn(dataFolder, 'code', 'v1-storage', 'v1');
  await move();
  await new WorkspaceFiles(dataFolder).trash('shop');
  writeFileSync(join(dataFolder, 'roles', 'api.md'), 'Newer');
  const before = await contentsOf(dataFolder);

  await move();

  expect(await contentsOf(dataFolder)).toEqual(before);
});

test("two editors' workspaces of one name both arrive, and their copies of a conversation are joined", async () => {
  const dataFolder = scratchFolder();
  const said = (turn: number) =>
    claude.user(`turn ${turn}`, {
      uuid: `u${turn}`,
      parentUuid: turn ? `u${turn - 1}` : null,
      timestamp: new Date(turn * 1000),
    });
  for (const [editorId, turns] of [
    ['code', [0, 1]],
    ['cursor', [1, 2]],
  ]) {
    const { editorStorage, save, move } = editorIn(dataFolder, editorId);
    save(workspace(editorId, [plainTerminal(editorId)], { name: editorId === 'code' ? 'shop' : 'Shop' }));
    writeOld(join(editorStorage, 'kept', uuid('a'), 'transcript.jsonl'), jsonLines(turns.map(said)));
    await move();
  }

  expect(['code', 'cursor'].map((id) => json(dataFolder, 'workspaces', `${id}.json`))).toMatchObject([
    { name: 'shop', terminals: [{ id: 'code' }] },
    { name: 'Shop 2', terminals: [{ id: 'cursor' }] },
  ]);
  expect(read(dataFolder, 'kept', uuid('a'), 'transcript.jsonl')).toBe(jsonLines([0, 1, 2].map(said)));
});

test('what a window of the earlier release saves afterwards is merged with what has changed here', async () => {
  const dataFolder = scratchFolder();
  const { editorStorage, save, move } = editorIn(dataFolder, 'code', 'v1-storage');
  const api = (digit: string) => agentTerminal('api', { session: { id: uuid(digit), recorded: true } });
  save(workspace('shop', [api('a'), plainTerminal('gone-there'), plainTerminal('gone-here')]));
  await move();
  await new WorkspaceFiles(dataFolder).update('shop', () =>
    workspace('shop', [api('a'), plainTerminal('gone-there'), plainTerminal('new-here')], {
      name: 'renamed',
    }),
  );
  appendFileSync(join(dataFolder, 'orch', 'shop', 'audit.log'), '{"text":"here"}\n');
  save(workspace('shop', [api('b'), plainTerminal('gone-here'), plainTerminal('new-there')]));
  appendFileSync(join(editorStorage, 'orch', 'shop', 'audit.log'), '{"text":"there"}\n');

  await move();

  expect(json(dataFolder, 'workspaces', 'shop.json')).toEqual(
    workspace('shop', [api('b'), plainTerminal('new-here'), plainTerminal('new-there')], { name: 'renamed' }),
  );
  expect(read(dataFolder, 'orch', 'shop', 'audit.log')).toBe(
    `${read(FIXTURES, 'stored/v1-storage/orch/shop/audit.log')}{"text":"here"}\n{"text":"there"}\n`,
  );
});

test('a file that cannot be copied is named, holds up no other, and is tried again', async () => {
  const dataFolder = scratchFolder();
  const { ui, move } = editorIn(dataFolder, 'code', 'v1-storage', 'v1');
  writeFileSync(join(dataFolder, 'roles'), '');

  await move();
  expect(ui.toasts).toMatchObject([{ level: 'warning', message: expect.stringContaining('roles/api.md: ') }]);
  expect(readdirSync(join(dataFolder, 'workspaces'))).toEqual(['shop.json']);

  rmSync(join(dataFolder, 'roles'));
  await move();
  expect([existsSync(join(dataFolder, 'roles', 'api.md')), ui.toasts.length]).toEqual([true, 1]);
});

test('a damaged workspace arrives as it is, with its last good version', async () => {
  const home = new ScratchHome();
  const { editorStorage } = placesIn(home.folder);
  writeOld(join(editorStorage, 'workspaces', 'shop.json'), '{"version": 1, "na');
  writeOld(join(editorStorage, 'last-good', 'shop.json'), JSON.stringify(workspace('shop')));

  const window = await home.openWindow();

  expect(window.dashboard.notices).toMatchObject([{ recoverable: 'shop' }]);
});

test('what the earlier release had open at a crash is offered', async () => {
  const home = new ScratchHome();
  const { editorStorage } = placesIn(home.folder);
  writeOld(
    join(editorStorage, 'workspaces', 'shop.json'),
    JSON.stringify(workspace('shop', [plainTerminal('dev')])),
  );
  const open = { terminals: [{ id: 'dev', windowId: 'first', scope: '' }], sessions: [] };
  writeOld(
    join(editorStorage, 'recovery', 'open.json'),
    JSON.stringify({ version: 1, windowIds: ['first'], open }),
  );
  writeFileSync(join(editorStorage, 'alive'), '');

  const window = await home.openWindow();

  await until('the offer', () => window.dashboard.recovery);
  expect(window.dashboard.recovery).toMatchObject({ count: 1 });
});

/** A window of the earlier release that has the terminal `api` open, and one of this release beside it. */
async function besideOldWindow() {
  const home = new ScratchHome();
  const { editorStorage, dataFolder } = placesIn(home.folder);
  const [host, shell] = [await runningProcess(), await runningProcess()];
  const save = (...terminals) =>
    writeOld(join(editorStorage, 'workspaces', 'shop.json'), JSON.stringify(workspace('shop', terminals)));
  const api = (digit: string) =>
    agentTerminal('api', { cwd: home.shop, session: { id: uuid(digit), recorded: true } });
  for (const digit of 'ab')
    writeClaude(home.claudeFolder, uuid(digit), [claude.user(digit, { cwd: home.shop })]);
  save(api('a'), plainTerminal('moved'));
  const scope = JSON.stringify([editorStorage]);
  const state = { run: { phase: 'starting', since: Date.now() } };
  const terminals = [presentTerminal('api', { shell: shell.id, state })];
  const old = presence('old', { scope, host: host.id, socket: 'its own', terminals, updatedAt: Date.now() });
  const publish = (fields = {}) => new PresenceFiles(dataFolder).write({ ...old, ...fields });
  await publish();
  const open = { terminals: [{ id: 'api', windowId: 'old', scope, shell: shell.id }], sessions: [] };
  writeOld(
    join(editorStorage, 'recovery', 'open.json'),
    JSON.stringify({ version: 1, windowIds: ['old'], open }),
  );
  const window = await home.openWindow();
  await until(
    'our own fields to be saved',
    () => json(dataFolder, 'workspaces', 'shop.json').terminals[0].conversationNames,
  );
  return { home, window, api, save, publish, crash: () => Promise.all([host.kill(), shell.kill()]) };
}

test('a terminal that an old window has closed opens here with the conversation that it last had', async () => {
  const { window, api, save, publish } = await besideOldWindow();

  save(api('b'));
  await publish({ terminals: [] });
  await until('the removal to arrive', () => !window.terminal('moved'));
  await window.run('activateTerminal', { terminal: 'api' });

  expect((await window.claudeIn('api')).id).toBe(uuid('b'));
});

test('an agent in an old window is refused a reply, which that window would never see', async () => {
  const { window } = await besideOldWindow();
  await expect(window.run('reply', { terminal: 'api', text: 'go' })).rejects.toThrow(
    'runs an earlier AI Workspace',
  );
});

test("an old window's terminals are offered after both windows have stopped", async () => {
  const { home, window, crash } = await besideOldWindow();
  await Promise.all([window.shutDown(), crash()]);
  const next = await home.openWindow();
  expect(await until('the offer', () => next.dashboard.recovery)).toMatchObject({ count: 1 });
});

test.each([
  ['one of ours', uuid('a'), true],
  ['a file that only has the name of our key', 'key', false],
])('a flag that names %s in an old private folder is moved: %s', async (_, id, isMoved) => {
  const dataFolder = scratchFolder();
  writeOld(join(dataFolder, 'private', id), '{}');
  const values = new PrivateValues(dataFolder);
  const flags = await values.reveal(await values.conceal([`--settings=/old/private/${id}`]));
  expect(flags).toEqual([`--settings=${join(isMoved ? dataFolder : '/old', 'private', id)}`]);
});
