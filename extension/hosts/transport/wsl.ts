import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as l10n from '@vscode/l10n';
import { WSL } from '../../system/windowsPrograms';
import { isSameHostName } from '../names';
import { HostProblem } from '../problems';
import type { Transport } from './port';

/** Runs `wsl.exe`, and returns what it has printed. */
export type AskWsl = (args: readonly string[]) => Promise<Buffer>;

const ANSWER_MS = 10_000;

export function wslWith(env: NodeJS.ProcessEnv): AskWsl {
  // Without this variable every version prints UTF-16.
  const options = { env: { ...env, WSL_UTF8: undefined }, timeout: ANSWER_MS, windowsHide: true };
  return async (args) => (await promisify(execFile)(WSL, args, { ...options, encoding: 'buffer' })).stdout;
}

/** Listing starts none of them. With none to list, or with no WSL, `wsl.exe` fails and prints prose. */
export async function listDistributions(askWsl: AskWsl, which: 'all' | 'running'): Promise<string[]> {
  const printed = await askWsl(['--list', ...(which === 'running' ? ['--running'] : []), '--quiet']).catch(
    () => Buffer.alloc(0),
  );
  return new TextDecoder('utf-16le').decode(printed).match(/^[\w.-]+$/gm) ?? [];
}

export function intoWsl(distribution: string, askWsl: AskWsl): Transport {
  const isAmong = async (which: 'all' | 'running'): Promise<boolean> =>
    (await listDistributions(askWsl, which)).some((each) => isSameHostName(each, distribution));
  return {
    async programFor(words) {
      // Any command would start it.
      if (await isAmong('running'))
        return { executable: WSL, args: ['--distribution', distribution, '--cd', '~', '--exec', ...words] };
      throw (await isAmong('all'))
        ? new HostProblem('unreachable', l10n.t('The WSL distribution {0} is stopped.', distribution))
        : new HostProblem('unfit', l10n.t('There is no WSL distribution {0} here.', distribution));
    },
  };
}
