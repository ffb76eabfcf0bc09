// A review as its agent reads it, which is always in English.
import { relative } from 'node:path';
import { MAX_TEXT_LENGTH } from '../../../shared/teamTools';
import { readText } from '../../system/files';
import { isWithin } from '../../system/paths';
import { printable } from '../../system/printable';
import { findAnchor, type Found, linesOf } from './anchor';
import type { Draft } from './drafts';

/** `now` is missing for the earlier side of a diff, and for a file that cannot be read. */
interface Point {
  readonly draft: Draft;
  readonly now?: Found;
}

/** With each comment's lines as they are on disk now. It may be over the limit of a message. */
export async function writeReview(drafts: readonly Draft[], folder: string | undefined): Promise<string> {
  const points: Point[] = [];
  for (const file of [...new Set(drafts.map((draft) => draft.file))].sort()) {
    const lines = await readText(file).then(
      (text) => linesOf(text ?? ''),
      () => undefined,
    );
    const inFile = drafts
      .filter((draft) => draft.file === file)
      .map((draft) => ({ draft, now: lines && draft.side === 'after' ? find(draft, lines) : undefined }));
    const lineOf = ({ draft, now }: Point): number => (now ?? draft.anchor).first;
    points.push(...inFile.sort((a, b) => lineOf(a) - lineOf(b)));
  }
  const whole = wordReview(points, folder, false);
  return whole.length <= MAX_TEXT_LENGTH ? whole : wordReview(points, folder, true);
}

/** In a file that is gone or empty, the lines that a comment had say more than line 1. */
function find({ anchor }: Draft, lines: readonly string[]): Found {
  return lines.some(Boolean) ? findAnchor(anchor, lines) : { ...anchor, isChanged: true };
}

function wordReview(points: readonly Point[], folder: string | undefined, isBrief: boolean): string {
  const count = points.length === 1 ? '1 comment' : `${points.length} comments`;
  const isNear = (file: string): boolean => folder !== undefined && isWithin(folder, file);
  const from = folder !== undefined && points.some(({ draft }) => isNear(draft.file)) ? folder : undefined;
  const opening = `My review of your changes has ${count}. Please address each.`;
  const sections = points.map((point, index) => {
    const { file, text } = point.draft;
    const path = from !== undefined && isNear(file) ? relative(from, file) : file;
    return `${index + 1}. ${printable(path)}${whereOf(point)}\n${quoteOf(point.draft, isBrief)}\n${text}`;
  });
  return [from === undefined ? opening : `${opening} Paths start at ${printable(from)}.`, ...sections].join(
    '\n\n',
  );
}

function whereOf({ draft: { anchor, side, isRough }, now }: Point): string {
  const { first, last } = now ?? anchor;
  const lines = first === last ? `:${first}` : `:${first}-${last}`;
  if (side === 'before') return `${lines} (${isRough ? 'about there, ' : ''}as it was before your change)`;
  if (!now) return `${lines} (as it was when I wrote this)`;
  return now.isChanged ? `${lines} (about there; the quoted code has changed since)` : lines;
}

function quoteOf({ anchor: { head, tail } }: Draft, isBrief: boolean): string {
  const all = tail.length > 0 ? [...head, '…', ...tail] : head;
  const code = (isBrief && all.length > 1 ? [all.find(Boolean) ?? '', '…'] : all).join('\n');
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}\n${code}\n${fence}`;
}
