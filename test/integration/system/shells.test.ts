import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe } from 'vitest';
import which from 'which';
import {
  type Command,
  commandLineFor,
  commandLineInFolder,
  type ShellKind,
} from '../../../extension/system/shells';
import { powershell } from '../../support/setup/powershell';
import { run } from '../../support/setup/programs';
import { until } from '../../support/until';
import { anyText, AWKWARD_TEXTS } from '../../unit/system/awkwardText';
import { cleanEnvironment, test } from './scratch';

interface Shell {
  readonly name: string;
  readonly kind: ShellKind;
  readonly flags: readonly string[];
}

const PWSH: Shell = { name: 'pwsh', kind: 'powershell', flags: ['-NoProfile', '-NoLogo'] };
const SHELLS: Shell[] = [
  { name: 'bash', kind: 'posix', flags: ['--norc'] },
  { name: 'dash', kind: 'posix', flags: [] },
  {
    name: 'zsh',
    kind: 'posix',
    flags: ['-f', '-o', 'rcquotes', '-o', 'extendedglob', '-o', 'magicequalsubst'],
  },
  { name: 'fish', kind: 'fish', flags: ['--no-config'] },
  PWSH,
];

/** Adds one record to `~/calls`: its own path, a variable and its arguments. */
const RECORDER = `#!/bin/sh
printf '%s\\0' "$0" "\${VALUE-unset}" "$@" 'end of call' >> "$HOME/calls"
`;

const AWKWARD_FOLDERS = [
  'two words',
  `it's "here"`,
  '$(echo no) `x`; 100%!',
  'a=b [1] *',
  '‘Việt’ 日本語 🙂',
  'line\nbreak',
];

async function recorderAt(...path: string[]): Promise<string> {
  const file = join(...path);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, RECORDER, { mode: 0o700 });
  return file;
}

async function recordedCalls(home: string): Promise<Command[]> {
  const records = (await readFile(join(home, 'calls'), 'utf8')).split('end of call\0').slice(0, -1);
  return records.map((record) => {
    const [executable = '', VALUE = '', ...args] = record.split('\0').slice(0, -1);
    return { executable, args, env: { VALUE } };
  });
}

function pathOf(shell: Shell): Promise<string> {
  return shell === PWSH ? powershell() : which(shell.name);
}

/** All in one script, since PowerShell is slow to start. */
async function roundTrip(
  shell: Shell,
  home: string,
  commands: Command[],
  platform: NodeJS.Platform = 'linux',
): Promise<Command[]> {
  // Only PowerShell minds the extension.
  const script = join(home, 'script.ps1');
  await writeFile(
    script,
    commands.map((command) => `${commandLineFor(shell.kind, command, platform)}\n`),
  );
  await run(await pathOf(shell), [...shell.flags, script], { cwd: home, env: cleanEnvironment(home) });
  return recordedCalls(home);
}

