import * as l10n from '@vscode/l10n';
import { folderName } from '../../agents/defaultNames';
import { printable } from '../../system/printable';
import { shortened, shortList } from '../../system/text';
import type { Collision, SharedFile } from './findCollisions';

/** Agents that are told of together, since they share the same files. */
export interface Crowd {
  readonly ids: readonly string[];
  readonly files: readonly SharedFile[];
}

const LONGEST_TITLE = 50;
const MOST_NAMED = 3;

/** Five agents in one file are ten collisions, and one crowd. */
export function crowdsOf(collisions: readonly Collision[]): Crowd[] {
  const byFiles = new Map<string, Crowd>();
  for (const { between, files } of collisions) {
    const key = files.map(({ path }) => path).join('\0');
    byFiles.set(key, { ids: [...new Set([...(byFiles.get(key)?.ids ?? []), ...between])], files });
  }
  return [...byFiles.values()];
}

/** For a row, with the titles of the others. */
export function markInWords(titles: readonly string[], files: readonly SharedFile[]): string {
  return titles.length === 1
    ? l10n.t('{0} is also editing {1}', quoted(titles), named(files))
    : l10n.t('{0} are also editing {1}', quoted(titles), named(files));
}

export function warningInWords(titles: readonly string[], files: readonly SharedFile[]): string {
  const root = files[0]?.root;
  const what =
    root === undefined ? named(files) : l10n.t('{0} in {1}', named(files), printable(folderName(root)));
  return titles.length === 2
    ? l10n.t('{0} and {1} are both editing {2}.', quoted(titles.slice(0, 1)), quoted(titles.slice(1)), what)
    : l10n.t('{0} are all editing {1}.', quoted(titles), what);
}

function quoted(titles: readonly string[]): string {
  return shortList(
    titles.map((title) => `"${printable(shortened(title, LONGEST_TITLE))}"`),
    MOST_NAMED,
  );
}

function named(files: readonly SharedFile[]): string {
  return shortList(
    files.map(({ name }) => printable(name)),
    MOST_NAMED,
  );
}
