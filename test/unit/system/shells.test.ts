import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { splitCommandLine } from '../../../extension/system/processes/windows/commandLine';
import { type Command, commandLineFor, type ShellKind, shellKindOf } from '../../../extension/system/shells';
import { isTypeable } from '../../../extension/system/shells/typing';
import { anyText } from './awkwardText';

function lineFor(shell: ShellKind, parts: Partial<Command>, platform: NodeJS.Platform = 'win32'): string {
  return commandLineFor(shell, { executable: 'claude', args: [], env: {}, ...parts }, platform);
}

test.each([
  ['/bin/bash', 'posix'],
  ['-zsh', 'posix'],
  ['/usr/bin/zsh-5.9', 'posix'],
  ['C:\\Program Files\\Git\\bin\\bash.exe', 'posix'],
  ['/opt/homebrew/bin/fish', 'fish'],
  ['pwsh-preview', 'powershell'],
  ['PowerShell.EXE', 'powershell'],
  ['C:\\Windows\\System32\\cmd.exe', 'cmd'],
  ['/bin/tcsh', undefined],
  ['/bash/nu', undefined],
  ['', undefined],
])('the shell %j is of kind %s', (executable, kind) => {
  expect(shellKindOf(executable)).toBe(kind);
});

describe.each<ShellKind>(['posix', 'fish', 'powershell', 'cmd'])('a line for %s', (shell) => {
  test('leaves plain words bare', () => {
    expect(lineFor(shell, { args: ['--resume', 'ab-12'] })).toBe('claude --resume ab-12');
  });

  test.each<[string, Partial<Command>]>([
    ['names no program', { executable: '' }],
    ['not a valid name', { env: { 'A;B': 'secret' } }],
    ['NUL', { args: ['secret\0'] }],
    ['not valid Unicode', { env: { A: 'secret\ud83d' } }],
    ['too long', { args: ['secret', '語'.repeat(1400)] }],
  ])('is refused with "%s", and no value is quoted', (reason, parts) => {
    expect(() => lineFor(shell, parts)).toThrow(reason);
    expect(() => lineFor(shell, parts)).not.toThrow('secret');
  });
});

test.each<ShellKind>(['posix', 'fish', 'powershell'])('a line for %s holds no control key', (shell) => {
  const property = fc.property(anyText, (text) => {
    const line = lineFor(shell, { executable: `/${text}`, args: [text], env: { A: text } }, 'linux');
    expect(line).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, { seed: 1 });
});

describe('cmd', () => {
  test.each<[Partial<Command>, string]>([
    [{ executable: 'C:\\Program Files (x86)\\a.exe' }, '"C:\\Program Files (x86)\\a.exe"'],
    [{ env: { A: 'x & y', B: '日本語' } }, 'set "A=x & y" & set "B=日本語" & claude'],
    [{ args: ['', 'two words', 'Việt'] }, 'claude "" "two words" "Việt"'],
    [{ args: ['a&b|c<d>e^(f)'] }, 'claude "a&b|c<d>e^(f)"'],
    [{ args: ['say "hi" & go'] }, 'claude "say ""hi"" & go"'],
    [{ args: ['C:\\a\\', 'C:\\a b\\'] }, 'claude C:\\a\\ "C:\\a b\\\\"'],
    [{ args: ['%PATH%'] }, 'claude ""^%"PATH"^%""'],
    [
      { env: { A: 'a' }, unset: ['B'], check: { executable: 'Code.exe', args: ['x'], env: { C: '1' } } },
      'set "B=" & set "C=1" & start "" /b /wait Code.exe x & set "C=" & ' +
        '(if errorlevel 1 choice /m "Start anyway?") & if not errorlevel 2 set "A=a" & claude',
    ],
  ])('%j is typed as %s', (parts, line) => {
    expect(lineFor('cmd', parts)).toBe(line);
  });

  test.each<[Partial<Command>, string]>([
    [{ args: ['a\nb'] }, 'line break'],
    [{ env: { A: 'a\tb' } }, 'a tab'],
    [{ env: { A: '%PATH%' } }, '" or %'],
    [{ env: { A: '" & calc' } }, '" or %'],
    [{ executable: 'C:\\100%\\a.exe' }, '" or %'],
  ])('%j is refused', (parts, reason) => {
    expect(() => lineFor('cmd', parts)).toThrow(reason);
  });

  test('keeps operators inside quotes, and the C runtime reads the arguments back', () => {
    const property = fc.property(fc.array(anyText.filter(isTypeable), { maxLength: 5 }), (args) => {
      const line = lineFor('cmd', { args });
      // cmd takes every quote as a switch, and outside quotes it removes a caret.
      const stretches = line.split('"');
      const outside = stretches.filter((_, index) => index % 2 === 0);
      const passedOn = stretches.map((text, index) => (index % 2 === 0 ? text.replaceAll('^%', '%') : text));

      expect(outside.join('').replaceAll('^%', '')).not.toMatch(/[&|<>()^%]/);
      expect(splitCommandLine(passedOn.join('"'))).toEqual(['claude', ...args]);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('PowerShell on Windows', () => {
  const legacy = (call: string): string =>
    `& { $PSNativeCommandArgumentPassing = 'Legacy'; ${call} }; if ($LASTEXITCODE) { Write-Error failed -ErrorAction Ignore }`;

  test.each<[Partial<Command>, string]>([
    [{ executable: "C:\\O'Neil\\a.exe" }, "& 'C:\\O''Neil\\a.exe'"],
    [{ env: { A: '$x' } }, "$env:A = '$x'; claude"],
    [{ args: ['two words', '1kb', '-x.y', '--', '50%'] }, "claude 'two words' '1kb' '-x.y' '--' '50%'"],
    [{ args: ['’$x'] }, 'claude "$([char]8217)`$x"'],
    [{ executable: 'a.exe', args: ['%A%\n'] }, 'a.exe "%A%$([char]10)"'],
    [{ args: [''] }, legacy(`claude '""'`)],
    [{ args: ['say "hi"'] }, legacy(`claude '"say ""hi"""'`)],
    [{ args: ['a&b'] }, legacy(`claude '"a&b"'`)],
    [{ args: ['C:\\a b\\'] }, legacy(`claude '"C:\\a b\\\\"'`)],
  ])('%j is typed as %s', (parts, line) => {
    expect(lineFor('powershell', parts)).toBe(line);
  });

  test.each<[Partial<Command>, string]>([
    [{ args: ['--%'] }, '--%'],
    [{ args: ['a\\" b'] }, 'a space after'],
    [{ args: ['a\nb'] }, '.exe'],
    [{ executable: 'claude.cmd', args: ['50%', '60%'] }, '.exe'],
  ])('%j is refused', (parts, reason) => {
    expect(() => lineFor('powershell', parts)).toThrow(reason);
  });
});

test('a folder that goes first is put before the PATH that the command sets, and is checked as all text is', () => {
  expect(lineFor('posix', { pathFirst: '/a b', env: { PATH: '/own' } }, 'linux')).toBe(
    "PATH='/a b':/own claude",
  );
  expect(() => lineFor('posix', { pathFirst: '\0' }, 'linux')).toThrow('NUL');
});
