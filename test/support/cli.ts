import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT_ROOT } from './project';

export const CLI = join(PROJECT_ROOT, 'dist', 'cli.cjs');

export interface Ran {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** The built command line, as a script in `cwd` calls it. */
export function commandLineIn(cwd: string, env: NodeJS.ProcessEnv, node = process.execPath) {
  const run = (...args: string[]): Promise<Ran> =>
    new Promise((resolve) => {
      execFile(node, [CLI, ...args], { cwd, env }, (error, stdout, stderr) =>
        resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
  /** Rejects unless it did its job. */
  const json = async (...args: string[]) => {
    const { code, stdout, stderr } = await run('--json', ...args);
    if (code !== 0) throw new Error(`${args[0]} exited with ${code}: ${stderr}${stdout}`);
    return JSON.parse(stdout);
  };
  return { run, json };
}
