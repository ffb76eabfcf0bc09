import { execFile } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Argument, Command } from 'commander';
import { spawn } from 'node-pty';
import { afterAll, expect, test, vi } from 'vitest';
import { candidatesFor } from '../../../extension/cli/completion/candidates';
import { plainTerminal, workspace } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';
import { powershell } from '../../support/setup/powershell';
import { until } from '../../support/until';
import { cleanEnvironment } from '../system/scratch';

const run = promisify(execFile);
const CLI = join(PROJECT_ROOT, 'dist', 'cli.cjs');

const HOSTILE = `a $(touch ran) \`touch ran\` "x" it's !! \\ *;&|<>{a,b}#%~ ‘Việt’ 日本`;
const NAMES = [HOSTILE, 'b:c=d e', `'c!'`, '~root', '-dash'];

const home = realpathSync(mkdtempSync(join(tmpdir(), 'aiw-')));
const dataFolder = join(home, '.ai-workspace');
const env = { ...cleanEnvironment(home), PATH: `${home}/bin:${process.env.PATH}`, TERM: 'xterm' };
const terminals = NAMES.map((name, index) => plainTerminal(`t${index}`, { name }));
const FILES = {
  '.ai-workspace/workspaces/shop.json': JSON.stringify(workspace('shop', terminals, { name: 'my shop' })),
  '.ai-workspace/workspaces/damaged.json': '{',
  'threads/billing/README.md': '# Thread: billing',
  'threads/bell\x07/README.md': '# Thread: bell',
  'some folder/file': '',
  'some file.json': '',
  // Anything but a completion is only recorded, in a file named after the shell.
  'bin/ai-workspace': `#!/bin/sh
case $1 in completion | tab-pressed) exec '${process.execPath}' '${CLI}' "$@" ;; esac
for word; do :; done; printf '%s\\n' "$word" >> "$RECORD"`,
};
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), text, { mode: 0o755 });
}
afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));

/** What is typed before Tab, and the last argument that the command then gets. */
const PRESSES = [
  ['changes a', HOSTILE],
  ['changes "a', HOSTILE],
  ["changes 'a $", HOSTILE],
  ['changes b:c', 'b:c=d e'],
  ['--json sessions --agent=cod', '--agent=codex'],
  ['sessions --project some', 'some folder'],
  ['restore --file=some\\ fi', '--file=some file.json'],
];

function expectNothingRunOrWritten(): void {
  expect(readdirSync(home)).not.toContain('ran');
  expect(readdirSync(dataFolder, { recursive: true })).toHaveLength(3);
}

