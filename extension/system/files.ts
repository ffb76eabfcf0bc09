import { mkdir, readdir, readFile, rename, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as l10n from '@vscode/l10n';
import { writeFile } from 'atomically';
import { unlessMissing } from './errors';

const MAX_DOCUMENT_MB = 4;
const MAX_DOCUMENT_BYTES = MAX_DOCUMENT_MB * 1024 * 1024;

function refuseOversize(file: string, bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES) {
    throw new Error(l10n.t('{0} is over the limit of {1} MB.', file, MAX_DOCUMENT_MB));
  }
}

/** A small text file, or undefined if there is none. */
export async function readText(file: string): Promise<string | undefined> {
  refuseOversize(file, (await unlessMissing(stat(file)))?.size ?? 0);
  const bytes = await unlessMissing(readFile(file));
  return bytes && new TextDecoder().decode(bytes);
}

export async function listFolder(folder: string): Promise<string[]> {
  return (await unlessMissing(readdir(folder))) ?? [];
}

export async function isFolder(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path)))?.isDirectory() ?? false;
}

export async function isFile(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path)))?.isFile() ?? false;
}

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

/** Replaces a file whole or not at all, synced to disk and readable by the user alone. */
export async function writePrivate(file: string, text: string): Promise<void> {
  refuseOversize(file, Buffer.byteLength(text));
  await makePrivateFolder(dirname(file));
  await writeFile(file, text, { mode: 0o600 });
}

export async function moveFile(from: string, to: string): Promise<void> {
  await makePrivateFolder(dirname(to));
  await rename(from, to);
}
