import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { opencode } from '../../../extension/agents/opencode';

const split = (line: string) => line.split(' ').filter(Boolean);

test.each([
  [
    '-m a/b --agent plan',
    { start: { kind: 'new' }, flags: ['--model=a/b', '--agent=plan'], fullAccess: false },
  ],
  ['-s ses_1 --yolo', { start: { kind: 'resume', id: 'ses_1' }, flags: [], fullAccess: true }],
  ['--fork --session=ses_1', { start: { kind: 'fork', of: 'ses_1' } }],
  ['-c', { start: { kind: 'last' } }],
  ['-c --fork', { start: { kind: 'custom', args: ['--continue', '--fork'] } }],
  ['--auto false', { fullAccess: false, flags: [], once: [] }],
  ['--auto --no-auto', { fullAccess: false, flags: [] }],
  ['../api --prompt hi', { flags: [], once: ['../api', '--prompt=hi'] }],
  ['-- --auto', { fullAccess: false, once: ['--', '--auto'] }],
  ['-- --pick-session', { start: { kind: 'pick' }, flags: [], once: [] }],
])('%s is read', (line, expected) => {
  expect(opencode.parseArguments(split(line))).toMatchObject(expected);
});

test.each([
  [{ start: { kind: 'resume', id: 'ses_1' }, fullAccess: true }, ['--session', 'ses_1', '--auto']],
  [{ start: { kind: 'fork', of: 'ses_1' } }, ['--session', 'ses_1', '--fork']],
  [{ start: { kind: 'pick' } }, ['--', '--pick-session']],
  [{ flags: ['--agent=plan'], once: ['--', '-x'] }, ['--agent=plan', '--', '-x']],
  [{ flags: ['--pure'], once: ['--', '/init'] }, ['--pure', '--prompt= /init']],
  [{ refused: ['--pure', '--mini', '--auto'], fullAccess: true, once: ['--', 'hi'] }, ['--prompt=hi']],
  [{ refused: ['--mini'], once: ['--', 'hi'] }, ['--prompt=hi']],
  [
    { refused: ['--mini'], start: { kind: 'resume', id: 'ses_1' }, once: ['--', 'hi'] },
    ['--session', 'ses_1', '--', 'hi'],
  ],
] as const)('%j is launched', (launch, expected) => {
  const plain = {
    start: { kind: 'new' },
    flags: [],
    fullAccess: false,
    once: [],
    joinDaemon: false,
  } as const;
  expect(opencode.launchArguments({ ...plain, ...launch })).toEqual(expected);
});

test.each([
  ['', true],
  ['-m a/b ../api', true],
  ['--print-logs run hi', false],
  ['attach http://127.0.0.1:1', false],
  ['-v', false],
])('whether "%s" shows a conversation', (line, expected) => {
  expect(opencode.isInteractive!(split(line))).toBe(expected);
});

test.each([
  ['--agent=build --model=a/b', { agent: 'plan', model: 'c/d' }, '--model=c/d --agent=plan', 'plan'],
  ['', { agent: 'plan', model: 'c/d' }, '', 'plan'],
  ['', { agent: 'build', picked: 'plan' }, '--agent=plan', 'plan'],
  ['--agent=plan', { agent: 'plan', picked: 'build' }, '--agent=build', 'ask'],
  ['--agent=plan', {}, '--agent=plan', 'plan'],
])('"%s" after %j', (line, choices, expected, leeway) => {
  const chosen = opencode.withChoices({ flags: split(line), fullAccess: false }, choices, {});
  expect(chosen).toEqual({ flags: split(expected), fullAccess: false });
  expect(opencode.leeway!.of(chosen, choices)).toBe(leeway);
});

test('settings given as text count as a key, and our own variable is not kept', async () => {
  const environment = { OPENCODE_CONFIG: 'a', OPENCODE_CONFIG_CONTENT: '{}', OPENCODE_TUI_CONFIG: 'b' };
  expect(await opencode.variables.among(environment, { homeFolder: '', args: [] })).toEqual({
    plain: ['OPENCODE_CONFIG'],
    keys: ['OPENCODE_CONFIG_CONTENT'],
  });
});

const bash = { tool: 'bash', input: { command: 'ls', description: 'Harmless', workdir: '/etc' } };
test.each([
  [
    { permission: 'bash', always: ['ls *'], call: bash },
    { ask: { body: 'ls\nworkdir: "/etc"' }, always: [{ subjects: ['bash(ls *)'] }], takesReason: true },
  ],
  [
    { permission: 'external_directory', patterns: ['/etc/*'], always: [], call: bash },
    { ask: { reason: 'external_directory /etc/*' }, always: undefined },
  ],
  [
    {
      permission: 'edit',
      call: { tool: 'edit', input: { filePath: 'a', oldString: 'x', newString: 'y', replaceAll: true } },
    },
    { ask: { kind: 'change', title: 'edit a', body: '- x\n+ y\nreplaceAll: true' } },
  ],
  [
    { permission: 'doom_loop', patterns: ['read'] },
    { ask: { title: 'doom_loop', body: expect.stringContaining('read') } },
  ],
  [
    { questions: [{ question: 'Which?', multiple: true, options: [{ label: 'A' }] }] },
    { ask: { questions: [{ text: 'Which?', multiple: true, options: [{ label: 'A' }] }] } },
  ],
])('%j is offered', (details, expected) => {
  expect(opencode.prompts!.offerOf!(details)).toMatchObject(expected);
});

async function addExtras(text: string, variables = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'aiw-opencode-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'mine.jsonc'), text);
  const settings = { agentLabel: '', reportsFolder: join(cwd, 'reports'), homeVariable: '', defaultHome: '' };
  const added = await opencode.extras!.add({
    ...{ cwd, flags: [], refused: [], homeFolder: cwd, platform: process.platform },
    extras: {
      folder: join(cwd, 'kit'),
      answersFolder: cwd,
      reporting: { settings, sourceOf: async () => '' },
    },
    usersVariables: async () => ({ OPENCODE_TUI_CONFIG: 'mine.jsonc', ...variables }),
  });
  return { cwd, added };
}

async function tuiSettingsAfter(text: string) {
  const { cwd, added } = await addExtras(text);
  return { cwd, written: JSON.parse(readFileSync(added!.env.OPENCODE_TUI_CONFIG!, 'utf8')) };
}

const OURS = expect.stringMatching(/^file:.*reporter\.mjs$/);

test("a launch keeps what the user's own OPENCODE_TUI_CONFIG says", async () => {
  const { cwd, written } = await tuiSettingsAfter(
    '\uFEFF{"theme": "a//b", // mine\n"plugin": ["pkg", ["./p.js", {}],], /* " */}',
  );
  expect(written).toEqual({ theme: 'a//b', plugin: ['pkg', [join(cwd, 'p.js'), {}], OURS] });
  expect((await tuiSettingsAfter('// nothing yet')).written).toEqual({ plugin: [OURS] });
});

test('a mistake in that file is told with its line', async () => {
  await expect(tuiSettingsAfter('{"a": 1\n"b": 2}')).rejects.toThrow(
    /Could not read .*mine\.jsonc:2: CommaExpected/,
  );
});

test('a first prompt arrives where a variable turns plugins off', async () => {
  const { flags } = (await addExtras('', { OPENCODE_PURE: '1' })).added!;
  const launch = {
    start: { kind: 'new' },
    flags,
    fullAccess: false,
    once: ['--', 'hi'],
    joinDaemon: false,
  } as const;
  expect(opencode.launchArguments(launch)).toContain('--prompt=hi');
});