async function openTerminal(shell: Shell, start, env = {}) {
  const launch = commandLineFor('posix', { executable: await pathOf(shell), args: shell.flags, env: {} });
  // util-linux's `script` gives the shell a terminal.
  const terminal = await start('script', ['-qc', `stty rows 50 cols 120; ${launch}`, '/dev/null'], {
    env: { TERM: 'xterm', ...env },
  });
  let screen = '';
  terminal.stdout.on('data', (chunk: Buffer) => {
    screen += String(chunk);
    // PowerShell asks where the cursor is, and waits for the answer.
    if (chunk.includes('\x1b[6n')) terminal.stdin.write('\x1b[1;1R');
  });
  const waitFor = (pattern: RegExp) => until(`${pattern} on the screen`, () => pattern.test(screen));
  await waitFor(/[$#%>] /);
  return { waitFor, type: (line: string) => terminal.stdin.write(`${line}\r`) };
}

beforeAll(async () => void (await powershell()), 600_000);

describe.concurrent.for(SHELLS)('$name', (shell) => {
  test('passes awkward text as a program path, an argument and a variable', async ({ folder, expect }) => {
    const executable = await recorderAt(folder, 'record');
    const elsewhere = await Promise.all(AWKWARD_FOLDERS.map((name) => recorderAt(folder, name, name)));
    const commands = [
      ...elsewhere.map((executable) => ({ executable, args: [], env: { VALUE: 'plain' } })),
      ...AWKWARD_TEXTS.map((text) => ({ executable, args: [text, 'next'], env: { VALUE: text } })),
    ];

    expect(await roundTrip(shell, folder, commands)).toEqual(commands);
  });

  test('runs a pasted line in its folder, and not at all if that is gone', async ({ folder, expect }) => {
    const command = { executable: './record', args: [], env: { VALUE: 'plain' } };
    await Promise.all(AWKWARD_FOLDERS.map((name) => recorderAt(folder, name, 'record')));
    const lines = [...AWKWARD_FOLDERS, 'gone'].map(
      (name) => `${commandLineInFolder(shell.kind, join(folder, name), command)}\n`,
    );
    await writeFile(join(folder, 'script.ps1'), lines);
    const script = run(await pathOf(shell), [...shell.flags, 'script.ps1'], {
      cwd: folder,
      env: cleanEnvironment(folder),
    });

    await expect(script).rejects.toThrow('gone');
    expect(await recordedCalls(folder)).toHaveLength(AWKWARD_FOLDERS.length);
  });

  test('passes generated text', async ({ folder, expect }) => {
    const executable = await recorderAt(folder, 'record');
    const samples = fc.sample(fc.tuple(anyText, fc.array(anyText, { maxLength: 5 })), {
      seed: 1,
      numRuns: 100,
    });
    const commands = samples.map(([VALUE, args]) => ({ executable, args, env: { VALUE } }));

    expect(await roundTrip(shell, folder, commands)).toEqual(commands);
  });

  test('passes awkward text typed at its prompt, past the line editor and history expansion', async ({
    folder,
    start,
    expect,
  }) => {
    const executable = await recorderAt(folder, "it's 日本語!", 'record');
    const command = { executable, args: AWKWARD_TEXTS, env: { VALUE: '!! \t"Việt"\n' } };
    const terminal = await openTerminal(shell, start);
    terminal.type(commandLineFor(shell.kind, command, 'linux'));

    expect(await until('the call', async () => (await recordedCalls(folder))[0])).toEqual(command);
  });

  test('looks in a folder first for one command, after its check', async ({ folder, expect }) => {
    const usual = await recorderAt(folder, 'usual', 'record');
    const firsts = await Promise.all(AWKWARD_FOLDERS.map((name) => recorderAt(folder, name, 'record')));
    const plain = { executable: 'record', args: [], env: {} };
    const commands = [...firsts.map((file) => ({ ...plain, pathFirst: dirname(file), check: plain })), plain];
    const script = join(folder, 'script.ps1');
    await writeFile(
      script,
      commands.map((command) => `${commandLineFor(shell.kind, command, 'linux')}\n`),
    );
    const env = { ...cleanEnvironment(folder), PATH: `${dirname(usual)}:/usr/bin:/bin` };
    await run(await pathOf(shell), [...shell.flags, script], { cwd: folder, env });

    const called = (await recordedCalls(folder)).map(({ executable }) => executable);
    expect(called).toEqual([...firsts.flatMap((file) => [usual, file]), usual]);
  });

  test('drops variables, and after a failed check starts only on a yes', async ({
    folder,
    start,
    expect,
  }) => {
    const executable = await recorderAt(folder, 'record');
    const terminal = await openTerminal(shell, start, { VALUE: 'inherited' });
    const line = (name: string, exitCode: number) => {
      const check = {
        executable: 'sh',
        args: ['-c', `echo checked-$0; exit ${exitCode}`, name],
        env: { VALUE: 'check' },
      };
      return commandLineFor(
        shell.kind,
        { executable, args: [name], env: {}, unset: ['VALUE'], check },
        'linux',
      );
    };
    for (const [name, answer] of [
      ['declined', ''],
      ['agreed', 'y'],
    ]) {
      terminal.type(line(name, 1));
      await terminal.waitFor(new RegExp(`checked-${name}.*Start anyway`, 's'));
      terminal.type(answer);
      await terminal.waitFor(new RegExp(`checked-${name}.*Start anyway.*[$#%>] `, 's'));
    }
    terminal.type(line('passed', 0));

    await until('the last call', async () => (await recordedCalls(folder)).at(-1)?.args[0] === 'passed');
    expect(await recordedCalls(folder)).toEqual(
      ['agreed', 'passed'].map((name) => ({ executable, args: [name], env: { VALUE: 'unset' } })),
    );
  });
});

// In legacy mode PowerShell joins the arguments as on Windows, and .NET splits them by Windows' rules.
test('the line for PowerShell on Windows survives legacy argument passing', async ({ folder, expect }) => {
  const executable = await recorderAt(folder, 'record.exe');
  const texts = [...AWKWARD_TEXTS, ...fc.sample(anyText, { seed: 2, numRuns: 100 })];
  const commands = texts
    .filter((text) => !/\\".*\s/s.test(text))
    .map((text) => ({ executable, args: [text, '', 'next'], env: { VALUE: 'plain' } }));

  expect(await roundTrip(PWSH, folder, commands, 'win32')).toEqual(commands);
});

test('a line for bash stays text in a fish that bash has started unseen', async ({ folder, expect }) => {
  const executable = await recorderAt(folder, 'record');
  const commands = [
    { executable, args: ["a\\'; echo no #", 'ends in \\', '(echo no) $x'], env: { VALUE: 'plain' } },
  ];
  expect(await roundTrip({ name: 'fish', kind: 'posix', flags: ['--no-config'] }, folder, commands)).toEqual(
    commands,
  );
});
