import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { expect } from 'vitest';
import { messageOf } from '../../../extension/system/errors';
import { Caller } from '../../../extension/threads/caller';
import { ThreadMemory } from '../../../extension/threads/memory';
import { operations } from '../../../extension/threads/operations';
import { scratchFolder } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';

/** Someone with an empty `~/notes/threads`, who works there unless told otherwise. */
export function threadUser() {
  const home = scratchFolder();
  const notes = join(home, 'notes');
  const threads = join(notes, 'threads');
  mkdirSync(threads, { recursive: true });
  const homes = { userHome: home, dataFolder: join(home, '.ai-workspace'), configHome: undefined };
  const memory = new ThreadMemory(homes, (error) => expect.fail(messageOf(error)));

  /** In this process, on 1 April 2026. */
  const run = async (name: string, input = {}, circumstances = {}) => {
    const now = new Date(2026, 3, 1, 12);
    const caller = new Caller({
      cwd: notes,
      userHome: home,
      platform: 'linux',
      memory,
      now,
      key: 'me',
      ...circumstances,
    });
    return operations[name].run(operations[name].input.parse(input) as never, caller);
  };

  const cli = (args: string[], { cwd = notes, input = '' as Iterable<string> } = {}) =>
    new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const { stdin } = execFile(
        process.execPath,
        [join(PROJECT_ROOT, 'dist', 'cli.cjs'), 'threads', ...args],
        { cwd, env: { HOME: home, PATH: '' } },
        (error, stdout, stderr) => resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
      // The command may end before its input does.
      pipeline(Readable.from(input), stdin, () => undefined);
    });

  const write = (path: string, content: string | Buffer) => {
    mkdirSync(dirname(join(threads, path)), { recursive: true });
    writeFileSync(join(threads, path), content);
  };
  const read = (path: string) => readFileSync(join(threads, path), 'utf8');
  const everything = () =>
    Object.fromEntries(
      readdirSync(threads, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => relative(threads, join(parentPath, name)))
        .map((path) => [path, read(path)]),
    );
  return { home, notes, threads, memory, run, cli, write, read, everything };
}
