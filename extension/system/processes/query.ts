import * as l10n from '@vscode/l10n';
import { execFile } from 'node:child_process';

export interface Query {
  readonly program: string;
  readonly args: readonly string[];
  /** Replaces the whole environment. */
  readonly env?: NodeJS.ProcessEnv;
  /** An exit code that, with nothing on stderr, only says that something had no match. */
  readonly noMatchCode?: number;
}

/** Resolves to what the program printed. */
export type RunQuery = (query: Query) => Promise<string>;

const LIMITS = { timeout: 30_000, maxBuffer: 64 * 1024 * 1024 };

export const runQuery: RunQuery = ({ program, args, env, noMatchCode = 0 }) =>
  new Promise((resolve, reject) => {
    const child = execFile(program, args, { ...LIMITS, env, windowsHide: true }, (error, stdout, stderr) => {
      if (!error || (error.code === noMatchCode && stderr === '')) resolve(stdout);
      else reject(queryFailed(program, stderr.trim() || error.message));
    });
    // Windows PowerShell can wait for the end of its input.
    child.stdin?.end();
  });

function queryFailed(program: string, reason: string): Error {
  return new Error(l10n.t('Could not ask {0} about running processes: {1}', program, reason));
}

export function unreadableAnswer(program: string): Error {
  return queryFailed(program, l10n.t('its answer is not in the expected format.'));
}
