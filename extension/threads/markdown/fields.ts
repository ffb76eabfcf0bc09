import { LITERAL } from './literals';
import type { MarkdownPage, Span } from './page';
import { BULLET, firstLine, isRule, keyOf, levelOf } from './sections';

/** Emoji and invisible characters, for a character class. */
const ORNAMENT = String.raw`\p{Extended_Pictographic}\p{Emoji_Modifier}\uFE0F\p{Cf}`;
const FILLER = String.raw`[${ORNAMENT}\s]`;
/** `**Label**:`, `**Label:**`, `_Label_:` or `Label:`, perhaps as an item of a list. */
const LABEL = new RegExp(
  String.raw`^(?<indent>\s{0,40})(?<bullet>${BULLET}\s{1,8})?(?:[${ORNAMENT}]${FILLER}{0,8})?` +
    String.raw`(?<emphasis>\*{1,3}|_{1,3}|)(?:[${ORNAMENT}]${FILLER}{0,8})?` +
    String.raw`(?<label>\p{L}(?:[\p{L}\p{Pd}]|${FILLER}){0,40})` +
    String.raw`(?:[:：]\s?\k<emphasis>|\k<emphasis>${FILLER}{0,8}[:：])`,
  'u',
);
const NOT_PROSE = new RegExp(String.raw`^\s*(?:$|[>|<]|!\[|(?:${BULLET}|\d{1,9}[.)])(?:\s|$))`);

/** A labelled value such as `**Status**: Active`. It spans from its label to the next one. */
export interface Field extends Span {
  /** The first line up to the value: indent, bullet, label and colon. */
  readonly lead: string;
  /** The rest of the first line. */
  readonly value: string;
  /** The indent for a list below this field. */
  readonly listIndent: string;
}

interface Label {
  readonly lead: string;
  readonly key: string;
  readonly indent: number;
  readonly isItem: boolean;
  readonly isBold: boolean;
}

function labelIn(line: string): Label | undefined {
  const match = LABEL.exec(line);
  if (!match) return undefined;
  const { indent = '', bullet, emphasis = '', label = '' } = match.groups ?? {};
  return {
    lead: match[0],
    key: keyOf(label),
    indent: indent.length,
    isItem: !!bullet,
    isBold: emphasis.length > 1,
  };
}

export function hasLabel(line: string): boolean {
  return labelIn(line)?.isBold === true;
}

/** Finds a field by its label. A bold label wins, since plain words can end in a colon by chance. */
export function findField(page: MarkdownPage, name: string, within: Span): Field | undefined {
  const key = keyOf(name);
  const named = (line: string): Label | undefined => {
    const label = labelIn(line);
    return label?.key === key ? label : undefined;
  };
  const bold = firstLine(page, within, (line) => named(line)?.isBold === true);
  const start = bold < within.end ? bold : firstLine(page, within, (line) => named(line)?.isItem === false);
  const line = page.lines[start] ?? '';
  const own = start < within.end ? named(line) : undefined;
  if (!own) return undefined;
  return {
    start,
    end: firstLine(page, { start: start + 1, end: within.end }, (each) => ends(own, each)),
    lead: own.lead,
    value: line.slice(own.lead.length).trim(),
    listIndent: ' '.repeat(own.indent + (own.isItem ? 2 : 0)),
  };
}

function ends(own: Label, line: string): boolean {
  if (levelOf(line) !== undefined || isRule(line)) return true;
  if (own.isItem) return line.trim() !== '' && line.search(/\S/) <= own.indent;
  const other = labelIn(line);
  return (
    other !== undefined && !other.isItem && other.indent <= own.indent + 1 && (other.isBold || !own.isBold)
  );
}

/** Returns a wrapped value's continuation lines, up to a blank line, a label or anything but prose. */
export function wrappedLinesOf(page: MarkdownPage, { start, end }: Field): Span {
  const stops = (line: string): boolean =>
    NOT_PROSE.test(line) || line.endsWith(LITERAL) || labelIn(line) !== undefined;
  return { start: start + 1, end: firstLine(page, { start: start + 1, end }, stops) };
}

/** Changes the label's own line, and no other. */
export function setValue(page: MarkdownPage, { start, lead }: Field, value: string): void {
  // Two spaces at the end are a line break.
  const ending = page.lines[start]?.endsWith('  ') ? '  ' : '';
  page.replace({ start, end: start + 1 }, [`${lead.trimEnd()} ${value}`.trimEnd() + ending]);
}
