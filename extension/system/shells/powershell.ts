import * as l10n from '@vscode/l10n';
import { type Command, START_ANYWAY } from './command';
import { isTypeable, spellUntypeable } from './typing';
import { windowsArgument } from './windows';

/** Leaves out what could read as a number (`1kb`), be split (`-x.y`) or be swallowed (`--`). */
const PLAIN_WORD = /^(--?[a-z][\w-]*|[a-z/][\w:./\\-]*)$/i;
/** PowerShell takes these for quotes too. */
const CURLY_QUOTES = /[\u2018-\u201e]/g;
/** What Windows PowerShell 5.1 would drop or break, or a shim would act on. */
const FRAGILE_ON_WINDOWS = /^$|^~|["&|<>^()]|\s.*\\$/s;

/** A block hides its program's failure from `$?`, which is all that the editor reads. */
const PASS_FAILURE_ON = 'if ($LASTEXITCODE) { Write-Error failed -ErrorAction Ignore }';

/** The variables stay set afterwards, and before PowerShell 7.5 an empty value unsets one. */
export function powershellLine(command: Command, platform: NodeJS.Platform): string {
  const { unset = [], check } = command;
  const run = assignAndCall(command, platform);
  if (!check) return [...unset.map(drop), run].join('; ');
  return [
    ...unset.map(drop),
    // Stays if the check cannot be started.
    '$LASTEXITCODE = 1',
    // Only a pipe makes PowerShell wait for a program that has no console, such as Code.exe.
    `${assignAndCall(check, platform)} | Out-Host`,
    ...Object.keys(check.env).map(drop),
    `if (!$LASTEXITCODE -or (Read-Host '${START_ANYWAY} [y/N]') -like 'y*') { ${run} }`,
  ].join('; ');
}

/**
 * Goes before a line where scripts may be forbidden, as Windows PowerShell has them by default. npm installs
 * each command as a script and as a batch file, and PowerShell prefers the script. A user's function still wins.
 */
export function preferBatchFile(executable: string): string {
  if (!/^[a-z][\w-]*$/i.test(executable)) return '';
  const isScript = `(Get-Command ${executable} -ErrorAction Ignore).Source -like '*.ps1'`;
  return `if (${isScript} -and (Get-Command ${executable}.cmd -ErrorAction Ignore)) { Set-Alias ${executable} ${executable}.cmd }; `;
}

function drop(name: string): string {
  return `$env:${name} = $null`;
}

function assignAndCall(command: Command, platform: NodeJS.Platform): string {
  if (command.args.includes('--%')) throw new Error(l10n.t('PowerShell cannot pass --% as an argument.'));
  const assignments = Object.entries(command.env).map(([name, value]) => `$env:${name} = ${quote(value)}`);
  const run = platform === 'win32' ? windowsCall(command) : unixCall(command);
  return [...assignments, run].join('; ');
}

function unixCall({ executable, args, pathFirst }: Command): string {
  const run = call(executable, args);
  if (pathFirst === undefined) return run;
  const prepend = `$_path = $env:PATH; $env:PATH = ${quote(`${pathFirst}:`)} + $_path`;
  return `${prepend}; try { ${run} } finally { $env:PATH = $_path }; ${PASS_FAILURE_ON}`;
}

/**
 * We know neither the version nor whether a name is a program or a shim. Legacy passing, the only
 * kind in 5.1, is what they all have: it hands on an argument that we quoted ourselves untouched.
 */
function windowsCall({ executable, args }: Command): string {
  if (!/\.exe$/i.test(executable)) refuseForBatchFile(args);
  if (!args.some((text) => FRAGILE_ON_WINDOWS.test(text))) return call(executable, args);
  // After `\"`, 5.1 and 7 disagree on which spaces are inside quotes.
  if (args.some((text) => /\\".*\s/s.test(text))) {
    throw new Error(l10n.t('PowerShell on Windows cannot pass an argument that has a space after \\".'));
  }
  const quoted = args.map((text) => (FRAGILE_ON_WINDOWS.test(text) ? windowsArgument(text) : text));
  return `& { $PSNativeCommandArgumentPassing = 'Legacy'; ${call(executable, quoted)} }; ${PASS_FAILURE_ON}`;
}

/** cmd reads a batch file's arguments again, and no quoting protects these. */
function refuseForBatchFile(args: readonly string[]): void {
  if (/[\r\n]|%.*%/s.test(args.join(' '))) {
    throw new Error(
      l10n.t(
        'On Windows, a line break or two percent signs can be passed only to a program named with .exe.',
      ),
    );
  }
}

function call(executable: string, args: readonly string[]): string {
  const program = /^[a-z][\w.-]*$/i.test(executable) ? executable : `& ${quote(executable)}`;
  return [program, ...args.map(powershellWord)].join(' ');
}

export function powershellWord(text: string): string {
  return PLAIN_WORD.test(text) ? text : quote(text);
}

function quote(text: string): string {
  if (isTypeable(text) && text.search(CURLY_QUOTES) < 0) return `'${text.replaceAll("'", "''")}'`;
  const escaped = text.replace(/[`$"]/g, '`$&').replace(CURLY_QUOTES, spell);
  return `"${spellUntypeable(escaped, spell)}"`;
}

/** By UTF-16 unit, since 5.1 has no escape for a code point. */
function spell(character: string): string {
  return character.replace(/./gs, (unit) => `$([char]${unit.charCodeAt(0)})`);
}
