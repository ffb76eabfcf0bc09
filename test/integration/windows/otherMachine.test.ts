// A second machine on the same home, played by its records. test/extended/sharedHome.test.ts has a real one.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Relay } from '../../../extension/attention/relay';
import { createProcesses } from '../../../extension/system/processes';
import { thisMachine } from '../../../extension/system/thisMachine';
import { PresenceFiles } from '../../../extension/windows/presence';
import { readWindows } from '../../../extension/windows/readWindows';
import { Scratches } from '../../../extension/worktrees/scratch';
import { type AppWindow, ScratchHome } from '../../support/app';
import { presence, presentTerminal, runningProcess, scratchFolder } from '../../support/builders';
import { registerClaude } from '../../support/registry';
import { until } from '../../support/until';

vi.mock('node:os', async (original) => {
  const os = await original<typeof import('node:os')>();
  return { ...os, uptime: vi.fn(os.uptime) };
});

const FAR = { machine: 'build-2', machineId: 'theirs', bootId: 'theirs', pidSpace: 'pid:[4026531836]' };
const NO_PID = 2 ** 22 + 1;
const processes = createProcesses(process.platform);

/** A saved terminal that nothing runs here, and the record of the window that had it. */
async function scene() {
  const home = new ScratchHome();
  const first = await home.openWindow();
  const claude = await first.startClaude('api');
  const { dataFolder } = first.places;
  const files = new PresenceFiles(dataFolder);
  await first.shutDown();
  claude.kill();
  await Promise.all(first.tabs.all().map((tab) => (tab.close(), tab.shell.ended)));
  const [record] = await files.readAll();
  const launches = () => readdirSync(join(home.folder, 'started')).length;
  return { home, dataFolder, files, record, claude, launches, terminalId: first.terminal('api').id };
}

/** All that has been written so far is from before the boot. */
function reboot(): void {
  const bootedAt = Date.now() + 1;
  vi.mocked(uptime).mockImplementation(() => (Date.now() - bootedAt) / 1000);
  onTestFinished(() => void vi.mocked(uptime).mockReset());
}

/** A conversation in a tab that no workspace has. */
const unsaved = (sessionId: string) => ({
  row: { sessionId, projectPath: '/', tabName: 'by hand', tier: 'open', source: 'process' },
  inEditor: true,
});

function writeHolder(dataFolder: string, fields: object): string {
  const file = join(dataFolder, 'held', '0000000a.json');
  const holder = { version: 1, id: '0000000a', process: { pid: NO_PID, start: 1 }, since: 1 };
  const rest = { startedUnseen: true, stopping: false, build: dataFolder };
  mkdirSync(join(dataFolder, 'held'), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...holder, ...rest, ...fields }));
  return file;
}

async function offeredBy(window: AppWindow, files: PresenceFiles): Promise<string[]> {
  await until('its first record', async () =>
    (await files.readAll()).some(
      (each) => each.bootId === thisMachine().bootId && !each.closedAt && each.unsavedSessions,
    ),
  );
  window.ui.willAnswer(undefined);
  await window.click('chooseRecovery');
  return window.ui.asked.flatMap(({ items }) => items.map(({ label }) => label));
}

test('a terminal of another machine is named as that, and is neither offered nor started', async () => {
  const { home, files, record, launches } = await scene();
  await files.write({ ...record, ...FAR, closedAt: undefined });
  const window = await home.openWindow();
  expect(window.stateOf('api')).toMatchObject({
    hint: 'on build-2',
    canOpen: false,
    obstacle: '"api" is open on another machine, build-2.',
  });

  await window.app.opener.open(window.workspace('shop'), [window.terminal('api').id]);
  await until('the report', () => window.ui.toasts.length > 0);
  expect(window.ui.toasts).toMatchObject([
    { message: 'Already running on build-2, so not started again: "api"' },
  ]);
  expect([await offeredBy(window, files), launches()]).toEqual([[], 1]);
});

test("this machine's loss is offered while the same editor runs on another, whose dead window is left to it", async () => {
  const { home, files, record } = await scene();
  await files.write({
    ...record,
    ...FAR,
    id: 'living',
    terminals: [],
    closedAt: undefined,
    unsavedSessions: [],
  });
  await files.write({ ...record, ...FAR, id: 'closed', terminals: [], updatedAt: Date.now() });
  expect(await offeredBy(await home.openWindow(), files)).toEqual(['api']);
  expect(await files.has('closed')).toBe(true);
});

test('all that was open is offered at once after a reboot that changed the name', async () => {
  const { home, dataFolder, files, record, terminalId } = await scene();
  const [machine, boot] = ['dhcp-7', 'before'];
  const unsavedSessions = [unsaved(randomUUID())];
  await files.write({ ...record, machine, bootId: boot, closedAt: undefined, unsavedSessions });
  writeHolder(dataFolder, { terminalId, ...thisMachine(), host: machine, boot });
  reboot();
  expect((await offeredBy(await home.openWindow(), files)).sort()).toEqual(['api', 'by hand']);
});

