// Makes a file's edits into changes that can be found again. A record has a few lines around each at most, so the
// edits are replayed on some whole version of the file, which shows more of their surroundings and their look-alikes.
import type { Edit, Hunk } from '../../agents';
import type { Pace } from '../../system/pace';
import { type Change, swapAndSight, swapAt } from './change';
import { type Alphabet, isAlike, isTelling, type Line, type Lines } from './lines';
import { fitsOf, indexOf, liesAsRecorded, likeliestFit, type Outline, outlineOf } from './outline';
import { beforeRewrite, between } from './rewrite';

export interface Update {
  readonly kind: 'update';
  /** Each follows on the one before. */
  readonly changes: readonly Change[];
  /** With the same changes. It is left out where the file had a look-alike of the result before the edit. */
  readonly outline?: Outline;
  /** What is not known of the lines that it replaced. Their ends matter only among lines of both kinds. */
  readonly unknown?: 'ends' | 'text';
}

export type Step<Each extends Edit = Edit> = { readonly edit: Each } & (
  | Update
  /** `lines` is the whole file, or of a rough edit what it added. */
  | { readonly kind: 'add' | 'delete' | 'rough'; readonly lines: Lines }
);

/** Other versions of the file, which need not be the ones that were edited. */
export interface Versions {
  readonly committed?: string;
  /** By `Edit.backup`. */
  readonly backups?: ReadonlyMap<string, string>;
}

export async function stepsOf<Each extends Edit & { readonly turn: number }>(
  edits: readonly Each[],
  { committed, backups }: Versions,
  alphabet: Alphabet,
  pace: Pace,
): Promise<Step<Each>[]> {
  const steps: Step<Each>[] = [];
  const outlines = edits.map(({ hunks }) => outlineOf(hunks, alphabet));
  const bases = committed === undefined ? [] : await basesOf(outlines, alphabet.file(committed), pace);
  let replayed: Line[] | undefined;
  for (const [index, edit] of edits.entries()) {
    await pace();
    const backup = backups?.get(edit.backup ?? '');
    const versions = [backup === undefined ? undefined : alphabet.file(backup), replayed, bases[index]];
    const known = versions.filter((version) => version !== undefined);
    const last = steps.at(-1);
    if (edit.isRough) steps.push({ edit, kind: 'rough', lines: alphabet.file(sideOf(edit.hunks, '+')) });
    else if (edit.change === 'delete') {
      steps.push({ edit, kind: 'delete', lines: alphabet.file(sideOf(edit.hunks, '-')) });
      replayed = undefined;
    } else if (edit.change === 'add') {
      const lines = alphabet.file(sideOf(edit.hunks, '+'));
      // To delete a file and make it again is to rewrite it. So is to write over it, as far as it is known.
      if (last?.kind === 'delete' && last.edit.turn === edit.turn)
        steps.splice(-1, 1, { edit, kind: 'update', changes: between(last.lines, lines) });
      else if (edit.mayReplace && replayed)
        steps.push({ edit, kind: 'update', changes: between(replayed, lines), unknown: 'text' });
      else steps.push({ edit, kind: 'add', lines });
      replayed = [...lines];
    } else if (edit.after === undefined) {
      const outline = outlines[index] ?? outlineOf([], alphabet);
      const { before } = edit;
      const tried =
        before === undefined ? known : [known.find((each) => isAlike(each, before)) ?? alphabet.file(before)];
      const { file, ...update } = replay(outline, tried, replayed);
      steps.push({
        edit,
        kind: 'update',
        ...update,
        unknown: lacksEnds(edit, update.changes) ? 'ends' : undefined,
      });
      replayed = file ?? replayed;
    } else {
      replayed = alphabet.file(edit.after);
      const { file, isExact } = beforeRewrite(edit, replayed, known, alphabet);
      steps.push({
        edit,
        kind: 'update',
        changes: between(file, replayed),
        unknown: isExact ? undefined : 'text',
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

/** For each edit, a version that lacks it: the last commit, with the edits that it has taken out again. */
async function basesOf(
  outlines: readonly Outline[],
  committed: Lines,
  pace: Pace,
): Promise<(Lines | undefined)[]> {
  const bases: (Lines | undefined)[] = outlines.map(() => committed);
  let file = committed;
  const keys = new Set(committed.map(({ key }) => key));
  let index = outlines.findLastIndex((outline) => isCommitted(outline, committed, keys));
  if (index < 0 || takesAll(outlines, committed)) return bases;
  bases.fill(undefined, 0, index + 1);
  for (const { after, changes } of outlines.slice(0, index + 1).reverse()) {
    await pace();
    const fit = likeliestFit(after, file);
    const undone = [...file];
    if (
      !fit ||
      !changes.toReversed().every((change) => swapAt(change, 'after', indexOf(change, fit), undone))
    )
      break;
    [file, index] = [undone, index - 1];
  }
  // From there on, each is replayed on the result of the one before.
  bases[index + 1] = file;
  return bases;
}

/** Each where it was recorded. Insertions alone prove nothing, as the gap between two brackets is there again after. */
function takesAll(outlines: readonly Outline[], committed: Lines): boolean {
  const file = [...committed];
  const takes = ({ before, changes }: Outline): boolean =>
    liesAsRecorded(before, file) && changes.every((change) => swapAt(change, 'before', change.at, file));
  return outlines.some((outline) => hasWords(outline, 'before')) && outlines.every(takes);
}

function hasWords({ changes }: Outline, side: keyof Change): boolean {
  return changes.some((change) => change[side].lines.some(isTelling));
}

function isCommitted(outline: Outline, committed: Lines, keys: ReadonlySet<number>): boolean {
  const { before, after, changes } = outline;
  if (!changes.every((change) => change.after.lines.every(({ key }) => keys.has(key)))) return false;
  if (fitsOf(after, committed).length === 0) return false;
  return hasWords(outline, 'before') ? fitsOf(before, committed).length === 0 : hasWords(outline, 'after');
}

/** On the first version that takes it, which it returns too. That may be `own`, changed in place. */
function replay(
  outline: Outline,
  versions: readonly Lines[],
  own: Line[] | undefined,
): Pick<Update, 'changes' | 'outline'> & { readonly file?: Line[] } {
  for (const version of versions) {
    const fit = likeliestFit(outline.before, version);
    if (!fit) continue;
    const hasLookAlike = fitsOf(outline.after, version).length > 0;
    // A single change is made whole or not at all, which spares a copy.
    const file = version === own && outline.changes.length === 1 ? own : [...version];
    const changes: Change[] = [];
    for (const change of outline.changes) {
      const sighted = swapAndSight(change, indexOf(change, fit), file);
      if (!sighted) break;
      changes.push(change.after.lines.some(({ isGuessed }) => isGuessed) ? stillGuessed(sighted) : sighted);
    }
    if (changes.length === outline.changes.length)
      return { changes, outline: hasLookAlike ? undefined : outline, file };
  }
  return { changes: outline.changes, outline };
}

/** A version's spelling of a guessed line need not be the working file's. */
function stillGuessed({ before, after }: Change): Change {
  return { before, after: { ...after, lines: after.lines.map((line) => ({ ...line, isGuessed: true })) } };
}

function lacksEnds({ lacksReturns }: Edit, changes: readonly Change[]): boolean {
  const showsReturns = (part: Lines): boolean => part.some(({ text }) => text.endsWith('\r\n'));
  const isBlind = ({ before: { above, lines, below } }: Change): boolean =>
    lines.length > 0 && ![lines, above, below].some(showsReturns);
  return lacksReturns === true && changes.some(isBlind);
}
