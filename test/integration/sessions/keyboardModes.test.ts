import { spawn } from 'node-pty';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ttyReadByAgent } from '../../../extension/sessions/agentTty';
import { keepKeyboardModes } from '../../../extension/sessions/keyboardModes';
import { createProcesses } from '../../../extension/system/processes';
import { jobReaderFor } from '../../../extension/system/processes/jobs';
import { runQuery } from '../../../extension/system/processes/query';
import { PresenceFiles } from '../../../extension/windows/presence';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { ScratchHome } from '../../support/app';
import { openTerminal, runningProcess, runningSession, scratchFolder } from '../../support/builders';
import { FakeTabs } from '../../support/fakes/tabs';
import { killTrees } from '../../support/machine/processes';
import { until } from '../../support/until';
import { cleanEnvironment } from '../system/scratch';

const processes = createProcesses(process.platform);
const LIVE = { phase: 'live', since: 0 } as const;
/** Says that it has started, and then prints what it reads. */
const PROGRAM = `sh -c 'echo started $((6 * 7)); cat -v'`;
const DRAFT = '/home/dev/shop/.codex/editor/.tmp8VUCXh.md';

const sessionOf = (pid: number) =>
  runningSession('s', { agent: 'codex', owner: { kind: 'interactive', pid } });

/** A real bash on a real terminal. */
async function shellAfter(line: string) {
  const terminal = spawn('bash', ['--norc'], { env: cleanEnvironment(scratchFolder()) });
  onTestFinished(() => killTrees([terminal.pid]));
  let output = '';
  terminal.onData((text) => (output += text));
  const type = (keys: string, expected: string) => {
    output = '';
    terminal.write(keys);
    return until(expected, () => output.includes(expected));
  };
  await type(`${line}\r`, 'started 42');
  return { shell: await processes.find(terminal.pid), type, output: () => output };
}

test('the flags that Codex turns on stay on record through reloads, until its command ends', async () => {
  const home = new ScratchHome();
  let window = await home.openWindow();
  await window.run('createWorkspace', { name: 'shop' });
  await window.run('newCodexTerminal', { cwd: home.shop, name: 'api' });
  const tab = await until('its line', () => window.tabs.all().find(({ typed }) => typed.length > 0));
  await until('its process', async () => (await processes.descendants(tab.shell.pid)).length > 0);
  const recorded = async () => {
    const all = await new PresenceFiles(window.places.dataFolder).readAll();
    return all.find(({ closedAt }) => !closedAt)?.terminals[0]?.state?.keyboardFlags;
  };

  for (const output of ['\x1b[>4;0m\x1b[>', '7u\x1b[?u']) tab.print(output);
  await expect.poll(recorded, { timeout: 10_000 }).toBe(7);
  for (let reloads = 0; reloads < 2; reloads++) {
    window = await window.reload();
    await expect.poll(recorded, { timeout: 10_000 }).toBe(7);
  }
  tab.endCommand(0);
  await expect.poll(recorded, { timeout: 10_000 }).toBeUndefined();
});

test('they are printed once the agent is seen to run, and it reads none of them', async () => {
  const { shell, type, output } = await shellAfter(PROGRAM);
  const [window, errors] = [new ThisWindow(), []];
  const open = window.add({
    id: 't',
    name: 't',
    shell,
    run: { phase: 'starting', since: 0 },
    keyboardFlags: 7,
  });
  const keeping = keepKeyboardModes({
    tabs: new FakeTabs({}),
    window,
    store: { locate: () => undefined },
    tracker: { matches: new Map([['t', sessionOf(shell.pid)]]) },
    processes,
    platform: process.platform,
    runQuery,
    reportError: (error) => errors.push(error),
  });
  onTestFinished(() => keeping.dispose());

  window.apply(open, { type: 'sessionSeen', sessionId: 's' });

  await until('the mode', () => output().includes('\x1b[=7;1u'));
  await type('end\r', 'end\r\nend\r\n');
  expect(output()).toBe('end\r\nend\r\n');
  expect(errors).toEqual([]);
});

// The `ps` of Linux takes the same options as that of macOS.
describe.for(['linux', 'darwin'] as const)('as %s tells of jobs', (platform) => {
  const ttyOf = (shell, agentPid = shell.pid) =>
    ttyReadByAgent(
      openTerminal('t', LIVE, { shell }),
      sessionOf(agentPid),
      processes,
      jobReaderFor(platform, runQuery),
    );

  test('an agent has the keys only in the foreground', async () => {
    const { shell, type } = await shellAfter(PROGRAM);
    expect(await ttyOf(shell)).toMatch(/^\/dev\/pts\/\d+$/);
    await type('\x1a', 'Stopped');
    expect(await ttyOf(shell)).toBeUndefined();
    await type(`${PROGRAM}\r`, 'started 42');
    expect(await ttyOf(shell)).toBeUndefined();
  });

  test.for([
    ['at the prompt', 'sleep 60 & echo started $((6 * 7))'],
    ['in its external editor', `${PROGRAM} ${DRAFT}`],
  ])('it has none %s', async ([, line]) => {
    expect(await ttyOf((await shellAfter(line)).shell)).toBeUndefined();
  });

  test('its editor is found where it runs outside the tab', async () => {
    const { shell } = await shellAfter(PROGRAM);
    const idle = await runningProcess();
    const editing = await runningProcess(`sh -c 'sleep 60; :' "$1" &`, [DRAFT]);
    expect(await ttyOf(shell, idle.id.pid)).toBeDefined();
    await expect.poll(() => ttyOf(shell, editing.id.pid)).toBeUndefined();
  });
});

test("macOS's ps is read as its manual describes it", async () => {
  const listing = '  501 ttys003  Ss  \n  502 ttys003  S+  \n  503 ttys003  T   \n12504 ??       Ss  \n';
  expect(await jobReaderFor('darwin', async () => listing)([501, 502, 503, 12504])).toEqual([
    { pid: 501, tty: '/dev/ttys003', isForeground: false, isStopped: false },
    { pid: 502, tty: '/dev/ttys003', isForeground: true, isStopped: false },
    { pid: 503, tty: '/dev/ttys003', isForeground: false, isStopped: true },
    { pid: 12504, tty: undefined, isForeground: false, isStopped: false },
  ]);
});
