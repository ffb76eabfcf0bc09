// Makes a file's edits into changes that can be found again. A record has a few lines around each at most, so the
// edits are replayed on some whole version of the file, which shows more of their surroundings and their look-alikes.
import type { Edit, Hunk } from '../../agents';
import { loosely } from '../../agents/hunks';
import { differences } from '../../system/differences';
import type { Pace } from '../../system/pace';
import { type Change, swapAndSight } from './change';
import { type Alphabet, EDGE, type Line, type Lines, replaceLines, textOf, withoutReturns } from './lines';
import { isComplete, type Place, placeAt, placesOf, sightingIn, sightingInFile } from './locate';

export type Step<Each extends Edit = Edit> = { readonly edit: Each } & (
  | { readonly kind: 'add' | 'delete'; readonly file: Lines }
  | {
      readonly kind: 'update';
      /** Each follows on the one before. */
      readonly changes: readonly Change[];
      /** What is not known of the lines that it replaced. Their ends matter only among lines of both kinds. */
      readonly unknown?: 'ends' | 'spelling';
    }
  | { readonly kind: 'rough'; readonly added: Lines }
);

/** Other versions of the file, which need not be the ones that were edited. */
export interface Versions {
  readonly committed?: string;
  /** By `Edit.backup`. */
  readonly backups?: ReadonlyMap<string, string>;
}

interface Recorded extends Change {
  /** Its index in a file that has the changes before it. */
  readonly at: number;
}

export async function stepsOf<Each extends Edit & { readonly turn: number }>(
  edits: readonly Each[],
  { committed, backups }: Versions,
  alphabet: Alphabet,
  pace: Pace,
): Promise<Step<Each>[]> {
  const steps: Step<Each>[] = [];
  const base = committed === undefined ? undefined : alphabet.file(committed);
  let replayed: Line[] | undefined;
  for (const edit of edits) {
    await pace();
    const backup = backups?.get(edit.backup ?? '');
    const known = [
      backup === undefined ? [] : [alphabet.file(backup)],
      replayed ? [replayed] : [],
      base ? [base] : [],
    ].flat();
    const last = steps.at(-1);
    if (edit.isRough) steps.push({ edit, kind: 'rough', added: alphabet.file(sideOf(edit.hunks, '+')) });
    else if (edit.change === 'delete') {
      steps.push({ edit, kind: 'delete', file: alphabet.file(sideOf(edit.hunks, '-')) });
      replayed = undefined;
    } else if (edit.change === 'add') {
      const file = alphabet.file(sideOf(edit.hunks, '+'));
      // To delete a file and make it again, or to write over one of its own, is to rewrite it.
      const isRemade = last?.kind === 'delete' && last.edit.turn === edit.turn;
      const was = isRemade ? last.file : edit.mayReplace ? replayed : undefined;
      if (isRemade) steps.pop();
      steps.push(was ? { edit, kind: 'update', changes: between(was, file) } : { edit, kind: 'add', file });
      replayed = [...file];
    } else if (edit.after === undefined) {
      const [changes, file] = replay(edit, known, replayed, alphabet);
      const isBlind = edit.lacksReturns && !changes.every(showsReturns);
      const hasReplaced = changes.some(({ before }) => before.lines.length > 0);
      steps.push({ edit, kind: 'update', changes, unknown: isBlind && hasReplaced ? 'ends' : undefined });
      replayed = file ?? replayed;
    } else {
      replayed = alphabet.file(edit.after);
      const { file, isExact } = beforeRewrite(edit, replayed, known, alphabet);
      steps.push({
        edit,
        kind: 'update',
        changes: between(file, replayed),
        unknown: isExact ? undefined : 'spelling',
      });
    }
  }
  return steps;
}

function sideOf(hunks: readonly Hunk[], sign: '+' | '-'): string {
  return hunks
    .flatMap(({ lines }) => lines.map((line) => (line.startsWith(sign) ? line.slice(1) : '')))
    .join('');
}

/** The changes from one whole file to another. */
export function between(before: Lines, after: Lines): Change[] {
  const file = [...before];
  return differences(textsOf(before), textsOf(after)).map(({ newAt, removed, added }) => {
    const was = sightingInFile(file, newAt, removed);
    replaceLines(file, newAt, removed, after.slice(newAt, newAt + added));
    return { before: was, after: sightingInFile(file, newAt, added) };
  });
}

