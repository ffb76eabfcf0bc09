import { createReadStream } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as l10n from '@vscode/l10n';
import { readAgentsFile } from './agentsFile';
import { git, gitLine } from './git';
import { withBlock } from './roleBlock';
import { AGENTS_FILE, stampOfRoleFilter } from './roleFilter';

// The two sides of a changed file, as text. VS Code's diff of many files silently drops what is not text.

const MAX_TEXT_BYTES = 10 * 1024 * 1024;
/** Git treats a file as binary if it has a NUL in this many leading bytes. */
const SNIFFED_BYTES = 8000;

export async function readCommitted(root: string, commit: string, path: string): Promise<string> {
  const entry = await gitLine(root, 'ls-tree', '--long', commit, '--', `:(literal)${path}`);
  const [, type, hash = '', size] = entry.split(/\s+/);
  if (type === 'commit') return describeRepository(hash);
  const text = Number(size) > MAX_TEXT_BYTES ? undefined : await git(root, 'cat-file', 'blob', hash);
  return text === undefined || text.slice(0, SNIFFED_BYTES).includes('\0')
    ? describeFile(Number(size), hash)
    : text;
}

/** Returns the text to show in place of a working file, or undefined if the file itself can be shown. */
export async function substituteFor(root: string, path: string): Promise<string | undefined> {
  const file = join(root, path);
  const stats = await lstat(file);
  if (stats.isSymbolicLink()) return readlink(file);
  if (stats.isDirectory())
    return (
      describeRepository(await gitLine(file, 'rev-parse', 'HEAD')) + (await git(file, 'status', '--short'))
    );
  if (path === AGENTS_FILE && (await stampOfRoleFilter(root)) !== undefined) {
    const text = (await readAgentsFile(root))?.text;
    if (text !== undefined) return Buffer.from(withBlock(text, undefined), 'latin1').toString();
  }
  const start = await buffer(createReadStream(file, { end: SNIFFED_BYTES - 1 }));
  if (stats.size <= MAX_TEXT_BYTES && !start.includes(0)) return undefined;
  return describeFile(stats.size, await gitLine(root, 'hash-object', '--', path));
}

function describeFile(bytes: number, hash: string): string {
  return `${l10n.t('Binary or large file: {0} bytes, {1}', bytes, hash.slice(0, 12))}\n`;
}

function describeRepository(commit: string): string {
  return `${l10n.t('Repository at commit {0}', commit)}\n`;
}
