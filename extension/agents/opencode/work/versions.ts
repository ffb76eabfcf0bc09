import { linesOf } from '../../../system/differences';
import { wholePath } from '../../acts';
import type { Edit } from '../../deeds';
import { asFields, asList, asText, type Fields } from '../../fields';
import { hunksInDiff } from '../../hunks';
import { bare, oldSideOf } from './indentation';

interface Version {
  readonly lines: readonly string[];
  /** To the byte. Otherwise it only tells how its lines are indented. */
  readonly isExact: boolean;
}

/**
 * The files of one turn, as its edits leave them. In a Git repository, the user's message has each changed file
 * whole, from a snapshot at the turn's start.
 */
export class Versions {
  readonly #diffs: ReadonlyMap<string, Fields>;
  readonly #known = new Map<string, Version | undefined>();

  constructor(prompt: Fields | undefined, root: string | undefined) {
    const diffs = asList(asFields(prompt?.summary).diffs).map(asFields);
    this.#diffs = new Map(diffs.map((diff) => [keyOf(wholePath(root, asText(diff.file) ?? '')), diff]));
  }

  of(path: string): Version | undefined {
    const key = keyOf(path);
    if (!this.#known.has(key)) this.#known.set(key, atStart(this.#diffs.get(key)));
    return this.#known.get(key);
  }

  /** Something other than an edit tool may have changed it. */
  doubt(path: string): void {
    const version = this.of(path);
    this.#known.set(keyOf(path), version && { ...version, isExact: false });
  }

  apply(edit: Edit): void {
    const { path, movedTo = path, change, isRough } = edit;
    const before = change === 'add' ? { lines: [], isExact: true } : this.of(path);
    this.#known.set(keyOf(path), undefined);
    this.#known.set(
      keyOf(movedTo),
      before && !isRough && change !== 'delete' ? edited(before, edit) : undefined,
    );
  }

  wrote(path: string, text: string): void {
    this.#known.set(keyOf(path), { lines: linesOf(text), isExact: true });
  }
}

/** On Windows, a snapshot's paths have forward slashes. */
export function keyOf(path: string): string {
  return path.replaceAll('\\', '/');
}

function atStart(diff: Fields | undefined): Version | undefined {
  if (!diff || diff.status === 'added') return undefined;
  // Older versions kept the text itself, and an empty one for a binary file.
  const text = asText(diff.before);
  const [hunk, another] = hunksInDiff(asText(diff.patch) ?? '', 0);
  const lines = text ? linesOf(text) : hunk?.oldAt === 0 && !another ? oldSideOf(hunk) : undefined;
  // It reads every file as UTF-8, and loses the bytes that are not.
  return lines && { lines, isExact: !lines.some((line) => line.includes('\uFFFD')) };
}

function edited({ lines, isExact }: Version, { hunks, lacksReturns }: Edit): Version | undefined {
  const runs: (readonly string[])[] = [];
  let end = 0;
  for (const hunk of hunks) {
    const old = oldSideOf(hunk);
    if (!old.every((line, index) => bare(line) === bare(lines[hunk.oldAt + index] ?? '\0'))) return undefined;
    runs.push(
      lines.slice(end, hunk.oldAt),
      hunk.lines.flatMap((line) => (line.startsWith('-') ? [] : line.slice(1))),
    );
    end = hunk.oldAt + old.length;
  }
  const losesReturns = lacksReturns === true && lines.some((line) => line.endsWith('\r\n'));
  return { lines: [...runs, lines.slice(end)].flat(), isExact: isExact && !losesReturns };
}
