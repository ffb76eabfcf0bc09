import { createHook } from 'node:async_hooks';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { appendFile, open, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { writePrivate } from '../../../extension/system/files';
import { PathWatcher } from '../../../extension/system/watch';
import { watchPath } from '../../../extension/system/watchPath';
import { test } from './scratch';

const PATIENCE = { timeout: 10_000, interval: 10 };

/** Watches `path` and reads `file` at every change, as a feature would. */
async function follow(path: string, file: string) {
  const readings: (string | undefined)[] = [];
  const errors: unknown[] = [];
  const watcher = new PathWatcher(
    () => readings.push(existsSync(file) ? readFileSync(file, 'utf8') : undefined),
    (error) => errors.push(error),
  );
  onTestFinished(() => {
    watcher.dispose();
    expect(errors).toEqual([]);
  });
  watcher.watchOnly([path]);
  await vi.waitUntil(() => readings.length > 0, PATIENCE);
  return { watcher, readings, latest: () => readings.at(-1) };
}

test.for([
  ['a file', 'file', 'file'],
  ['a folder', 'a', 'a/file'],
  ['a file in missing folders', 'a/b/file', 'a/b/file'],
  ['a folder in missing folders', 'a/b/c', 'a/b/c/file'],
] as const)(
  '%s that does not exist yet is seen to appear, change and go',
  async ([, watched, name], { folder }) => {
    const file = join(folder, name);
    const { latest } = await follow(join(folder, watched), file);

    for (const text of ['created', 'replaced', 'replaced again']) {
      await writePrivate(file, text);
      await expect.poll(latest, PATIENCE).toBe(text);
    }
    await appendFile(file, '!');
    await expect.poll(latest, PATIENCE).toBe('replaced again!');
    await rm(file);
    await expect.poll(latest, PATIENCE).toBeUndefined();
  },
);

test('a folder is still watched after it is removed and made again', async ({ folder }) => {
  const file = join(folder, 'a/file');
  await writePrivate(file, 'old');
  const { latest } = await follow(join(folder, 'a'), file);

  await rm(join(folder, 'a'), { recursive: true });
  await expect.poll(latest, PATIENCE).toBeUndefined();
  await writePrivate(file, 'new');
  await expect.poll(latest, PATIENCE).toBe('new');
});

test('a path is still awaited after its folder is replaced', async ({ folder }) => {
  const [parent, file] = [join(folder, 'a'), join(folder, 'a/file')];
  mkdirSync(parent);
  const { latest } = await follow(file, file);

  rmSync(parent, { recursive: true });
  mkdirSync(parent);
  await follow(parent, file);
  await writeFile(file, 'new');
  await expect.poll(latest, PATIENCE).toBe('new');
});

test('waiting for a path does not read its neighbours', async ({ folder }) => {
  for (let index = 0; index < 200; index++) writeFileSync(join(folder, `${index}`), '');
  const file = join(folder, 'file');
  const { latest } = await follow(file, file);
  let calls = 0;
  const counting = createHook({
    init: (_, type) => void (calls += Number(type.startsWith('FSREQ'))),
  }).enable();
  onTestFinished(() => void counting.disable());

  writeFileSync(join(folder, '0'), 'written');
  writeFileSync(file, 'new');
  await expect.poll(latest, PATIENCE).toBe('new');
  expect(calls).toBeLessThan(50);
});

test.for(['a/beside', 'a/b/sub/below'])('%s is outside the watch of a/b', async (name, { folder }) => {
  const file = join(folder, name);
  await writePrivate(file, 'old');
  const outside = await follow(join(folder, 'a/b'), file);
  const witness = await follow(file, file);

  await writeFile(file, 'new');
  await expect.poll(witness.latest, PATIENCE).toBe('new');
  expect(outside.readings).toEqual(['old']);
});

test.for<[string, (watcher: PathWatcher, path: string) => void]>([
  ['the path is dropped', (watcher) => watcher.watchOnly([])],
  [
    'disposal, even if asked again',
    (watcher, path) => {
      watcher.dispose();
      watcher.watchOnly([path]);
    },
  ],
])('nothing is reported after %s', async ([, stop], { folder }) => {
  const file = join(folder, 'file');
  const stopped = await follow(folder, file);
  stop(stopped.watcher, folder);
  const witness = await follow(folder, file);

  await writeFile(file, 'text');
  await expect.poll(witness.latest, PATIENCE).toBe('text');
  expect(stopped.readings).toEqual([undefined]);
});

test.for(['darwin', 'win32'] as const)(
  "%s's watch follows a file that appears, is kept open, and is replaced",
  async (platform, { folder }) => {
    const root = join(folder, 'rollout.jsonl');
    let seen: string | undefined;
    const onChange = () => (seen = existsSync(root) ? readFileSync(root, 'utf8') : undefined);
    const watcher = watchPath({ root, levels: 1, onChange, onError: expect.unreachable }, platform);
    onTestFinished(() => void watcher.dispose());
    const handle = await open(root, 'a');
    onTestFinished(() => handle.close());
    const changes = [
      () => handle.write('a'),
      () => handle.write('b'),
      () => writePrivate(root, 'new'),
      () => appendFile(root, '+'),
      () => rm(root),
      () => writeFile(root, 'back'),
    ];
    for (const [index, text] of ['a', 'ab', 'new', 'new+', undefined, 'back'].entries()) {
      await changes[index]();
      await vi.waitFor(() => expect(seen).toBe(text), PATIENCE);
    }
  },
);

test("a folder's own events tell of its files, also after it is made again", async ({ folder }) => {
  const [crowded, file] = [join(folder, 'a'), join(folder, 'a/file')];
  let latest: string | undefined;
  const read = () => (latest = existsSync(file) ? readFileSync(file, 'utf8') : undefined);
  const watcher = new PathWatcher(read, (error) => expect.fail(String(error)), 0);
  onTestFinished(() => watcher.dispose());
  watcher.watchOnly([crowded]);

  for (const text of ['first', 'second']) {
    await writePrivate(file, text);
    await expect.poll(() => latest, PATIENCE).toBe(text);
    await appendFile(file, '!');
    await expect.poll(() => latest, PATIENCE).toBe(`${text}!`);
    await rm(crowded, { recursive: true });
    await expect.poll(() => latest, PATIENCE).toBeUndefined();
  }
});
