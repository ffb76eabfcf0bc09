import { loosely } from '../../agents/hunks';
import { linesOf } from '../../system/differences';

export interface Line {
  /** With its line break. */
  readonly text: string;
  /** The same for lines that differ at most in a carriage return, or in tabs for spaces. */
  readonly key: number;
  /** Its indentation may be spelled otherwise in the file. */
  readonly isGuessed?: boolean;
}

export type Lines = readonly Line[];

/** Stands before a file's first line and after its last, so that "at the very end" is a place like any other. */
export const EDGE: Line = { text: '', key: -1 };

const RETURN = 0x0d;

/** Numbers the lines of one file's versions, since comparing numbers is what makes thousands of edits quick. */
export class Alphabet {
  readonly #lines = new Map<string, Line>();
  readonly #keys = new Map<string, number>();

  line(text: string): Line {
    let line = this.#lines.get(text);
    if (line) return line;
    const loose = loosely(text);
    if (!this.#keys.has(loose)) this.#keys.set(loose, this.#keys.size);
    this.#lines.set(text, (line = { text, key: this.#keys.get(loose) ?? 0 }));
    return line;
  }

  /** Between two edges. */
  file(text: string): Line[] {
    return [EDGE, ...linesOf(text).map((line) => this.line(line)), EDGE];
  }
}

export function textOf(lines: Lines): string {
  return lines.map(({ text }) => text).join('');
}

export function withoutReturns(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** Whether a line of the file is this recorded one. A change of line ends makes no other line of it. */
export function isSame(recorded: Line, found: Line | undefined): boolean {
  if (recorded.key !== found?.key) return false;
  if (recorded === found || recorded.isGuessed || found.isGuessed) return true;
  return withoutReturns(recorded.text) === withoutReturns(found.text);
}

/** A blank line or a bracket could be anyone's. */
export function isTelling(line: Line): boolean {
  return /[\p{L}\p{N}]/u.test(line.text);
}

/** In place. `splice` takes only so many arguments. */
export function replaceLines(file: Line[], at: number, count: number, lines: Lines): void {
  if (lines.length < 10_000) return void file.splice(at, count, ...lines);
  const rest = file.splice(at).slice(count);
  for (const part of [lines, rest]) for (const line of part) file.push(line);
}

/** Whether it is the recorded text, which lacks carriage returns. */
export function isAlike(version: Lines, recorded: string): boolean {
  let at = 0;
  for (const { text } of version) {
    const bare = text.charCodeAt(text.length - 2) === RETURN ? withoutReturns(text) : text;
    if (!recorded.startsWith(bare, at)) return false;
    at += bare.length;
  }
  return at === recorded.length;
}

export function textsOf(lines: Lines): string[] {
  return lines.map(({ text }) => text);
}

/** By key, how often a file has each line. */
export function countsOf(lines: Lines): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { key } of lines) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
