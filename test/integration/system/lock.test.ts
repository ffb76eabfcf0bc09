import { once } from 'node:events';
import { mkdir, readdir, readFile, rm, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, vi } from 'vitest';
import { LockBusy, withLock } from '../../../extension/system/lock';
import { PROJECT_ROOT } from '../../support/project';
import { type Child, kill, nextOutput, type Start, test } from './scratch';

async function startUser(start: Start, file: string, task: 'hold' | 'exit' | 'count'): Promise<Child> {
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

  test('goes with a holder that exits in mid-work', async ({ folder, start, expect }) => {
    const holder = await startUser(start, join(folder, 'file'), 'exit');
    holder.stdin.end();
    await once(holder, 'exit');
    expect(await readdir(folder)).toEqual([]);
  });

  test('stays with a living holder when the clock jumps', async ({ folder, expect }) => {
    const file = join(folder, 'file');
    const order: string[] = [];
    let waiting;
    await withLock(file, async () => {
      await utimes(join(`${file}.lock`, (await readdir(`${file}.lock`))[0]), 0, 0);
      waiting = withLock(file, async () => order.push('second'));
      await delay(2000);
      order.push('first');
    });
    await waiting;
    expect(order).toEqual(['first', 'second']);
  });

  test('stays with a holder that is stalled for longer than a killed one would keep it', async ({
    folder,
    start,
    expect,
  }) => {
    const file = join(folder, 'file');
    const holder = await startUser(start, file, 'hold');
    holder.kill('SIGSTOP');
    const waiting = withLock(file, async () => 'taken');
    expect(await Promise.race([waiting, delay(7000, 'still held')])).toBe('still held');
    holder.kill('SIGCONT');
    holder.stdin.end();
    expect(await waiting).toBe('taken');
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
        // Its holder was killed just before it named itself, or after.
        const left = trial % 2 ? `${file}.lock` : join(`${file}.lock`, `1-${'0'.repeat(16)}`);
        await mkdir(left, { recursive: true });
        await utimes(left, 0, 0);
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
      await rm(`${file}.lock`, { recursive: true });
      await mkdir(`${file}.lock`);
      assertHeld();
    });
    await expect(outcome).rejects.toThrow(LockBusy);
    // The successor's.
    expect(await readdir(folder)).toEqual(['file.lock']);
  });

  test('is renewed for as long as the work takes', async ({ folder, expect }) => {
    const lock = join(folder, 'file.lock');
    await withLock(join(folder, 'file'), async () => {
      const own = join(lock, (await readdir(lock))[0]);
      await utimes(own, 0, 0);
      await vi.waitFor(async () => expect((await stat(own)).mtimeMs).toBeGreaterThan(0), 30_000);
    });
  });

  test('gives up on a link in its place, and removes nothing through it', async ({ folder, expect }) => {
    await mkdir(join(folder, 'notes/empty'), { recursive: true });
    for (const each of ['notes/empty', 'notes']) await utimes(join(folder, each), 0, 0);
    await symlink('notes', join(folder, 'file.lock'));
    await expect(withLock(join(folder, 'file'), async () => 'taken')).rejects.toThrow(LockBusy);
    expect(await readdir(join(folder, 'notes'))).toEqual(['empty']);
  });
});
