// Line ends and indentation, where a record is silent about them or the file has been converted since.
import type { Line, Lines } from './lines';
import type { Sighting } from './locate';

const endOf = ({ text }: Line): string => /\r?\n$/.exec(text.slice(-2))?.[0] ?? '';
const indentOf = ({ text }: Line): string => /^[\t ]*/.exec(text)?.[0] ?? '';
const widthOf = (line: Line): number => indentOf(line).replaceAll('\t', '  ').length;

/** The lines that are to replace `old`, which the file has at `at`. Undefined if their spelling cannot be known. */
export function spelledAsIn(file: Lines, at: number, old: Sighting, wanted: Lines): Line[] | undefined {
  const ends = endsFor(file, at, old, wanted);
  const hasTabs = wanted.some(({ isGuessed }) => isGuessed) && file.some(({ text }) => text.startsWith('\t'));
  const lines: Line[] = [];
  for (const [index, line] of wanted.entries()) {
    const end = ends[index] ?? ends.at(-1);
    let text = end && endOf(line) ? line.text.slice(0, -endOf(line).length) + end : line.text;
    if (line.isGuessed && hasTabs) {
      // An edit that begins in mid-line leaves the line's indentation where it is.
      const model = file.slice(at, at + old.lines.length + 1).find((each) => widthOf(each) === widthOf(line));
      if (!model) return undefined;
      text = indentOf(model) + text.slice(indentOf(line).length);
    }
    lines.push(text === line.text && !line.isGuessed ? line : { text, key: line.key });
  }
  return lines;
}

/** One for each line, with the last for all further ones. Empty if they stay as recorded. */
function endsFor(file: Lines, at: number, old: Sighting, wanted: Lines): string[] {
  const pairs = [
    ...old.lines.map((line, index) => [line, file[at + index]]),
    [old.above[0], file[at - 1]],
    [old.below[0], file[at + old.lines.length]],
  ].flatMap(([recorded, found]) =>
    recorded && found && endOf(recorded) && endOf(found)
      ? { recorded: endOf(recorded), found: endOf(found) }
      : [],
  );
  if (pairs.every(({ recorded, found }) => recorded === found)) return [];
  const ends = pairs.map(({ found }) => found);
  const hasReturns = [...pairs.map(({ recorded }) => recorded), ...wanted.map(endOf)].includes('\r\n');
  if (hasReturns) return hasMixedEnds(file) ? [] : ends;
  return ends.slice(0, Math.max(1, old.lines.length));
}

export function hasMixedEnds(file: Lines): boolean {
  return new Set(file.map(endOf).filter(Boolean)).size > 1;
}
