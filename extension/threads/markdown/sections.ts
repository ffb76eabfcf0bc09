import { LITERAL, maskLiterals, opensLiteral } from './literals';
import type { MarkdownPage, Span } from './page';
import { maskUnderlines, UNDERLINE } from './underlines';

const HEADING = /^ {0,3}(#(?=\s)|#{2,6}(?!#))/;
const DEEPEST_LEVEL = 6;
/** Markdown's bullets, and those pasted from a word processor. */
export const BULLET = '[-*+•◦▪‣–]';

/** A heading and the lines below it, including its subsections. */
export interface Section extends Span {
  readonly level: number;
}

/** Returns a key for comparing titles that ignores case, spacing, punctuation and emoji. */
export function keyOf(title: string): string {
  return title
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

export function levelOf(line: string): number | undefined {
  return HEADING.exec(line)?.[1]?.length;
}

export function isRule(line: string): boolean {
  return /^(-{3,}|\*{3,}|_{3,})$/.test(line.trim());
}

/** Returns the index of the first line that passes the test, or the span's end if none does. */
export function firstLine(page: MarkdownPage, { start, end }: Span, test: (line: string) => boolean): number {
  const { lines } = page;
  let index = start;
  while (index < end && !test(lines[index] ?? '')) index++;
  return index;
}

/** Returns the index after the span's last line of text. Horizontal rules do not count as text. */
export function endOfText(page: MarkdownPage, { start, end }: Span): number {
  const { lines } = page;
  const isFiller = (line = ''): boolean => line.trim() === '' || isRule(line);
  let index = end;
  while (index > start && isFiller(lines[index - 1])) index--;
  return index;
}

/** If a page has just one level-1 heading, that is its title and starts no section. */
function titleLineOf({ lines }: MarkdownPage): number | undefined {
  const isTop = (line: string): boolean => levelOf(line) === 1;
  const first = lines.findIndex(isTop);
  return first === lines.findLastIndex(isTop) ? first : undefined;
}

/** If several sections have this title, returns the first at the highest level. */
export function findSection(page: MarkdownPage, title: string, within = page.whole): Section | undefined {
  const key = keyOf(title);
  const titleLine = titleLineOf(page);
  let found: { readonly start: number; readonly level: number } | undefined;
  for (let start = within.start; start < within.end; start++) {
    const line = page.lines[start] ?? '';
    const level = start === titleLine ? undefined : levelOf(line);
    if (level !== undefined && level < (found?.level ?? Infinity) && keyOf(line) === key)
      found = { start, level };
  }
  if (!found) return undefined;
  const { start, level } = found;
  const rest = { start: start + 1, end: within.end };
  return { start, level, end: firstLine(page, rest, (line) => (levelOf(line) ?? Infinity) <= level) };
}

/** Finds the section, or adds it at the end of its parent or of the page. */
export function ensureSection(page: MarkdownPage, title: string, parent?: Section): Section {
  const found = findSection(page, title, parent);
  if (found) return found;
  const level = Math.min((parent?.level ?? 1) + 1, DEEPEST_LEVEL);
  const at = parent ? endOfText(page, parent) : page.whole.end;
  page.insertParagraph(at, [`${'#'.repeat(level)} ${title}`]);
  const start = firstLine(page, { start: at, end: page.whole.end }, (line) => line !== '');
  return { start, end: start + 1, level };
}

export function bodyOf(page: MarkdownPage, section: Span): Span {
  const start = section.start + (page.lines[section.start + 1] === UNDERLINE ? 2 : 1);
  return { start, end: endOfText(page, { start, end: section.end }) };
}

export function textOf(page: MarkdownPage, section: Section | undefined): string {
  return section ? page.read(bodyOf(page, section)).join('\n').trim() : '';
}

/** Demotes the prose's headings and escapes unclosed blocks, so that it stays inside a section of `level`. */
export function nested(prose: string, level: number): string[] {
  const lines = prose.trim().split(/\r\n|\n|\r/);
  // The extra blank line keeps a leading `---` from being read as front matter.
  const masked = maskUnderlines(maskLiterals(['', ...lines]).slice(1));
  const highest = masked.reduce((least, line) => Math.min(least, levelOf(line) ?? least), level + 1);
  return masked.flatMap((line, index) => {
    if (line === UNDERLINE) return [];
    if (line.endsWith(LITERAL)) return lines[index] ?? '';
    if (opensLiteral(line)) return line.replace(/\S/, '\\$&');
    const own = levelOf(line);
    if (own === undefined) return line;
    return line.replace(/#+/, '#'.repeat(Math.min(own + level + 1 - highest, DEEPEST_LEVEL)));
  });
}
