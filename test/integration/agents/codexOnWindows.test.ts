import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { findClient } from '../../../extension/sessions/clients';
import { scratchFolder, uuid } from '../../support/builders';
import { type WindowsProcess, windowsProcesses } from '../../support/windowsProcesses';
import { write } from '../worktrees/repository';

const THREAD = uuid('a');
const LOADED_AT = Date.UTC(2026, 2, 3, 9);
const OURS = "--no-daemon \"--config=tui.terminal_title=['activity','thread-id']\"";

const codex = (pid: number, args: string | null, secondsBefore = 5): WindowsProcess => ({
  ...{ pid, name: 'codex.exe', start: LOADED_AT - secondsBefore * 1000 },
  line: args === null ? null : `"C:\\Program Files\\codex.exe" ${args}`,
});
const DAEMON = codex(7, 'app-server --listen unix:// --analytics-default-enabled --managed-daemon');
const UPDATER = codex(8, 'app-server daemon pid-update-loop');

/** A config folder with one lock, which Windows says is held and not by whom. */
function homeWith(listed: WindowsProcess[], isHeld = () => true) {
  const folder = scratchFolder();
  const lock = join('thread-writer-locks', `${THREAD}.lock`);
  write(folder, {
    [lock]: '',
    'app-server-daemon/daemon.pid': '{"pid":7,"processStartTime":"134170236000000000"}',
  });
  utimesSync(join(folder, lock), new Date(LOADED_AT), new Date(LOADED_AT));
  const lockHolders = async (files: string[]) =>
    new Map(files.filter(isHeld).map((file) => [file, { pid: undefined }]));
  const home = terminalAgentOf('codex').openHome(folder, {
    processes: { ...windowsProcesses(listed), lockHolders },
    platform: 'win32',
  });
  return async () => (await home.scan()).sessions[0].owner;
}

test.each([
  ['the only Codex', [codex(5, OURS)], { kind: 'interactive', pid: 5 }],
  [
    'the daemon, beside its updater and its clients',
    [DAEMON, UPDATER, codex(5, '--yolo'), codex(6, '')],
    { kind: 'daemon' },
  ],
  ['the server of an app', [codex(5, 'app-server')], { kind: 'headless', role: 'app' }],
  ['the one that was there in time', [codex(5, OURS), codex(6, OURS, -10)], { kind: 'interactive', pid: 5 }],
  [
    'the one that has just asked for it',
    [DAEMON, codex(5, OURS), codex(6, `resume ${THREAD} ${OURS}`)],
    { kind: 'interactive', pid: 6 },
  ],
  [
    "a plain one, beside another folder's daemon",
    [{ ...DAEMON, pid: 9 }, codex(5, '')],
    { kind: 'interactive', pid: 5 },
  ],
  ['nobody, of two that could be', [codex(5, OURS), codex(6, OURS)], { kind: 'unknown' }],
  [
    'nobody, if it was asked for long ago',
    [codex(5, OURS), codex(6, `resume ${THREAD} ${OURS}`, 3600)],
    { kind: 'unknown' },
  ],
  ['nobody, beside one that runs as administrator', [DAEMON, codex(5, null)], { kind: 'unknown' }],
  ['nobody, if a plain one is much older than the daemon', [DAEMON, codex(5, '', 3600)], { kind: 'unknown' }],
  ['nobody, without any Codex', [{ pid: 5, name: 'explorer.exe' }], { kind: 'unknown' }],
])("a lock's holder is %s", async (_, listed, owner) => {
  expect(await homeWith(listed)()).toEqual(owner);
});

test('the holder becomes known when the only other has ended', async () => {
  const listed = [DAEMON, codex(5, OURS)];
  const owner = homeWith(listed);
  expect(await owner()).toEqual({ kind: 'unknown' });
  listed.pop();
  // It may have been the holder, whose lock Windows is yet to free.
  expect(await owner()).toEqual({ kind: 'unknown' });
  vi.setSystemTime(Date.now() + 5000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await owner()).toEqual({ kind: 'daemon' });
});

test('a lock whose holder ends during the listing is not laid on the Codex that is left', async () => {
  const looks = [true, false];
  expect(await homeWith([codex(5, OURS)], () => looks.shift())()).toEqual({ kind: 'unknown' });
});

test.each([
  ['unknown', undefined, 5],
  ['unknown', {}, undefined],
  ['daemon', undefined, undefined],
])(
  'beside a thread of an owner that is %s, with the screen %j, our launch is matched by timing as %s',
  async (kind, screen, pid) => {
    const processes = windowsProcesses([
      { pid: 2, name: 'cmd.exe' },
      { ...codex(5, OURS), parent: 2 },
    ]);
    const client = await findClient(
      { shell: { pid: 2 }, screen },
      [{ agent: 'codex', owner: { kind } }],
      'C:/shop',
      processes,
    );
    expect(client).toEqual(
      pid &&
        expect.objectContaining({
          cwd: 'C:/shop',
          since: LOADED_AT - 5000,
          process: expect.objectContaining({ pid }),
        }),
    );
  },
);
