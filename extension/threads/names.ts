import * as l10n from '@vscode/l10n';

export const THREADS = 'threads';
export const README = 'README.md';
export const SCHEMA_FILE = 'schema-version';

const LONGEST_NAME = 80;
const LONGEST_SLUG = 60;
const PATH_LIKE = /[\\/]|\.\./;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/;

export function isVisible(name: string): boolean {
  return !name.startsWith('.');
}

export function isReadme(name: string): boolean {
  return name.toLowerCase() === README.toLowerCase();
}

/** The same for every way of typing a name: case, accents, spaces or hyphens. */
export function spellingOf(text: string): string {
  const plain = text.trim().toLowerCase().normalize('NFKD').replace(/\p{M}/gu, '').replaceAll('đ', 'd');
  return plain.replace(/[\s_-]+/g, '-');
}

/** Lower-case letters and digits between single hyphens. Other scripts leave nothing. */
function slugOf(text: string): string {
  return (spellingOf(text).match(/[a-z0-9]+/g) ?? []).join('-');
}

/** "API Redesign" is `api-redesign`. What looks like a path is refused, and not reshaped. */
export function newThreadName(typed: string): string {
  if (PATH_LIKE.test(typed))
    throw new Error(
      l10n.t('"{0}" looks like a path. A thread has a plain name, such as api-redesign.', typed),
    );
  const name = slugOf(typed);
  if (name === '') throw new Error(l10n.t('"{0}" has none of the letters a to z, and no digit.', typed));
  if (name.length > LONGEST_NAME)
    throw new Error(l10n.t("A thread's name has at most {0} characters.", LONGEST_NAME));
  if (RESERVED_ON_WINDOWS.test(name)) throw new Error(l10n.t('Windows allows no folder named "{0}".', name));
  return name;
}

/** The names that a typed one stands for: itself, else those that differ only in spelling. */
export function namesMatching(typed: string, names: readonly string[]): string[] {
  if (names.includes(typed)) return [typed];
  // Two names in another script may leave the same slug.
  const hasSlug = !PATH_LIKE.test(typed) && !/(?![a-z])\p{L}/u.test(spellingOf(typed));
  const wanted = [spellingOf(typed.replace(/[\\/]$/, '')), ...(hasSlug ? [slugOf(typed)] : [])];
  return names.filter((name) => wanted.includes(spellingOf(name)));
}

/** `YYYY-MM-DD`, where the user is. */
export function dayOf(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function stampOf(now: Date): string {
  return dayOf(now).replaceAll('-', '');
}

/** `YYYYMMDD-slug`. `otherwise` stands in for a title that leaves no slug. */
export function datedStem(now: Date, title: string, otherwise: string): string {
  const slug = slugOf(title).slice(0, LONGEST_SLUG).replace(/-$/, '');
  return `${stampOf(now)}-${slug === '' ? otherwise : slug}`;
}
