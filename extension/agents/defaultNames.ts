import { basename } from 'node:path';
import type { Label } from './archive';

/** About what a tab can show. */
const LONGEST_DERIVED_NAME = 40;

/** The default name that a terminal takes from a folder's name or a title, before any number is added. */
export function derivedName(text: string): string {
  const characters = Array.from(text.replace(/\p{Cc}/gu, ' ').trim());
  return characters.slice(0, LONGEST_DERIVED_NAME).join('').trim();
}

export function folderName(cwd: string): string {
  return basename(cwd).trim() || cwd;
}

/** `shop` and `shop 2` are derived from `shop`. */
export function isDerivedFrom(name: string, text: string): boolean {
  return name === derivedName(text) || name.replace(/ \d{1,2}$/, '') === derivedName(text);
}

/** Earlier releases wrote default names into transcripts. One like `shop 2` is told by its shape alone. */
export function isNumberedFolderName(name: string | undefined, cwd: string | undefined): boolean {
  if (name === undefined || cwd === undefined) return false;
  return name !== derivedName(folderName(cwd)) && isDerivedFrom(name, folderName(cwd));
}

/** A label's title, with the two that it is chosen from. */
export function titlesOf(
  name: string | undefined,
  autoTitle: string | undefined,
  cwd: string | undefined,
): Pick<Label, 'title' | 'name' | 'autoTitle'> {
  return {
    title: isNumberedFolderName(name, cwd) ? (autoTitle ?? name) : (name ?? autoTitle),
    name,
    autoTitle,
  };
}
