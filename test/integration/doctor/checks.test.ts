import { exhaustWatches } from '../faults/machine';
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { agentOf } from '../../../extension/agents';
import { type Check, resultOf } from '../../../extension/doctor/check';
import { diagnose } from '../../../extension/doctor/diagnose';
import { helperChecks } from '../../../extension/doctor/helperChecks';
import { notificationCheck } from '../../../extension/doctor/notificationCheck';
import { shellChecks } from '../../../extension/doctor/shellChecks';
import { systemChecks } from '../../../extension/doctor/systemChecks';
import { countUnknownRecords } from '../../../extension/doctor/unknownRecords';
import { createNotifier } from '../../../extension/system/notifier';
import { createProcesses } from '../../../extension/system/processes';
import { createBsdProcesses } from '../../../extension/system/processes/bsd';
import { runQuery } from '../../../extension/system/processes/query';
import { scratchFolder } from '../../support/builders';
import { busAddressIn, Desktop } from '../../support/machine/desktop';
import { PROJECT_ROOT } from '../../support/project';
import { powershell } from '../../support/setup/powershell';
import { jsonLines } from '../../support/transcripts';
import { cleanEnvironment } from '../system/scratch';

beforeAll(async () => void (await powershell()), 600_000);

function benchWith(changes = {}) {
  const folder = scratchFolder();
  const env = { ...cleanEnvironment(folder), DBUS_SESSION_BUS_ADDRESS: busAddressIn(folder) };
  return {
    ...{
      folder,
      userHome: folder,
      dataFolder: join(folder, 'data'),
      bundleFolder: join(PROJECT_ROOT, 'dist'),
    },
    ...{
      platform: process.platform,
      env,
      notifier: createNotifier('freedesktop', env),
      processes: createProcesses(process.platform),
    },
    ...changes,
  };
}

function putOnPath(folder: string) {
  vi.stubEnv('PATH', [folder, process.env.PATH].join(delimiter));
  onTestFinished(() => void vi.unstubAllEnvs());
}

const run = (checks: Check[], id: string) => resultOf(checks.find((check) => check.id === id));
const examine = (bench) =>
  diagnose({
    ...bench,
    history: { homes: () => [] },
    live: { all: [], problems: [] },
    executableOf: async () => undefined,
  });

test('every check passes on this machine, and leaves nothing behind', async () => {
  putOnPath(dirname(await powershell()));
  const bench = benchWith();
  const desktop = await Desktop.start(bench.folder);
  onTestFinished(() => desktop.stop());
  const { checks } = await examine(bench);

  const ids =
    'processes lock watch socket shell:sh shell:bash shell:zsh shell:fish shell:pwsh helpers holder notification'.split(
      ' ',
    );
  expect(checks.map(({ id, result, reason }) => [id, result, reason])).toEqual(
    ids.map((id) => [id, 'ok', undefined]),
  );
  expect(readdirSync(bench.dataFolder, { recursive: true }).sort()).toEqual(['cache', 'sockets']);
  expect(desktop.shown).toMatchObject([{ title: 'AI Workspace', body: 'Notifications work here.' }]);
});

test.each([
  [
    'a desktop without a bus',
    { env: { WAYLAND_DISPLAY: 'stand-in' } },
    'failed',
    /^notify-send: .*Could not connect/,
  ],
  ['a machine without a desktop', {}, 'untried', /^There is no desktop here\. notify-send: /],
  ['a remote host', { notifier: createNotifier('elsewhere', {}) }, 'untried', /from another/],
])('the check of notifications says why %s shows none', async (_, changes, result, reason) => {
  expect(await resultOf(notificationCheck(benchWith(changes)))).toMatchObject({
    result,
    reason: expect.stringMatching(reason),
  });
});

test.each(['processes', 'lock'])(
  "the check of %s passes with macOS's way of asking, ps and lsof",
  async (id) => {
    const bench = benchWith({ platform: 'darwin', processes: createBsdProcesses(runQuery, 'linux') });
    expect(await run(systemChecks(bench), id)).toMatchObject({ result: 'ok' });
  },
);

