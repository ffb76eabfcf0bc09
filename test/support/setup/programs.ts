import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import which from 'which';

export interface RunOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
}

/** The full path of the first of `names` that is on PATH. */
export async function findOnPath(...names: string[]): Promise<string | undefined> {
  for (const name of names) {
    const found = await which(name, { nothrow: true });
    if (found) return found;
  }
  return undefined;
}

/** Runs a program without a shell and returns its output. A failure's message includes its stderr. */
export async function run(program: string, args: readonly string[], options?: RunOptions): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { ...options, maxBuffer: 64 * 1024 * 1024 });
  return stdout;
}
