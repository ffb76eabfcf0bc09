import { once } from 'node:events';
import { mkdir, readdir, readFile, rmdir, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, vi } from 'vitest';
import { withLock } from '../../../extension/system/lock';
import { PROJECT_ROOT } from '../../support/project';
import { type Child, kill, nextOutput, type Start, test } from './scratch';

async function startUser(start: Start, file: string, task: 'hold' | 'count'): Promise<Child> {
  const args = ['--import', 'tsx', 'test/integration/system/lockUser.ts', file, task];
  const child = await start(process.execPath, args, { cwd: PROJECT_ROOT });
  await nextOutput(child);
  return child;
}

describe.concurrent('a lock', () => {
  test('is taken over from a killed holder', async ({ folder, start, expect }) => {
    const file = join(folder, 'file');
    await kill(await startUser(start, file, 'hold'));

    expect(await readdir(folder)).toEqual(['file.lock']);
    expect(await withLock(file, async () => 'taken')).toBe('taken');
  });

  test('lets two processes count without losing a turn', async ({ folder, start, expect }) => {
    const file = join(folder, 'count');
    await writeFile(file, '0');
    const users = await Promise.all([startUser(start, file, 'count'), startUser(start, file, 'count')]);
    for (const user of users) user.stdin.end();
    await Promise.all(users.map((user) => once(user, 'exit')));

    expect(await readFile(file, 'utf8')).toBe('100');
  });

  test('has one holder when several find it stale together', async ({ folder, expect }) => {
    const mostHolders = await Promise.all(
      Array.from({ length: 40 }, async (_, trial) => {
        const file = join(folder, `file${trial}`);
        await mkdir(`${file}.lock`);
        await utimes(`${file}.lock`, 0, 0);
        let [holders, most] = [0, 0];
        await Promise.all(
          Array.from({ length: 6 }, async (_, place) => {
            // Each arrives one file operation behind the last.
            for (let step = 0; step < place; step++) await stat(folder);
            await withLock(file, async () => {
              most = Math.max(most, ++holders);
              for (let step = 0; step < 10; step++) await stat(folder);
              holders--;
            });
          }),
        );
        return most;
      }),
    );
    expect(new Set(mostHolders)).toEqual(new Set([1]));
  });

  test('makes its folder, and is released when the work fails', async ({ folder, expect }) => {
    await expect(
      withLock(join(folder, 'new/file'), () => Promise.reject(new Error('failed'))),
    ).rejects.toThrow('failed');
    expect(await readdir(join(folder, 'new'))).toEqual([]);
  });

  test('tells the work once it is lost', async ({ folder, expect }) => {
    const file = join(folder, 'file');
    const outcome = withLock(file, async (assertHeld) => {
      assertHeld();
      await rmdir(`${file}.lock`);
      await vi.waitFor(() => expect(assertHeld).toThrow(), 30_000);
      assertHeld();
    });
    await expect(outcome).rejects.toMatchObject({ code: 'ECOMPROMISED' });
  });
});
