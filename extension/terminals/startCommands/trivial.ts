import type { TypedCommand } from './commands';

const wordsOf = (...lines: string[]): ReadonlySet<string> => new Set(lines.join(' ').split(' '));

const ONE_OFF = wordsOf(
  'cd chdir pushd popd z pwd ls ll la dir tree find fd du df which where type',
  'bat less more man info help head grep rg sort uniq wc diff tee echo printf history',
  'vi vim nvim view nano pico emacs micro hx code open xdg-open git tig lazygit',
  'rm rmdir del mv cp mkdir touch ln chmod chown dd tar zip unzip scp wget kill pkill killall',
  'clear cls reset exit logout reboot shutdown passwd su export set unset alias source . read true false',
  'apt apt-get dnf yum pacman apk zypper brew winget choco scoop pip pip3',
  'set-location get-location get-childitem gci get-help select-string write-host write-output clear-host',
  'new-item remove-item move-item copy-item',
);

const SHELLS = wordsOf('sh bash zsh fish dash ksh nu pwsh powershell cmd');
const PACKAGE_MANAGERS = wordsOf(
  'npm pnpm yarn bun deno uv poetry pipx pipenv conda mamba micromamba cargo go gem bundle composer dotnet',
);
const PACKAGE_ACTIONS = wordsOf(
  'install i ci add get remove rm uninstall update upgrade sync restore pip init create publish login',
);

/** Whether the command is not worth restarting, however long it ran: an editor, a pager, an install. */
export function isTrivial({ program, args }: TypedCommand): boolean {
  const words = args.map(({ text }) => text);
  const [action, operand] = words.filter((word) => !word.startsWith('-'));
  if (SHELLS.has(program)) return action === undefined;
  // A bare `yarn` or `bundle` installs.
  if (PACKAGE_MANAGERS.has(program)) return action === undefined || PACKAGE_ACTIONS.has(action);
  if (/^py(?:thon[\d.]*)?$/.test(program)) return action === 'pip' && operand !== undefined;
  if (program === 'tail') return !words.some((word) => /^(?:-[a-z\d]*f|--follow)/i.test(word));
  // PowerShell's `cat` is Get-Content, which can follow a file.
  if (['cat', 'gc', 'get-content'].includes(program)) return !words.some((word) => /^-wait$/i.test(word));
  return program === '' || ONE_OFF.has(program);
}
