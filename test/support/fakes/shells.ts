import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';

/** The real shell of a fake tab. */
export interface Shell {
  readonly pid: number | undefined;
  readonly ended: Promise<unknown>;
  write(text: string): void;
  /** With all that it runs. */
  kill(): void;
}

export function shellOnPipe(cwd: string, env: Record<string, string>): Shell {
  // Detached, since a shell outlives its extension host.
  const shell = spawn('/bin/sh', { cwd, env, detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  for (const each of [shell, shell.stdin]) each.on('error', () => undefined);
  return {
    pid: shell.pid,
    ended: new Promise((resolve) => shell.once('exit', resolve)),
    write: (text) => void shell.stdin.write(text),
    kill() {
      if (shell.pid && shell.exitCode === null && !shell.signalCode) process.kill(-shell.pid, 'SIGKILL');
    },
  };
}

export function shellOnTty(cwd: string, env: Record<string, string>): Shell {
  // Required, so that a bundle of the fakes needs no native code.
  const shell = createRequire(import.meta.url)('node-pty').spawn('/bin/sh', ['-i'], { cwd, env });
  return {
    pid: shell.pid,
    ended: new Promise((resolve) => shell.onExit(resolve)),
    write: (text) => shell.write(text),
    kill: () => shell.kill('SIGKILL'),
  };
}
