// The pieces from which each agent makes an `Act`.
import { posix, win32 } from 'node:path';
import { structuredPatch } from 'diff';
import type { FileChange, Step } from '../../shared/transcript';
import type { Content } from './archive';
import { markedLines } from './asks';

/** Comparing takes the square of this. Texts that differ more count as replaced whole. */
const MOST_CHANGED_LINES = 400;
const CONTEXT_LINES = 3;

export function fileChange(
  path: string,
  change: FileChange<string>['change'],
  diff: string,
  movedTo?: string,
): FileChange<string> {
  const hunks = diff.replaceAll('\r\n', '\n').replace(/[\r\n]$/, '');
  const count = (sign: RegExp): number => hunks.match(sign)?.length ?? 0;
  return { path, movedTo, change, hunks, added: count(/(?:^|\n)\+/g), removed: count(/(?:^|\n)-/g) };
}

/** A file that is made or deleted with all of its text. */
export function wholeFile(path: string, change: 'add' | 'delete', text: string): FileChange<string> {
  const [head, sign] = change === 'add' ? ['@@ -0 +1 @@', '+'] : ['@@ -1 +0 @@', '-'];
  return fileChange(path, change, text && [head, ...markedLines(sign, text)].join('\n'));
}

/** Pieces of a file that give way to others, at places that the call does not tell. */
export function replacements(
  path: string,
  pairs: readonly (readonly [string, string])[],
): FileChange<string> {
  return fileChange(path, 'update', pairs.flatMap(([before, after]) => compared(before, after)).join('\n'));
}

function compared(before: string, after: string): string[] {
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_CHANGED_LINES };
  const patch = structuredPatch('', '', ended(before), ended(after), '', '', options);
  const hunks = patch?.hunks ?? [{ lines: [...markedLines('-', before), ...markedLines('+', after)] }];
  return hunks.flatMap(({ lines }) => ['@@', ...lines]);
}

const STATUSES = new Map<string | undefined, Step<string>['status']>([
  ['in_progress', 'active'],
  ['completed', 'done'],
  ['deleted', 'dropped'],
]);

export function stepOf(label: string, status?: string, id?: string): Step<string> {
  return { id, label, status: STATUSES.get(status) ?? 'pending' };
}

export function asPlan(contents: readonly Content[]): Content[] {
  return contents.map((content) => (content.kind === 'message' ? { ...content, isPlan: true } : content));
}

/** By its own separators, since a transcript may come from another platform. */
export function within(folder: string | undefined, path: string): string {
  const isInside = folder && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return isInside ? path.slice(folder.length + 1) : path;
}

/** The opposite, for a path that may be given from the folder. */
export function wholePath(folder: string | undefined, path: string): string {
  if (!folder || win32.isAbsolute(path)) return path;
  return (folder.includes('\\') ? win32 : posix).join(folder, path);
}
