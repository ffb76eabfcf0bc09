import * as z from 'zod';
import { tryParseJson } from '../json';
import { runProgram } from '../runProgram';
import { AS_NODE } from '../runtime';
import { commandLineFor, shellKindOf } from '.';

const ANSWER_WITHIN_MS = 10_000;
const MARK = 'AI-WORKSPACE-VARIABLES';

/** What the user's rc files set. An editor asks the same at its start, so a check finds here what it finds there. */
export async function variablesOfShell(
  env: NodeJS.ProcessEnv,
  userHome: string,
): Promise<Record<string, string>> {
  const shell = env.SHELL ?? '';
  const kind = shellKindOf(shell);
  if (kind !== 'posix' && kind !== 'fish') return {};
  const script = `'${MARK}' + JSON.stringify(process.env) + '${MARK}'`;
  const line = commandLineFor(kind, { executable: process.execPath, args: ['-p', script], env: AS_NODE });
  const options = { cwd: userHome, env, timeoutMs: ANSWER_WITHIN_MS, detached: true };
  const { stdout } = await runProgram(shell, ['-i', '-l', '-c', line], options);
  return tryParseJson(z.record(z.string(), z.string()), stdout.split(MARK)[1] ?? '') ?? {};
}