test.each([
  ['processes', { descendants: async () => [] }, 'not listed under its parent'],
  ['processes', { commandLine: async () => undefined }, 'arguments are not listed'],
  ['processes', { descendants: () => Promise.reject(new Error('blocked')) }, 'blocked'],
  ['lock', { lockHolders: async () => new Map() }, 'seems free'],
  [
    'lock',
    { lockHolders: async ([file]) => new Map([[file, { pid: undefined }]]) },
    'after its holder has ended',
  ],
])('the check of %s fails where the system misleads', async (id, wrong, reason) => {
  const bench = benchWith({ processes: { ...createProcesses(process.platform), ...wrong } });
  expect(await run(systemChecks(bench), id)).toMatchObject({
    result: 'failed',
    reason: expect.stringContaining(reason),
  });
});

test('the check of watches fails where there are none left', async () => {
  exhaustWatches('ENOSPC');
  expect(await run(systemChecks(benchWith()), 'watch')).toMatchObject({ result: 'failed' });
});

test('the checks fail where the data folder cannot be written', async () => {
  const bench = benchWith();
  writeFileSync(bench.dataFolder, '');
  expect(await run(systemChecks(bench), 'socket')).toMatchObject({ result: 'failed' });
  expect((await examine(bench)).checks).toMatchObject([{ id: 'data', result: 'failed' }]);
});

test.each([
  ['changes an argument', 'sed s/review/Program/ "$2" | sh', '/review all arrived as /Program all'],
  ['runs nothing', 'echo "not allowed" >&2', 'The program did not run. not allowed'],
])('the check of a shell that %s fails', async (_, script, reason) => {
  const bench = benchWith();
  writeFileSync(join(bench.folder, 'zsh'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  putOnPath(bench.folder);
  expect(await run(await shellChecks(bench), 'shell:zsh')).toMatchObject({ result: 'failed', reason });
});

test.each(['launch-check.cjs', 'plugin/thread-server.cjs', 'prompt-relay.cjs'])(
  'the check of the helpers names %s if that cannot run',
  async (name) => {
    const bench = benchWith({ bundleFolder: join(scratchFolder(), 'dist') });
    cpSync(join(PROJECT_ROOT, 'dist'), bench.bundleFolder, {
      recursive: true,
      filter: (path) => !/map$|webview/.test(path),
    });
    rmSync(join(bench.bundleFolder, name));
    expect(await run(await helperChecks(bench), 'helpers')).toMatchObject({
      result: 'failed',
      reason: expect.stringContaining(`${name} did not answer`),
    });
  },
);

test("the helpers are also tried under each editor's runtime that is still there", async () => {
  const bench = benchWith();
  const runtime = join(bench.folder, 'Code');
  writeFileSync(runtime, '#!/bin/sh\n', { mode: 0o755 });
  mkdirSync(join(bench.dataFolder, 'settings'), { recursive: true });
  for (const [editor, path] of Object.entries({ code: runtime, old: '/gone/node' }))
    writeFileSync(
      join(bench.dataFolder, 'settings', `${editor}.json`),
      JSON.stringify({ agents: {}, keepTranscripts: true, runtime: path }),
    );

  const results = await Promise.all((await helperChecks(bench)).map(resultOf));
  expect(results).toMatchObject([
    { result: 'ok' },
    { result: 'failed', title: expect.stringContaining(runtime) },
  ]);
});

test.each([
  [
    'claude',
    [{ type: 'user' }, { type: 'hologram' }, { type: 'hologram' }, { type: 'my secret plan' }, {}],
    { hologram: 2, '?': 1 },
  ],
  [
    'codex',
    [
      { type: 'event_msg', payload: { type: 'task_started' } },
      { type: 'event_msg', payload: { type: 'novel' } },
      { type: 'session_meta', payload: {} },
    ],
    { 'event_msg/novel': 1 },
  ],
])(
  "%s's records of unknown types are counted, past a torn line and a file that is gone",
  async (agent, records, counts) => {
    const file = join(scratchFolder(), 'one.jsonl');
    writeFileSync(file, `${jsonLines(records)}{"type":"tor`);
    expect(await countUnknownRecords([`${file}.gone`, file], agentOf(agent).records)).toEqual(counts);
  },
);
