import { mkdir, stat, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import {
  isFile,
  isFolder,
  listFolder,
  moveFile,
  readText,
  writePrivate,
} from '../../../extension/system/files';
import { expandHome, isSameFolder } from '../../../extension/system/paths';
import { test } from './scratch';

const OVERSIZE = 'é'.repeat(2 * 1024 * 1024 + 1);

async function modeOf(path: string): Promise<number> {
  return (await stat(path)).mode & 0o777;
}

test('a written file and the folders made for it are private', async ({ folder }) => {
  const paths = ['a', 'a/b', 'a/b/file'].map((path) => join(folder, path));
  await writePrivate(join(folder, 'a/b/file'), 'Việt 🙂');

  expect(await readText(join(folder, 'a/b/file'))).toBe('Việt 🙂');
  expect(await Promise.all(paths.map(modeOf))).toEqual([0o700, 0o700, 0o600]);
});

test('replacing a file makes it private and leaves nothing beside it', async ({ folder }) => {
  const file = join(folder, 'file');
  await writeFile(file, 'old', { mode: 0o644 });
  await writePrivate(file, 'new');

  expect(await modeOf(file)).toBe(0o600);
  expect(await listFolder(folder)).toEqual(['file']);
});

test('a reader never sees half of a write', async ({ folder }) => {
  const file = join(folder, 'file');
  const versions = [...'abcd'].map((letter) => letter.repeat(1_000_000));
  let isWriting = true;
  const writing = Promise.all(versions.map((text) => writePrivate(file, text))).finally(
    () => (isWriting = false),
  );
  do expect([undefined, ...versions].includes(await readText(file))).toBe(true);
  while (isWriting);
  await writing;
});

test('a file over the limit is neither written nor read', async ({ folder }) => {
  const file = join(folder, 'file');
  await writePrivate(file, 'kept');
  await expect(writePrivate(file, OVERSIZE)).rejects.toThrow('4 MB');
  expect(await readText(file)).toBe('kept');

  await writeFile(file, OVERSIZE);
  await expect(readText(file)).rejects.toThrow('4 MB');
});

test.for([
  ['', ''],
  ['\ufeff{}', '{}'],
] as const)('%j reads as %j', async ([written, read], { folder }) => {
  await writeFile(join(folder, 'file'), written);
  expect(await readText(join(folder, 'file'))).toBe(read);
});

test.for(['missing', 'file/below'])('%s is absent', async (name, { folder }) => {
  await writeFile(join(folder, 'file'), '');
  const answers = [readText, listFolder, isFile, isFolder].map((ask) => ask(join(folder, name)));
  expect(await Promise.all(answers)).toEqual([undefined, [], false, false]);
});

test.for([readText, listFolder, isFile, isFolder])(
  '$name does not take unreadable for absent',
  async (ask, { folder }) => {
    await symlink('loop', join(folder, 'loop'));
    await expect(ask(join(folder, 'loop'))).rejects.toThrow('ELOOP');
  },
);

test('a move makes the folder that it needs', async ({ folder }) => {
  await writeFile(join(folder, 'file'), 'text');
  await moveFile(join(folder, 'file'), join(folder, 'trash/file'));

  expect(await listFolder(folder)).toEqual(['trash']);
  expect([await isFolder(join(folder, 'trash')), await isFile(join(folder, 'trash'))]).toEqual([true, false]);
  expect(await readText(join(folder, 'trash/file'))).toBe('text');
});

test.for([
  ['real', 'link', true],
  ['real', 'real/', true],
  ['gone', 'gone', true],
  ['real', '.', false],
  ['gone', 'lost', false],
] as const)('%s and %s are one folder: %s', async ([first, second, isSame], { folder }) => {
  await mkdir(join(folder, 'real'));
  await symlink('real', join(folder, 'link'));
  expect(await isSameFolder(join(folder, first), join(folder, second))).toBe(isSame);
});

test.for([
  ['~', '/home/an'],
  ['~/code', '/home/an/code'],
  ['~binh/code', '~binh/code'],
  ['/a/~/b', '/a/~/b'],
] as const)('%s expands to %s', ([path, expanded]) => {
  expect(expandHome(path, '/home/an')).toBe(expanded);
});
