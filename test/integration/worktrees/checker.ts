import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { createProcesses } from '../../../extension/system/processes';
import { TrustedCommands } from '../../../extension/terminals/startCommands/trust';
import { Checker } from '../../../extension/worktrees/checker';
import { FakeUi } from '../../support/fakes/ui';
import { until } from '../../support/until';

export const processes = createProcesses(process.platform);
export const never = new AbortController().signal;

/** As one window has it. */
export function checkerIn(root: string) {
  const dataFolder = join(root, 'data');
  const parts = {
    ...{ dataFolder, processes, env: { PATH: process.env.PATH, HOME: root }, ui: new FakeUi() },
    trustedCommands: new TrustedCommands(dataFolder),
    tabs: { defaultShell: async () => '/bin/sh' },
    editor: { isTrusted: () => true },
    reportError: vi.fn(),
  };
  const checker = new Checker(parts);
  onTestFinished(async () => {
    await checker.close();
    expect(parts.reportError.mock.calls).toEqual([]);
  });
  async function trusted(repository: string, command: string, more = {}) {
    const recipe = { repository, command, setUp: '', seconds: 30, ...more };
    for (const each of [command, recipe.setUp])
      await parts.trustedCommands.add({ command: each, folder: repository });
    return recipe;
  }
  return { ...parts, checker, trusted };
}

/** Every trace of a scratch checkout. */
export function scratchesOf(repository: string, dataFolder: string): string[] {
  const list = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
  return [
    ...list(`${repository}-worktrees`).filter((name) => name.startsWith('.')),
    ...list(join(repository, '.git')).filter((name) => name.includes('checks')),
    ...list(join(dataFolder, 'scratch')),
  ];
}

/** The pids that a check has written to a file, once there are this many. */
export function pidsIn(file: string, count = 1): Promise<number[]> {
  return until(`${count} pids in ${file}`, () => {
    const pids = readFileSync(file, 'utf8').split('\n').filter(Boolean).map(Number);
    return pids.length >= count && pids;
  });
}

export async function expectEnded(pids: number[]): Promise<void> {
  await vi.waitFor(async () => {
    for (const pid of pids) expect(await processes.find(pid)).toBeUndefined();
  }, 10_000);
}
