// What a file's edits come to, from their records alone. Each hunk is laid over the lines that earlier ones have
// shown, so that a line which was written and then rewritten counts once.
import type { Counts, EditedFile } from '../../shared/changes';
import type { Hunk } from '../agents';
import { loosely } from '../agents/hunks';
import { differences } from '../system/differences';
import { sumOf } from '../system/iterables';
import type { Story } from './stories';

/** A record that names a later line is not believed. */
const LAST_LINE = 5_000_000;

interface Cell {
  /** Undefined for the place after a removal, whose line no hunk has shown. */
  readonly text?: string;
  readonly key?: string;
  readonly isOwn?: boolean;
  /** The lines that stood just above it at first, and were removed. */
  readonly gone?: readonly string[];
}

/** A file, by its line numbers at some time. Other people's edits move lines, which can call for another sheet. */
type Sheet = (Cell | undefined)[];

/** Lines that follow one another. */
export interface Passage {
  /** Where `after` begins in the file as recorded, from 0. */
  readonly at: number;
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export interface Net extends Counts {
  /** Undefined if the edits cancel out. */
  readonly change: EditedFile['change'] | undefined;
  readonly passages: readonly Passage[];
}

export function netOf({ edits, path, firstPath }: Story): Net {
  const sheets: Sheet[] = [];
  const [isNew, isGone] = [edits[0]?.change === 'add', edits.at(-1)?.change === 'delete'];
  for (const { hunks, isRough, change } of edits) {
    const latest = sheets.at(-1);
    // What is there gives way, though no hunk says so.
    if (change === 'add' && latest?.some((cell) => cell?.text !== undefined))
      sheets[sheets.length - 1] = [{ gone: passagesOf(latest).flatMap(({ before }) => before) }];
    for (const hunk of hunks) {
      const old = hunk.lines.flatMap((line) => (line.startsWith('+') ? [] : loosely(line.slice(1))));
      const recorded = hunk.newAt < LAST_LINE ? hunk.newAt : 0;
      const [sheet, at] = placeOf(hunk, old, sheets, isRough ? undefined : recorded) ?? [[], recorded];
      if (!sheets.includes(sheet)) sheets.push(sheet);
      lay(hunk, old.length, sheet, at);
    }
  }
  const passages = isNew && isGone ? [] : sheets.flatMap(passagesOf);
  const all = passages.flatMap(({ before, after }) => differences(before, after));
  const isChanged = all.length > 0 || path !== firstPath;
  const change = isNew ? (isGone ? undefined : 'add') : isGone ? 'delete' : isChanged ? 'update' : undefined;
  return { change, added: sumOf(all, 'added'), removed: sumOf(all, 'removed'), passages };
}

/** Where it is recorded, unless that goes against what is known, or its lines are known to lie elsewhere. */
function placeOf(
  hunk: Hunk,
  old: readonly string[],
  sheets: readonly Sheet[],
  recorded: number | undefined,
): [Sheet, number] | undefined {
  const latest = sheets.at(-1);
  const known = latest && recorded !== undefined ? agreement(old, latest, recorded) : -1;
  if (latest && recorded !== undefined && known > 0) return [latest, recorded];

  const removed = new Set(hunk.lines.flatMap((line) => (line.startsWith('-') ? loosely(line.slice(1)) : [])));
  const anchor = old.findIndex((key) => removed.has(key) && /\w/.test(key));
  const places = sheets.flatMap((sheet) => {
    const found: [Sheet, number][] = [];
    for (let index = anchor; anchor >= 0 && index < sheet.length; index++) {
      const cell = sheet[index];
      if (cell?.isOwn && cell.key === old[anchor] && agreement(old, sheet, index - anchor) > 0)
        found.push([sheet, index - anchor]);
    }
    return found;
  });
  if (places.length === 1) return places[0];
  return latest && recorded !== undefined && known === 0 ? [latest, recorded] : undefined;
}

/** How many of the lines are known to be there, or -1 if another is. */
function agreement(old: readonly string[], sheet: Sheet, at: number): number {
  let count = 0;
  for (const [index, key] of old.entries()) {
    const known = sheet[at + index]?.key;
    if (known !== undefined && known !== key) return -1;
    if (known !== undefined) count++;
  }
  return count;
}

function lay({ lines }: Hunk, oldLength: number, sheet: Sheet, at: number): void {
  const cells: Cell[] = [];
  let gone: string[] = [];
  let index = at;
  for (const line of lines) {
    const text = line.slice(1);
    const was = line.startsWith('+') ? undefined : sheet[index++];
    if (was?.gone) gone = gone.concat(was.gone);
    if (line.startsWith('-')) {
      if (!was?.isOwn) gone.push(text);
      continue;
    }
    const isOwn = line.startsWith('+') || was?.isOwn;
    cells.push({ text: was?.text ?? text, key: loosely(text), isOwn, gone });
    gone = [];
  }
  const next = sheet[at + oldLength];
  cells.push({ ...next, gone: gone.concat(next?.gone ?? []) });
  sheet.length = Math.max(sheet.length, at);
  const rest = cells.length === oldLength + 1 ? [] : sheet.splice(at).slice(oldLength + 1);
  cells.forEach((cell, offset) => (sheet[at + offset] = cell));
  for (const cell of rest) sheet.push(cell);
}

function passagesOf(sheet: Sheet): Passage[] {
  const passages: Passage[] = [];
  let open: { at: number; before: string[]; after: string[] } | undefined;
  for (const [at, { text, isOwn, gone = [] } = {}] of sheet.entries()) {
    if (!open && (text !== undefined || gone.length > 0))
      passages.push((open = { at, before: [], after: [] }));
    for (const line of gone) open?.before.push(line);
    if (text === undefined) open = undefined;
    else {
      if (!isOwn) open?.before.push(text);
      open?.after.push(text);
    }
  }
  return passages;
}
