import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { distributionOf } from '../names';
import type { Transport } from './port';
import { overSsh } from './ssh';
import { intoWsl, wslWith } from './wsl';

/** This machine, as far as reaching another depends on it. */
export interface Caller {
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
}

/** A program that runs on a host, as seen from here. */
export interface Pipe {
  readonly input: Writable;
  readonly output: Readable;
  /** With the end of what it has printed on standard error. Never rejects. */
  readonly ended: Promise<{ readonly code: number | null; readonly stderr: string }>;
  readonly kill: () => void;
}

const KEPT_ERROR_CHARACTERS = 4000;
/** A proxy command can keep the streams open after ssh has gone. */
const DRAIN_MS = 200;

export function transportTo(host: string, { env }: Pick<Caller, 'env'>): Transport {
  const distribution = distributionOf(host);
  return distribution === undefined ? overSsh(host, env) : intoWsl(distribution, wslWith(env));
}

export async function pipeTo(host: string, words: readonly string[], caller: Caller): Promise<Pipe> {
  const { executable, args } = await transportTo(host, caller).programFor(words, 'pipe');
  // The ssh for a jump host does not get our options. With no terminal and no helper, it cannot ask either.
  const detached = caller.platform !== 'win32';
  const env = { ...caller.env, SSH_ASKPASS_REQUIRE: 'never' };
  const child = spawn(executable, args, { cwd: caller.userHome, env, detached, windowsHide: true });
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_ERROR_CHARACTERS);
  });
  child.stdin.on('error', () => undefined);
  const ended: Pipe['ended'] = new Promise((resolve) => {
    const end = (): void => {
      for (const stream of child.stdio) stream?.destroy();
      resolve({ code: child.exitCode, stderr });
    };
    child.on('error', ({ message }) => resolve({ code: null, stderr: message }));
    child.on('close', end).on('exit', () => setTimeout(end, DRAIN_MS).unref());
  });
  // It ends its own proxy command on this signal.
  return { input: child.stdin, output: child.stdout, ended, kill: () => void child.kill() };
}