/** Also returns the file after the edit, if some version took it. That may be `own`, changed in place. */
function replay(
  edit: Edit,
  known: readonly Lines[],
  own: Line[] | undefined,
  alphabet: Alphabet,
): [Change[], Line[]?] {
  const recorded = edit.hunks.flatMap((hunk) => changesIn(hunk, alphabet));
  const before = edit.before === undefined ? undefined : alphabet.file(edit.before);
  const versions = before ? [known.find((each) => isAlike(each, before)) ?? before] : known;
  for (const version of versions) {
    // A single change is made whole or not at all, which spares a copy.
    const file = version === own && recorded.length === 1 ? own : [...version];
    const changes: Change[] = [];
    for (const change of recorded) {
      const place = placeFor(change, file);
      const seen = place && swapAndSight(change, { side: 'before', place, isCertain: true }, file);
      if (!seen) break;
      // This version's spelling of a guessed line need not be the file's.
      const isGuessed = change.after.lines.some((line) => line.isGuessed);
      changes.push(
        isGuessed ? { ...seen, after: { ...seen.after, lines: guessing(seen.after.lines) } } : seen,
      );
    }
    if (changes.length === recorded.length) return [changes, file];
  }
  return [recorded];
}

function showsReturns({ before: { above, lines, below } }: Change): boolean {
  return [lines, above, below].some((part) => part.some(({ text }) => text.endsWith('\r\n')));
}

/** Where it was recorded, else the only place that fits. */
function placeFor({ before, at }: Recorded, file: Lines): Place | undefined {
  const recorded = at + before.lines.length < file.length ? placeAt(before, file, at) : undefined;
  if (recorded && isComplete(before, recorded)) return recorded;
  const [only, other] = placesOf(before, file).filter((place) => isComplete(before, place));
  return other ? undefined : only;
}

function guessing(lines: Lines): Lines {
  return lines.map((line) => ({ ...line, isGuessed: true }));
}

/** Compared afresh, since an agent's diff may scatter one insertion among lines that are alike. */
function changesIn({ lines, guessed, newAt, isLast }: Hunk, alphabet: Alphabet): Recorded[] {
  const unsure = new Set(guessed);
  const isChanged = (text: string): boolean => !text.startsWith(' ');
  const [lead, trail] = [lines.findIndex(isChanged), lines.length - 1 - lines.findLastIndex(isChanged)];
  const without = (sign: string): Line[] =>
    lines.flatMap((text, index) => {
      const line = alphabet.line(text.slice(1));
      return text.startsWith(sign) ? [] : unsure.has(index) ? { ...line, isGuessed: true } : line;
    });
  const [old, now] = [without('+'), without('-')];
  const middleOf = (side: Lines): string[] =>
    side.slice(lead, side.length - trail).map(({ text }) => (guessed ? loosely(text) : text));
  const head = newAt === 0 ? [EDGE] : [];
  const part = [...head, ...old, ...(isLast ? [EDGE] : [])];
  return (lead < 0 ? [] : differences(middleOf(old), middleOf(now))).map((difference) => {
    const from = lead + difference.newAt;
    const at = head.length + from;
    const before = sightingIn(part, at, difference.removed);
    replaceLines(part, at, difference.removed, now.slice(from, from + difference.added));
    return { before, after: sightingIn(part, at, difference.added), at: newAt + 1 + from };
  });
}

function textsOf(lines: Lines): string[] {
  return lines.map(({ text }) => text);
}

/** But for carriage returns. */
function isAlike(version: Lines, recorded: Lines): boolean {
  return (
    version.length === recorded.length &&
    version.every(
      (line, index) => line === recorded[index] || withoutReturns(line.text) === recorded[index]?.text,
    )
  );
}

/** What a whole file was written over. The record lacks its carriage returns, and for a large one its tabs. */
function beforeRewrite(
  { before, hunks }: Edit,
  after: Lines,
  known: readonly Lines[],
  alphabet: Alphabet,
): { file: Lines; isExact: boolean } {
  const recorded = alphabet.file(before ?? withoutReturns(textOf(after)));
  if (before === undefined)
    for (const { at, after: now, before: was } of hunks
      .flatMap((hunk) => changesIn(hunk, alphabet))
      .reverse())
      replaceLines(recorded, at, now.lines.length, was.lines);
  const same = known.find((version) =>
    before === undefined
      ? version.length === recorded.length && version.every(({ key }, index) => key === recorded[index]?.key)
      : isAlike(version, recorded),
  );
  if (same) return { file: same, isExact: true };

  // Others have edited it since any known version, which still tells how the file is spelled.
  const text = textOf(known[0] ?? after);
  const [hasReturns, hasBare] = [text.includes('\r\n'), /(?<!\r)\n/.test(text)];
  const mayHaveTabs = before === undefined && (known.length === 0 || /^\t/m.test(text + textOf(after)));
  const isIndented = recorded.some((line) => line.text.startsWith('  ') || line.text.startsWith('\t'));
  const file = recorded.map((line) => {
    const respelled = line.text && hasReturns ? alphabet.line(line.text.replace(/\n$/, '\r\n')) : line;
    return line.isGuessed ? { ...respelled, isGuessed: mayHaveTabs || undefined } : respelled;
  });
  return { file, isExact: !(hasReturns && hasBare) && !(mayHaveTabs && isIndented) };
}
