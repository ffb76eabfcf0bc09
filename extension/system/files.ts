import { createReadStream } from 'node:fs';
import { mkdir, readdir, readFile, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import * as l10n from '@vscode/l10n';
import { writeFile } from 'atomically';
import stubbornFs from 'stubborn-fs';
import { unlessMissing } from './errors';

const MAX_DOCUMENT_MB = 4;
const MAX_DOCUMENT_BYTES = MAX_DOCUMENT_MB * 1024 * 1024;
/** On Windows a virus scanner holds new files for a while. Elsewhere a refusal is final. */
const RETRY_MS = process.platform === 'win32' ? 7500 : 0;

export function refuseOversize(file: string, bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES) {
    throw new Error(l10n.t('{0} is over the limit of {1} MB.', file, MAX_DOCUMENT_MB));
  }
}

async function readSmall(file: string): Promise<Buffer | undefined> {
  const stats = await unlessMissing(stat(file));
  if (!stats) return undefined;
  refuseOversize(file, stats.size);
  if (stats.isFile()) return unlessMissing(readFile(file));
  // A pipe or a device states no size, and may never end.
  const bytes = await buffer(createReadStream(file, { end: MAX_DOCUMENT_BYTES }));
  refuseOversize(file, bytes.length);
  return bytes;
}

/** A small text file, decoded as a browser would by its byte order mark, or undefined if there is none. */
export async function readText(file: string): Promise<string | undefined> {
  const bytes = await readSmall(file);
  return bytes && (await import('@exodus/bytes/encoding-lite.js')).legacyHookDecode(bytes, 'utf-8');
}

/** For a text that will be written back: its byte order mark stays, and a byte that would be lost is an error. */
export async function readVerbatim(file: string): Promise<string | undefined> {
  const { getBOMEncoding, TextDecoder } = await import('@exodus/bytes/encoding-lite.js');
  const bytes = await readSmall(file);
  try {
    return (
      bytes &&
      new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true, ignoreBOM: true }).decode(bytes)
    );
  } catch (cause) {
    throw new Error(l10n.t('{0} is not UTF-8, so it was left alone. Save it as UTF-8.', file), { cause });
  }
}

export async function listFolder(folder: string): Promise<string[]> {
  return (await unlessMissing(readdir(folder))) ?? [];
}

/** At any depth, by their paths from the folder. */
export async function filesIn(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const name of (await unlessMissing(readdir(folder, { recursive: true }))) ?? [])
    if (await isFile(join(folder, name))) files.push(name);
  return files;
}

export async function isFolder(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path)))?.isDirectory() ?? false;
}

export async function exists(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path))) !== undefined;
}

export async function isFile(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path)))?.isFile() ?? false;
}

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

/** Replaces a file whole or not at all, synced to disk. Without a mode, it keeps the one that it has. */
export async function replaceFile(file: string, content: string | Buffer, mode?: number): Promise<void> {
  // Given bytes, atomically 2.1 writes once, and takes the part that fits on a full disk for the whole.
  // A stream, which its types leave out, goes on to the end or fails.
  const stream = Readable.from([content]) as unknown as Buffer;
  await writeFile(file, stream, { mode, timeout: RETRY_MS }).catch((error: unknown) => {
    if (error instanceof Error && !('path' in error)) error.message += ` '${file}'`;
    throw error;
  });
}

/** Like `replaceFile`, and readable by the user alone. */
export async function writePrivate(file: string, text: string): Promise<void> {
  refuseOversize(file, Buffer.byteLength(text));
  await makePrivateFolder(dirname(file));
  await replaceFile(file, text, 0o600);
}

/** For a file that is often written with the same text: comparing is far cheaper than syncing to disk. */
export async function ensurePrivate(file: string, text: string): Promise<void> {
  if ((await readText(file)) !== text) await writePrivate(file, text);
}

export async function renameFile(from: string, to: string, retryMs = RETRY_MS): Promise<void> {
  await stubbornFs.retry.rename({ timeout: retryMs })(from, to);
}

export async function moveFile(from: string, to: string): Promise<void> {
  await makePrivateFolder(dirname(to));
  await renameFile(from, to);
}

/** Makes the file if there is none. */
export async function touch(file: string): Promise<void> {
  if (await isFile(file)) await utimes(file, new Date(), new Date());
  else await writePrivate(file, '');
}

/** When it was last written or touched. 0 if it is gone. */
export async function writtenAt(path: string): Promise<number> {
  return (await unlessMissing(stat(path)))?.mtimeMs ?? 0;
}