test('a lost conversation that has been resumed on another machine is not offered', async () => {
  const { home, files, record } = await scene();
  const unsavedSessions = [unsaved(randomUUID())];
  await files.write({ ...record, unsavedSessions });
  await files.write({ ...record, ...FAR, id: 'far', terminals: [], closedAt: undefined, unsavedSessions });
  expect(await offeredBy(await home.openWindow(), files)).toEqual(['api']);
});

test('an agent that another machine holds without any peer is neither offered nor started', async () => {
  const { home, dataFolder, files, terminalId, launches } = await scene();
  const file = writeHolder(dataFolder, { terminalId, host: FAR.machine, boot: FAR.bootId });
  const window = await home.openWindow();
  expect(await offeredBy(window, files)).toEqual([]);
  await window.app.opener.open(window.workspace('shop'), [terminalId]);
  expect([window.app.outcomes.all.get(terminalId).kind, launches()]).toEqual(['elsewhere', 1]);

  utimesSync(file, 1, 1);
  await window.app.opener.open(window.workspace('shop'), [terminalId]);
  await until('its launch', () => launches() === 2);
});

test('a conversation that Claude has registered on another machine is resumed only after a question', async () => {
  const { home, claude, terminalId, launches } = await scene();
  const pidDomain = `linux:${'f'.repeat(32)}:pid:[9]`;
  registerClaude(home.claudeFolder, { pid: NO_PID, start: 1 }, { sessionId: claude.id, pidDomain });
  const window = await home.openWindow();
  window.ui.willAnswer(undefined);
  await window.app.opener.open(window.workspace('shop'), [terminalId]);
  await until('the question', () => window.ui.asked.length > 0);
  expect([window.ui.asked[0].title, launches()]).toEqual(['"api" may be running already', 1]);
});

test('a conversation that Claude registered in a sandbox before the reboot is resumed unasked', async () => {
  const { home, claude, terminalId, launches } = await scene();
  const fields = { sessionId: claude.id, pidDomain: 'linux::pid:[9]', statusUpdatedAt: Date.now() - 1000 };
  registerClaude(home.claudeFolder, { pid: NO_PID, start: 1 }, fields);
  reboot();
  const window = await home.openWindow();
  await window.app.opener.open(window.workspace('shop'), [terminalId]);
  await until('its launch', () => launches() === 2);
});

test('a window of another machine keeps its agents through a reload, and stays its own however long it is silent', async () => {
  const presenceFiles = new PresenceFiles(scratchFolder());
  const terminals = [presentTerminal('api', { running: true }), presentTerminal('shell')];
  const closed = presence('closed', { ...FAR, editorId: 'code', closedAt: Date.now(), terminals });
  const read = async () => (await readWindows({ presenceFiles, processes })).at(-1);
  await presenceFiles.write(closed);
  expect(await read()).toMatchObject({ alive: false, held: { terminals: [{ id: 'api' }] } });
  await presenceFiles.write({ ...closed, id: 'next', updatedAt: 1, closedAt: undefined, terminals: [] });
  expect((await read()).held.terminals).toEqual([]);

  await presenceFiles.remove('next');
  utimesSync(join(presenceFiles.folder, 'closed.json'), 1, 1);
  expect((await read()).presence.elsewhere).toBe('build-2');
});

test("another machine's scratch checkout and prompt stay, and no process here is ended for its pid", async () => {
  const dataFolder = scratchFolder();
  const bystander = await runningProcess();
  const trace = { owner: { pid: NO_PID, start: 1 }, home: dataFolder, common: dataFolder };
  for (const name of ['scratch', 'prompts', 'check-0000000a', 'check-0000000b'])
    mkdirSync(join(dataFolder, name));
  const write = (name: string, value: object) => writeFileSync(join(dataFolder, name), JSON.stringify(value));
  write('scratch/0000000a.json', { ...trace, ...FAR, running: bystander.id });
  write('scratch/0000000b.json', trace);
  const theirs = `${Date.now()}-${NO_PID}.request`;
  write(`prompts/${theirs}`, { hookOrigin: FAR });
  write(`prompts/1-${NO_PID}.request`, {});

  await new Scratches({ dataFolder, processes, reportError: expect.unreachable }).sweep();
  const relay = new Relay(join(dataFolder, 'prompts'), vi.fn());
  onTestFinished(() => relay.dispose());
  expect([await relay.read(), readdirSync(join(dataFolder, 'prompts'))]).toEqual([[], [theirs]]);
  expect(['a', 'b'].map((id) => existsSync(join(dataFolder, `check-0000000${id}`)))).toEqual([true, false]);
  expect(await processes.find(bystander.id.pid)).toBeDefined();
});

test("another machine's kit stays, since its agent may run", async () => {
  const home = new ScratchHome();
  const kits = join(home.held.dataFolder, 'kits');
  for (const [name, origin] of [
    ['a-theirs', FAR],
    ['b-ours', undefined],
  ] as const) {
    mkdirSync(join(kits, name), { recursive: true });
    writeFileSync(
      join(kits, name, 'launch.json'),
      JSON.stringify({ terminalId: name, token: '', outsideFiles: [], origin }),
    );
  }
  await home.openWindow();
  await until('ours to go', () => !existsSync(join(kits, 'b-ours')));
  expect(readdirSync(kits)).toEqual(['a-theirs']);
});