const recordOf = (shell: string): string[] =>
  readFileSync(join(home, `${shell}.record`), 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((word) => word.replace(/\/$/, ''));

const script = async (shell: string, ...more: string[]): Promise<string> => {
  // In another data folder, since this command may fill the code cache.
  const options = { env: { ...env, AI_WORKSPACE_HOME: join(home, 'none') } };
  return (await run(process.execPath, [CLI, 'completion', shell, ...more], options)).stdout;
};

test.concurrent.for([
  {
    shell: 'bash',
    flags: ['--norc'],
    more: [
      [`changes "'`, `'c!'`],
      ["changes \\'", `'c!'`],
      ['changes \\~', '~root'],
    ],
  },
  { shell: 'zsh', flags: ['-f'], more: [['changes \\~', '~root']] },
  { shell: 'fish', flags: ['--no-config'], more: [['changes \\~r', '~root']] },
])('Tab in $shell inserts names as text', async ({ shell, flags, more }) => {
  const presses = [...PRESSES, ...more];
  writeFileSync(join(home, `${shell}.script`), await script(shell));
  const terminal = spawn(shell, flags, {
    cwd: home,
    cols: 300,
    env: { ...env, RECORD: join(home, `${shell}.record`) },
  });
  let screen = '';
  terminal.onData((output) => {
    screen += output;
    // Fish 4 waits for a terminal's attributes.
    if (output.includes('\x1b[0c')) terminal.write('\x1b[?1;2c');
  });
  try {
    terminal.write(`source ./${shell}.script; ai-workspace loaded\r`);
    await until('the script', () => recordOf(shell).length === 1);
    for (const [index, [typed, expected]] of presses.entries()) {
      terminal.write(`ai-workspace ${typed}\t\r`);
      await until(typed, () => recordOf(shell).length === index + 2, 10_000).catch(() => expect.fail(screen));
      expect(recordOf(shell).at(-1), typed).toBe(expected);
    }
  } finally {
    terminal.kill('SIGKILL');
  }
  expect(screen).not.toContain('damaged');
  expectNothingRunOrWritten();
});

test.concurrent('PowerShell inserts names as text, and leaves the last exit code alone', async () => {
  const lines = [
    'changes A',
    "changes 'a $",
    'changes b:c',
    'changes "~',
    'sessions --agent=cod',
    'restore --in v',
  ];
  const check = `${await script('powershell')}
    foreach ($line in $env:LINES_TYPED -split "\`n") {
      $line = "ai-workspace $line"
      $global:LASTEXITCODE = 7
      $found = TabExpansion2 $line $line.Length
      if ($LASTEXITCODE -ne 7) { throw 'The exit code has changed' }
      Invoke-Expression ($line.Substring(0, $found.ReplacementIndex) + $found.CompletionMatches[0].CompletionText)
    }`;
  const { stderr } = await run(await powershell(), ['-NoProfile', '-Command', check], {
    cwd: home,
    env: { ...env, LINES_TYPED: lines.join('\n'), RECORD: join(home, 'pwsh.record') },
  });

  expect(stderr).toBe('');
  expect(recordOf('pwsh')).toEqual([HOSTILE, HOSTILE, 'b:c=d e', '~root', '--agent=codex', 'vscode']);
  expectNothingRunOrWritten();
});

test.concurrent('threads complete, but for one with a control character in its name', async () => {
  const AI_WORKSPACE_TYPED = ['ai-workspace', 'threads', 'resume', ''].join('\x1f');
  const options = { cwd: home, env: { ...env, AI_WORKSPACE_TYPED } };
  expect((await run(process.execPath, [CLI, 'tab-pressed', 'zsh'], options)).stdout).toBe('words\nbilling\n');
});

test.concurrent('the script comes as JSON too, and an unknown shell is wrong usage', async () => {
  expect(JSON.parse(await script('fish', '--json'))).toEqual({
    shell: 'fish',
    script: expect.stringContaining('complete -c ai-workspace'),
  });
  await expect(script('csh')).rejects.toMatchObject({ code: 2 });
});

test.for<[string, string | string[]]>([
  ['', ['new', 'send', 'answer', 'help']],
  ['help ', ['new', 'send', 'answer', 'help']],
  ['unknown ', []],
  ['new ', ['claude', 'codex', 'opencode', 'pi', 'copilot']],
  ['new codex ', []],
  ['new codex -', ['--workspace', '--name', '--cwd', '--help', '--json']],
  ['new codex --workspace ', ['my shop']],
  ['new --workspace=m', ['--workspace=my shop']],
  ['new --name send ', ['claude', 'codex', 'opencode', 'pi', 'copilot']],
  ['new codex --name ', []],
  ['new codex --cwd ', 'folders'],
  ['new codex -- -', []],
  ['--json send ', NAMES.slice(0, -1)],
  ['send -- ', NAMES],
  ['send api ', []],
  ['answer 1 ', ['allow', 'deny']],
])('a command needs only its definition: "%s"', async ([typed, expected], { onTestFinished }) => {
  vi.stubEnv('AI_WORKSPACE_HOME', dataFolder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const program = new Command().option('--json');
  program
    .command('new <agent> [prompt]')
    .option('--workspace <workspace>')
    .option('--name <text>')
    .option('--cwd <folder>');
  program.command('send <name> <text>');
  program.command('answer <id>').addArgument(new Argument('<answer>').choices(['allow', 'deny']));
  program.command('secret', { hidden: true });

  const found = await candidatesFor(program, typed.split(' '));

  expect(typeof found === 'string' ? found : found.map(({ text }) => text)).toEqual(expected);
});
