import stringWidth from 'string-width';
import { printable } from '../system/printable';

/** By index, the columns that may be cut: a text at its end, and a path at its start. */
type Cuttable = Readonly<Partial<Record<number, 'text' | 'path'>>>;

const GAP = '  ';
const NARROWEST = 8;
/** In a pipe, one long cell does not pad all the others. */
const WIDEST_PADDING = 60;

/** Undefined for a pipe, which gets every cell whole. */
export function terminalWidth(): number | undefined {
  return process.stdout.columns > 0 ? process.stdout.columns : undefined;
}

export function formatTable(
  rows: readonly (readonly string[])[],
  cuttable: Cuttable = {},
  room = terminalWidth(),
): string {
  const cells = rows.map((row) => row.map(printable).map((text) => ({ text, width: stringWidth(text) })));
  const natural = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.width ?? 0), 0),
  );
  const widths =
    room === undefined
      ? natural.map((width) => Math.min(width, WIDEST_PADDING))
      : fitted(natural, cuttable, room);
  const lines = cells.map((row) =>
    row.map((cell, column) => {
      const wanted = widths[column] ?? 0;
      const { text, width } =
        room !== undefined && cell.width > wanted ? cut(cell.text, wanted, cuttable[column]) : cell;
      return text + ' '.repeat(Math.max(0, wanted - width));
    }),
  );
  return lines.map((line) => `${line.join(GAP).trimEnd()}\n`).join('');
}

/** A text keeps twice the room of a path. */
function fitted(natural: readonly number[], cuttable: Cuttable, room: number): number[] {
  const widths = natural.map((width, column) => (cuttable[column] ? Math.min(width, room) : width));
  const weightOf = (column: number): number => (widths[column] ?? 0) * (cuttable[column] === 'path' ? 2 : 1);
  for (
    let excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - room;
    excess > 0;
    excess--
  ) {
    const [column] = [...widths.keys()]
      .filter((each) => cuttable[each] && (widths[each] ?? 0) > NARROWEST)
      .sort((a, b) => weightOf(b) - weightOf(a));
    if (column === undefined) break;
    widths[column] = (widths[column] ?? 0) - 1;
  }
  return widths;
}

function cut(text: string, room: number, kind: Cuttable[number]): { text: string; width: number } {
  const characters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  let [kept, width] = ['…', 1];
  for (const character of kind === 'path' ? characters.reverse() : characters) {
    if (width + stringWidth(character) > room) break;
    kept = kind === 'path' ? `…${character}${kept.slice(1)}` : `${kept.slice(0, -1)}${character}…`;
    width += stringWidth(character);
  }
  return { text: kept, width };
}
