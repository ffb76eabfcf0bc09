import { LITERAL } from './literals';

/** Replaces the `===` or `----` line below a heading in the masked lines. */
export const UNDERLINE = '\u0001';

/** Markdown takes three dashes for an underline too, but people who type those mean a rule. */
const UNDERLINING = /^ {0,3}(?:={3,}|-{4,})\s*$/;
const TITLE = /^ {0,3}(?![-*+_>#|<\s]|\d{1,9}[.)]\s)./;

/** Rewrites underlined (setext) headings as `#` headings, so that callers handle one form. */
export function maskUnderlines(lines: readonly string[]): string[] {
  const isHeading = (index: number): boolean => {
    const [above = '', line = '', below = ''] = [lines[index - 1], lines[index], lines[index + 1]];
    return UNDERLINING.test(below) && above.trim() === '' && TITLE.test(line) && !line.endsWith(LITERAL);
  };
  return lines.map((line, index) => {
    if (isHeading(index)) return `${lines[index + 1]?.includes('=') ? '#' : '##'} ${line.trim()}`;
    return isHeading(index - 1) ? UNDERLINE : line;
  });
}
