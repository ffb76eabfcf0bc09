import * as l10n from '@vscode/l10n';
import which from 'which';
import { HostProblem } from '../problems';
import type { Transport } from './port';

/** The user's config stands, but for what would let the host reach into this machine, or take our streams. */
const ALWAYS = [
  'ForwardAgent=no',
  'ForwardX11=no',
  'ClearAllForwardings=yes',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  // It joins a shared connection of the user's. As their master it would pass these options on to them.
  'ControlMaster=no',
  // On a line that has gone silent, an attached terminal or the ssh of a killed window would stay for hours.
  'ServerAliveInterval=15',
  'ServerAliveCountMax=3',
];
const UNATTENDED = ['BatchMode=yes', 'ConnectTimeout=15', 'EscapeChar=none', 'Compression=yes'];

export function overSsh(host: string, env: NodeJS.ProcessEnv): Transport {
  return {
    async programFor(words, where) {
      const executable = await which('ssh', { path: env.PATH ?? env.Path, nothrow: true });
      if (executable === null)
        throw new HostProblem('unfit', l10n.t('There is no ssh on PATH. Install OpenSSH on this machine.'));
      const options = where === 'terminal' ? ALWAYS : [...ALWAYS, ...UNATTENDED];
      const line = words.map((word) => (/^[\w-]+$/.test(word) ? word : `'${word}'`)).join(' ');
      const flags = [where === 'terminal' ? '-t' : '-T', ...options.flatMap((option) => ['-o', option])];
      return { executable, args: [...flags, '--', host, line] };
    },
  };
}
