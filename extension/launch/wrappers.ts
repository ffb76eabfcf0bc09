import { open } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import which from 'which';
import { runProgram } from '../system/runProgram';

export interface Surroundings {
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
  readonly env: NodeJS.ProcessEnv;
}

const ANSWER_WITHIN_MS = 3000;

/**
 * The words that the user's shell puts between a program and its arguments. Undefined if that cannot be known,
 * as of a script, a function or an alias that is more than plain words.
 */
export async function wordsAddedTo(executable: string, around: Surroundings): Promise<string[] | undefined> {
  if (await isScript(await which(executable, { path: around.env.PATH }))) return undefined;
  // No alias applies to a full path.
  if (isAbsolute(executable)) return [];
  if (!/^[\w-]+$/.test(executable)) return undefined;
  const { userHome, platform, env } = around;
  // The editor's terminals are login shells on macOS alone.
  const args = [...(platform === 'darwin' ? ['-l'] : []), '-i', '-c', `type -a ${executable}`];
  const { stdout } = await runProgram(env.SHELL ?? '/bin/sh', args, {
    cwd: userHome,
    env: { ...env, LC_ALL: 'C' },
    timeoutMs: ANSWER_WITHIN_MS,
    detached: true,
  });
  const meaning = meaningIn(stdout, executable);
  return meaning && !(await isScript(meaning.file)) ? meaning.words : undefined;
}

/** Reads what `type -a` says in bash, zsh or fish, after whatever an rc file has printed. */
function meaningIn(output: string, name: string): { file: string; words: string[] } | undefined {
  const [first = '', second = ''] = [...output.matchAll(new RegExp(`${name} is (.*)`, 'g'))].map(
    ([, is]) => is,
  );
  if (first.startsWith('/')) return { file: first, words: [] };
  const alias = /^aliased to `(.*)'$/.exec(first) ?? /^an alias for (.*)$/.exec(first);
  const [program = '', ...words] = alias?.[1]?.trim().split(/ +/) ?? [];
  const file = program === name ? second : program;
  return file.startsWith('/') && words.every((word) => /^[\w=.,:/~-]+$/.test(word))
    ? { file, words }
    : undefined;
}

async function isScript(file: string): Promise<boolean> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(2), 0, 2).finally(() => handle.close());
  return buffer.toString() === '#!';
}
