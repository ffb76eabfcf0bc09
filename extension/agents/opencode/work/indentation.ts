// opencode's diffs are for display: the indentation that all their lines share is cut off, and nothing says how
// much that was. It is put back from the file as it was known, or from the lines that the call spells out.
import type { Hunk } from '../../deeds';

/** Lines here have no line breaks, but for those of `file`. */
export interface Evidence {
  /** The whole file before the edit. It may be out of date. */
  readonly file?: readonly string[];
  /** The lines that the call takes out. The first may lack its start, and then fits no line of the diff. */
  readonly removed: readonly string[];
  /** The lines that it puts in, and has with all their indentation. */
  readonly added: readonly string[];
}

/** The hunks as they were before the cut, or undefined if that is not certain. */
export function reindented(hunks: readonly Hunk[], evidence: Evidence): readonly Hunk[] | undefined {
  if (hunks.every(({ lines }) => lines.every((line) => isBlank(line.slice(1))))) return hunks;
  const fitted = evidence.file && widthIn(evidence.file, hunks);
  const width = fitted ?? widthAsked(hunks, evidence.added);
  if (width === undefined || width === 0) return width === 0 ? hunks : undefined;

  const file = fitted === undefined ? undefined : evidence.file;
  const [removed, added] = [spellingsOf(evidence.removed, width), spellingsOf(evidence.added, width)];
  const old = hunks.flatMap((hunk) => file?.slice(hunk.oldAt, hunk.oldAt + oldSideOf(hunk).length) ?? []);
  const shared = sharedStart(file ? old : evidence.added, width);
  const restored: Hunk[] = [];
  for (const hunk of hunks) {
    const lines: string[] = [];
    let at = hunk.oldAt;
    for (const line of hunk.lines) {
      const [sign, text] = [line.charAt(0), bare(line.slice(1))];
      const known = sign === '+' ? undefined : file?.[at++];
      const spelled = sign === ' ' ? undefined : (sign === '+' ? added : removed).get(text);
      // A wrong guess at any other line only keeps the edit from being found. A removed one would be written back.
      const guessed = sign === '-' || shared === undefined ? undefined : text && shared + text;
      const exact = known ?? spelled ?? guessed;
      if (exact === undefined) return undefined;
      lines.push(sign + bare(exact) + (line.endsWith('\n') ? '\n' : ''));
    }
    restored.push({ ...hunk, lines });
  }
  return restored;
}

export function bare(line: string): string {
  return line.replace(/\r?\n?$/, '');
}

export function oldSideOf({ lines }: Hunk): string[] {
  return lines.flatMap((line) => (line.startsWith('+') ? [] : line.slice(1)));
}

function isBlank(text: string): boolean {
  return text.trim() === '';
}

/** Undefined unless the file has every hunk where it is recorded. */
function widthIn(file: readonly string[], hunks: readonly Hunk[]): number | undefined {
  const pairs = hunks.flatMap((hunk) =>
    oldSideOf(hunk).map((line, index) => ({ cut: bare(line), whole: file[hunk.oldAt + index] })),
  );
  const telling = pairs.find(({ cut }) => !isBlank(cut));
  if (telling?.whole === undefined) return undefined;
  const width = bare(telling.whole).length - telling.cut.length;
  const fits = pairs.every(({ cut, whole }) => whole !== undefined && cutOff(bare(whole), width) === cut);
  return width >= 0 && fits ? width : undefined;
}

/** The one width at which the call has all those added lines that it has at all. */
function widthAsked(hunks: readonly Hunk[], asked: readonly string[]): number | undefined {
  const lengths = new Map<string, Set<number>>();
  for (const line of asked)
    lengths.set(line.trimStart(), (lengths.get(line.trimStart()) ?? new Set<number>()).add(line.length));
  let widths: number[] | undefined;
  for (const line of hunks.flatMap(({ lines }) => lines)) {
    const cut = bare(line.slice(1));
    const found = line.startsWith('+') && !isBlank(cut) ? lengths.get(cut.trimStart()) : undefined;
    if (!found) continue;
    widths ??= [...found].map((length) => length - cut.length);
    widths = widths.filter((width) => width >= 0 && found.has(cut.length + width));
  }
  return widths?.length === 1 ? widths[0] : undefined;
}

function cutOff(line: string, width: number): string | undefined {
  return isBlank(line.slice(0, width)) ? line.slice(width) : undefined;
}

/** By what the cut leaves of it, each line that no other is confused with. */
function spellingsOf(lines: readonly string[], width: number): Map<string | undefined, string | undefined> {
  const spellings = new Map<string | undefined, string | undefined>();
  for (const line of lines) {
    const cut = cutOff(line, width);
    spellings.set(cut, spellings.has(cut) && spellings.get(cut) !== line ? undefined : line);
  }
  return spellings;
}

/** Undefined where tabs and spaces are mixed. */
function sharedStart(lines: readonly string[], width: number): string | undefined {
  const starts = lines.flatMap((line) => (isBlank(line) ? [] : line.slice(0, width))).filter(isBlank);
  return new Set(starts).size === 1 ? starts[0] : undefined;
}
