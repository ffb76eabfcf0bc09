export type ShellKind = 'posix' | 'fish' | 'powershell' | 'cmd';

const KINDS: ReadonlyMap<string, ShellKind> = new Map([
  ['sh', 'posix'],
  ['ash', 'posix'],
  ['bash', 'posix'],
  ['dash', 'posix'],
  ['ksh', 'posix'],
  ['mksh', 'posix'],
  ['zsh', 'posix'],
  ['fish', 'fish'],
  ['powershell', 'powershell'],
  ['pwsh', 'powershell'],
  ['pwsh-preview', 'powershell'],
  ['cmd', 'cmd'],
]);

/** From a path or a process name. Undefined for a shell whose quoting we have no rule for. */
export function shellKindOf(executable: string): ShellKind | undefined {
  const fileName = executable.toLowerCase().split(/[\\/]/).at(-1) ?? '';
  // A login shell's name starts with a dash, and some builds carry a version: `zsh-5.9`.
  return KINDS.get(fileName.replace(/^-|(-\d[\d.]*)?(\.exe)?$/g, ''));
}
