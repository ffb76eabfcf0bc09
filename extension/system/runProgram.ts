import { once } from 'node:events';
import spawn from 'cross-spawn';

export interface Ended {
  /** Null if it was killed, as when its time ran out. */
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly timeoutMs: number;
  readonly input?: string;
  /** For a server, which stops at the end of its input. That stays open until this has been printed. */
  readonly awaits?: string;
  readonly windowsVerbatimArguments?: boolean;
  /** For an interactive shell, which would take over our terminal. */
  readonly detached?: boolean;
}

/** Runs a program that may be one of npm's Windows shims. Rejects only if it cannot be started. */
export async function runProgram(
  executable: string,
  args: readonly string[],
  { cwd, env, timeoutMs, input = '', awaits, windowsVerbatimArguments, detached }: RunOptions,
): Promise<Ended> {
  const child = spawn(executable, args, { cwd, env, windowsHide: true, windowsVerbatimArguments, detached });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name]?.setEncoding('utf8').on('data', (text: string) => (output[name] += text));
  child.stdin?.on('error', () => undefined).write(input);
  if (awaits === undefined) child.stdin?.end();
  else child.stdout?.on('data', () => output.stdout.includes(awaits) && child.stdin?.end());
  const timer = setTimeout(() => {
    child.kill('SIGKILL');
    // A wrapper's own child would keep them open.
    for (const stream of child.stdio) stream?.destroy();
  }, timeoutMs);
  await once(child, 'close').finally(() => clearTimeout(timer));
  return { code: child.exitCode, ...output };
}
