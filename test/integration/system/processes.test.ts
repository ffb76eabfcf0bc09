import { mkdir, readFile, rmdir, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { ancestorsOf, createProcesses, isAlive } from '../../../extension/system/processes';
import { createLinuxProcesses } from '../../../extension/system/processes/linux';
import { until } from '../../support/until';
import { kill, nextOutput, test } from './scratch';

/** Says when it is running, then waits without starting another process. */
const IDLE = 'echo ready; read line';

// The code for macOS works on Linux's `ps` and `lsof` too.
describe.for<NodeJS.Platform>(['linux', 'freebsd'])('the port for %s, on real processes', (platform) => {
  test('finds a process until it ends', async ({ folder, start }) => {
    const processes = createProcesses(platform);
    await symlink('/bin/sh', join(folder, 'a) Z (b'));
    const child = await start(join(folder, 'a) Z (b'), ['-c', IDLE]);
    await nextOutput(child);

    const info = await processes.find(child.pid);
    expect(info).toMatchObject({ pid: child.pid, parentPid: process.pid, name: 'a) Z (b' });
    expect(await isAlive(processes, info!)).toBe(true);
    expect(await isAlive(processes, { pid: child.pid, start: info!.start - 1 })).toBe(false);

    await kill(child);
    expect(await isAlive(processes, info!)).toBe(false);
    expect(await processes.commandLine(child.pid)).toBeUndefined();
  });

  test.for([0, -1])('finds no process %i', async (pid) => {
    expect(await createProcesses(platform).find(pid)).toBeUndefined();
  });

  test('takes a zombie for ended', async ({ start }) => {
    // `sleep` never collects the child that it inherits from the shell.
    const parent = await start('sh', ['-c', 'sleep 600 & echo $!; exec sleep 600']);
    const zombie = Number(await nextOutput(parent));
    await until('the exec', async () => (await readFile(`/proc/${parent.pid}/comm`, 'utf8')) === 'sleep\n');
    process.kill(zombie, 'SIGKILL');
    await until('a zombie', async () => (await readFile(`/proc/${zombie}/stat`, 'utf8')).includes(') Z '));

    const processes = createProcesses(platform);
    expect(await processes.find(zombie)).toBeUndefined();
    expect(await processes.descendants(parent.pid)).toEqual([]);
  });

  test('walks a family down and up', async ({ start }) => {
    const processes = createProcesses(platform);
    const top = await start('sh', ['-c', `sh -c 'sleep 600 & echo $$ $!; wait' & wait`]);
    const [middle = 0, bottom = 0] = (await nextOutput(top)).split(' ').map(Number);

    expect(await processes.descendants(top.pid)).toEqual([middle, bottom]);
    expect((await ancestorsOf(processes, bottom)).slice(0, 3)).toEqual([middle, top.pid, process.pid]);
  });

  test('reads arguments outside ASCII', async ({ start }) => {
    const child = await start('sh', ['-c', IDLE, 'Việt', '日本語']);
    await nextOutput(child);
    expect((await createProcesses(platform).commandLine(child.pid))?.slice(-2)).toEqual(['Việt', '日本語']);
  });

  test('names the holder of a lock until it is killed', async ({ folder, start }) => {
    const processes = createProcesses(platform);
    const [held, free] = [join(folder, 'held Việt.lock'), join(folder, 'free.lock')];
    const files = [held, free, join(folder, 'missing.lock')];
    await writeFile(free, '');
    const holder = await start('flock', ['--no-fork', held, 'sh', '-c', IDLE]);
    await nextOutput(holder);

    expect(await processes.lockHolders(files)).toEqual(new Map([[held, { pid: holder.pid }]]));
    await kill(holder);
    expect(await processes.lockHolders(files)).toEqual(new Map());
  });
});

describe('Linux alone', () => {
  const processes = createProcesses('linux');

  test('gives exact arguments and variables', async ({ start }) => {
    const args = ['-c', IDLE, 'two words', '', 'a\nb', '🙂'];
    const env = { NOTE: 'a=b\n日本語', EMPTY: '' };
    const child = await start('sh', args, { env });
    await nextOutput(child);

    expect(await processes.commandLine(child.pid)).toEqual(['sh', ...args]);
    expect(await processes.environment(child.pid)).toMatchObject(env);
  });

  test.for(['Tiếng Việt', 'old (deleted)'])(
    'follows a process into %j, until that is removed',
    async (name, { folder, start }) => {
      await mkdir(join(folder, name));
      const child = await start('sh', ['-c', `cd "$0"; ${IDLE}`, name]);
      await nextOutput(child);

      expect(await processes.workingFolder(child.pid)).toBe(join(folder, name));
      await rmdir(join(folder, name));
      expect(await processes.workingFolder(child.pid)).toBeUndefined();
    },
  );

  test('takes neither an open file nor a waiter for a holder', async ({ folder, start }) => {
    const [held, open] = [join(folder, 'held'), join(folder, 'open')];
    const holder = await start('flock', ['--no-fork', held, 'sh', '-c', `exec 9>open; ${IDLE}`]);
    await nextOutput(holder);
    const waiter = await start('flock', [held, 'true']);
    const waiting = new RegExp(`-> FLOCK .* ${waiter.pid} `);
    await until('the waiter to block', async () => waiting.test(await readFile('/proc/locks', 'utf8')));

    expect(await processes.lockHolders([held, open])).toEqual(new Map([[held, { pid: holder.pid }]]));
  });

  // On btrfs and overlayfs, /proc/locks and stat disagree on a file's device.
  test.for([
    ['has the file open', 'lock', true],
    ['has another file open', 'locks', false],
  ] as const)('judges a lock on another device whose holder %s', async ([, target, isHeld], { folder }) => {
    const file = join(folder, 'lock');
    await writeFile(file, '');
    const { ino } = await stat(file, { bigint: true });
    await writeFile(join(folder, 'locks'), `1: FLOCK  ADVISORY  WRITE 42 fff:fff:${ino} 0 EOF\n`);
    await mkdir(join(folder, '42/fd'), { recursive: true });
    await symlink(join(folder, target), join(folder, '42/fd/3'));

    expect((await createLinuxProcesses(folder).lockHolders([file])).has(file)).toBe(isHeld);
  });
});
