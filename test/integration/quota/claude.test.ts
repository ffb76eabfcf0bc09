import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, utimesSync, writeFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { meterFolderOf } from '../../../extension/agents';
import { installMeter } from '../../../extension/agents/claude/meter/install';
import { modSource } from '../../../extension/agents/claude/meter/mod';
import { ClaudeMeter } from '../../../extension/agents/claude/meter/reader';
import { FIXTURES, scratchFolder, uuid } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';

const ID = uuid('a');
const own = (command: string) => ({ statusLine: { type: 'command', command } });

function write(file: string, value: object): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
}

function scene(files: Record<string, object> = {}) {
  const root = join(realpathSync(scratchFolder()), "it's a $HOME");
  const [meterFolder, cwd] = [join(root, 'quota', 'meter'), join(root, 'shop')];
  for (const folder of [cwd, join(meterFolder, 'readings')]) mkdirSync(folder, { recursive: true });
  for (const [name, value] of Object.entries(files)) write(join(root, name), value);
  // Each start of Node leaves a line.
  const program = async (name: string) => ({
    executable: '/bin/sh',
    args: [
      '-c',
      'echo >> "$0"; exec "$@"',
      join(root, 'starts'),
      process.execPath,
      join(PROJECT_ROOT, 'dist', name),
    ],
    env: {},
  });
  const request = { extras: { folder: join(root, 'kit') }, homeFolder: join(root, 'home'), cwd };
  return {
    root,
    cwd,
    readings: join(meterFolder, 'readings'),
    install: (predatesMods: boolean, { added = [], ...fields } = {}) => {
      const meter = {
        folder: meterFolder,
        userHome: root,
        program,
        addedFlags: async () => added ?? undefined,
      };
      return installMeter({ ...request, flags: [], platform: 'linux', ...fields }, meter, predatesMods);
    },
    read: () => new ClaudeMeter(meterFolder).read(),
  };
}

it('opens readings in their first format', async () => {
  const { readings, contextWindows } = await new ClaudeMeter(join(FIXTURES, 'stored', 'quota-v1')).read();
  expect(contextWindows).toEqual(new Map([[ID, 1_000_000]]));
  expect(readings[0].windows).toEqual([
    { windowMinutes: 300, usedPercent: 42, resetsAt: Date.parse('2027-01-01T11:37:59Z') },
    { windowMinutes: 10_080, usedPercent: 13.5, resetsAt: Date.parse('2027-01-04T11:07:35Z') },
  ]);
});

const users = { 'home/settings.json': own('echo mine') };
const noMods = {
  'home/remote-settings.json': {
    pluginConfigs: { 'cc-plugin-sec-default@builtin': { options: { allowManagedModsOnly: true } } },
  },
};
it.each([
  ['a status line, with none of its own', {}, false, {}, ['--settings']],
  ['a status line before mods', users, true, {}, ['--settings']],
  ['a status line behind a plain alias', users, false, { added: ['--verbose'] }, ['--settings']],
  ["the mod beside the user's --settings", users, false, { flags: ['--settings=a.json'] }, ['--plugin-dir']],
  ["the mod beside an alias's --settings", users, false, { added: ['--settings=a.json'] }, ['--plugin-dir']],
  ['the mod behind a wrapper', users, false, { added: null }, ['--plugin-dir']],
  ['the mod with --restricted', users, false, { flags: ['--restricted'] }, ['--plugin-dir']],
  [
    'the mod under a managed status line',
    { 'home/remote-settings.json': own('x') },
    false,
    {},
    ['--plugin-dir'],
  ],
  ['the mod for an unknown shell', users, false, { platform: 'win32' }, ['--plugin-dir']],
  ['no mod where they are forbidden', noMods, false, { added: null }, []],
  ['no mod before there were any', users, true, { added: null }, []],
  ['nothing with --bare', users, false, { flags: ['--bare'] }, []],
])('a launch gets %s', async (_, files, predatesMods, fields, expected) => {
  const flags = await scene(files).install(predatesMods, fields);
  expect(flags.map((flag) => flag.split('=')[0])).toEqual(expected);
});

const [A, B] = [
  { five_hour: 42, seven_day: 7 },
  { five_hour: 43, seven_day: 7 },
];
/** A step has the session, what it has spent and its limits. Each list ends with the one that is judged. */
const NEWS: [string, [string, number, object][], boolean][] = [
  ['a start', [[ID, 0, {}]], false],
  ['a resume', [[ID, 9, {}]], false],
  [
    'a first response',
    [
      [ID, 0, {}],
      [ID, 1, A],
    ],
    true,
  ],
  [
    'a response with an API key',
    [
      [ID, 0, {}],
      [ID, 1, {}],
    ],
    true,
  ],
  [
    'a response with the same figures',
    [
      [ID, 1, A],
      [ID, 2, A],
    ],
    true,
  ],
  [
    'a refusal',
    [
      [ID, 1, A],
      [ID, 1, B],
    ],
    true,
  ],
  [
    'an idle run',
    [
      [ID, 1, A],
      [ID, 1, A],
    ],
    false,
  ],
  [
    'a window that has run out',
    [
      [ID, 1, A],
      [ID, 1, { seven_day: 7 }],
    ],
    false,
  ],
  [
    'a move to a dearer conversation',
    [
      [uuid('b'), 1, A],
      [ID, 9, A],
    ],
    false,
  ],
];

