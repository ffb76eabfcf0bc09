import {
  type ChildProcessWithoutNullStreams,
  spawn,
  type SpawnOptionsWithoutStdio,
} from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from 'vitest';
import { killTrees } from '../../support/machine/processes';

export type Child = ChildProcessWithoutNullStreams & { readonly pid: number };
export type Start = (
  program: string,
  args: readonly string[],
  options?: SpawnOptionsWithoutStdio,
) => Promise<Child>;

interface Scratch {
  /** Empty, and removed after the test. */
  folder: string;
  /** Starts a program in `folder`, which is also its home. It is killed after the test. */
  start: Start;
}

export const test = base.extend<Scratch>({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = await realpath(await mkdtemp(join(tmpdir(), 'system-')));
    await use(folder);
    await rm(folder, { recursive: true, force: true });
  },
  start: async ({ folder }, use) => {
    const children: Child[] = [];
    await use(async (program, args, options) => {
      const child = spawn(program, args, {
        cwd: folder,
        ...options,
        env: { ...cleanEnvironment(folder), ...options?.env },
      });
      await once(child, 'spawn');
      children.push(child as Child);
      return child as Child;
    });
    const running = children.filter(isRunning);
    if (running.length > 0) await killTrees(running.map(({ pid }) => pid));
  },
});

export function cleanEnvironment(home: string): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
}

function isRunning(child: Child): boolean {
  return child.exitCode === null && child.signalCode === null;
}

/** The next thing that a child prints. */
export async function nextOutput(child: Child): Promise<string> {
  return String(await once(child.stdout, 'data')).trim();
}

export async function kill(child: Child): Promise<void> {
  child.kill('SIGKILL');
  await once(child, 'exit');
}