describe('the mod', () => {
  async function load(folder: string) {
    const file = join(scratchFolder(), 'meter.mjs');
    writeFileSync(file, modSource(folder));
    const hooks = {};
    (await import(file)).register((event, hook) => (hooks[event] = hook));
    return (id: string, usd: number, limits: object) => {
      const rateLimits = Object.entries(limits).map(([kind, percentUsed]) => ({ kind, percentUsed }));
      const engine = { session: { id: async () => id }, fs: { write: writeFile } };
      const event = { context: { window: 200_000 }, cost: { usd }, rateLimits };
      return hooks['session.measure'](engine, event, () => 'passed on');
    };
  }

  it.each(NEWS)('after %s', async (_, steps, isNews) => {
    const { readings, read } = scene();
    const measure = await load(readings);
    for (const step of steps.slice(0, -1)) await measure(...step);
    await rm(join(readings, `${ID}.json`), { force: true });
    await measure(...steps.at(-1));
    expect((await read()).readings.some(({ sessionId }) => sessionId === ID)).toBe(isNews);
  });

  it('keeps windows that we do not know', async () => {
    const { readings, read } = scene();
    await (
      await load(readings)
    )(ID, 1, { seven_day_opus: 5, '30_day': 6, spend_limit: 120 });
    expect((await read()).readings[0].windows).toEqual([
      { name: 'opus', windowMinutes: 10_080, usedPercent: 5, resetsAt: null },
      { windowMinutes: 43_200, usedPercent: 6, resetsAt: null },
      { name: 'spend limit', windowMinutes: null, usedPercent: 120, resetsAt: null },
    ]);
  });

  it('passes the event on when it cannot write', async () => {
    expect(await (await load(join(scratchFolder(), 'gone')))(ID, 1, A)).toBe('passed on');
  });
});

describe('the status line', () => {
  function inputOf(session_id: string, spent: number, limits: object): string {
    const windows = Object.entries(limits).map(([kind, used_percentage]) => [kind, { used_percentage }]);
    const rate_limits = windows.length > 0 ? Object.fromEntries(windows) : undefined;
    const others = {
      workspace: { project_dir: 'PROJECT', added_dirs: [] },
      context_window: { context_window_size: 200_000 },
    };
    const session_name = 'Việt "rate_limits":{ \\n $(touch x) %s';
    return `${JSON.stringify({ session_id, session_name, ...others, cost: { total_api_duration_ms: spent }, rate_limits })}\n`;
  }

  async function chained(command: string) {
    const all = scene({ 'home/settings.json': own(command) });
    const [flag] = await all.install(true);
    const ours = JSON.parse(readFileSync(flag.slice('--settings='.length), 'utf8')).statusLine.command;
    const run = (input: string, line = ours, more = {}) => {
      const env = { PATH: process.env.PATH, input: 'kept', ...more };
      const options = { cwd: all.cwd, env, input: input.replace('PROJECT', () => all.cwd) };
      const { stdout, stderr, status } = spawnSync('/bin/sh', ['-c', line], options);
      return { stdout: String(stdout), stderr: String(stderr), status };
    };
    return { ...all, run };
  }

  it.each(NEWS)('after %s', async (_, steps, isNews) => {
    const { readings, run, read } = await chained('true');
    for (const step of steps.slice(0, -1)) run(inputOf(...step));
    await rm(join(readings, `${ID}.line.json`), { force: true });
    run(inputOf(...steps.at(-1)));
    expect((await read()).readings.some(({ sessionId }) => sessionId === ID)).toBe(isNews);
  });

  it("runs the user's own as if ours were not there, also when it cannot store", async () => {
    const command = `cat; pwd; env | grep -v '^SHLVL=\\|^_=' | sort; printf '\\033[1m%s\\n\\n' "$#"; echo no >&2; exit 3`;
    const { run, readings, cwd } = await chained(command);
    const alone = run(inputOf(ID, 1, A), command);
    expect(alone).toMatchObject({ status: 3, stdout: expect.stringContaining('input=kept') });
    expect(run(inputOf(ID, 1, A))).toEqual(alone);
    await rm(readings, { recursive: true });
    expect(run(inputOf(ID, 2, B))).toEqual(run(inputOf(ID, 2, B), command));
    expect(existsSync(join(cwd, 'x'))).toBe(false);
  });

  it('starts Node only for a change of the settings, whatever their time', async () => {
    const { run, root } = await chained('echo before');
    const [file, starts] = [join(root, 'home', 'settings.json'), join(root, 'starts')];
    const shown = () => run(inputOf(ID, 1, A)).stdout;
    expect([shown(), shown(), existsSync(starts)]).toEqual(['before\n', 'before\n', false]);
    write(file, own("echo 'it'\\''s'\necho after"));
    utimesSync(file, 1, 1);
    expect([shown(), shown()]).toEqual(["it's\nafter\n", "it's\nafter\n"]);
    await rm(file);
    expect([shown(), shown(), readFileSync(starts, 'utf8')]).toEqual(['', '', '\n\n']);
  });

  it('tells the size of the context before a response', async () => {
    const { run, read } = await chained('true');
    run(inputOf(ID, 9, {}));
    expect(await read()).toEqual({ readings: [], contextWindows: new Map([[ID, 200_000]]) });
  });

  it('goes by the config folder that an rc file has given Claude', async () => {
    const { run, root, read } = await chained('echo usual');
    const folder = join(root, 'work');
    write(join(folder, 'settings.json'), own('echo work'));
    expect(run(inputOf(ID, 1, A), undefined, { CLAUDE_CONFIG_DIR: folder }).stdout).toBe('work\n');
    expect((await read()).readings).toEqual([]);
    const other = new ClaudeMeter(meterFolderOf(root, { agent: 'claude', folder }));
    expect((await other.read()).readings).toHaveLength(1);
  });
});
