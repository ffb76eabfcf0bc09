import { diffArrays } from 'diff';
import type { FileChange } from '../../shared/transcript';
import { wholePath } from './acts';
import type { Edit, Hunk } from './deeds';

/** Comparing takes the square of this. Texts that differ more count as replaced from their first difference to their last. */
const MOST_CHANGED_LINES = 1500;
const CONTEXT_LINES = 3;

/** Each with its line break. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** A line as the loosest record has it: without a carriage return, and with two spaces for each leading tab. */
export function loosely(line: string): string {
  const bare = line.endsWith('\r\n') ? `${line.slice(0, -2)}\n` : line;
  return bare.startsWith('\t') ? bare.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)) : bare;
}

/** Lines of the earlier text that have given way to lines of the later. */
export interface Difference {
  readonly oldAt: number;
  readonly newAt: number;
  readonly removed: number;
  readonly added: number;
}

export function differences(before: readonly string[], after: readonly string[]): Difference[] {
  let [head, oldEnd, newEnd] = [0, before.length, after.length];
  while (head < oldEnd && head < newEnd && before[head] === after[head]) head++;
  while (oldEnd > head && newEnd > head && before[oldEnd - 1] === after[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];
  const whole = { oldAt: head, newAt: head, removed: oldEnd - head, added: newEnd - head };
  if (whole.removed + whole.added === 0) return [];
  const parts =
    whole.removed > 0 && whole.added > 0
      ? diffArrays(before.slice(head, oldEnd), after.slice(head, newEnd), {
          maxEditLength: MOST_CHANGED_LINES,
        })
      : undefined;
  if (!parts) return [whole];
  const found: Difference[] = [];
  let open = { oldAt: head, newAt: head, removed: 0, added: 0 };
  for (const { added, removed, count } of [...parts, { added: false, removed: false, count: 0 }]) {
    if (added) open.added += count;
    else if (removed) open.removed += count;
    else {
      if (open.removed + open.added > 0) found.push(open);
      const [oldAt, newAt] = [open.oldAt + open.removed + count, open.newAt + open.added + count];
      open = { oldAt, newAt, removed: 0, added: 0 };
    }
  }
  return found;
}

export function hunksBetween(beforeText: string, afterText: string): Hunk[] {
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const signed = (sign: string, lines: readonly string[], from: number, to: number): string[] =>
    lines.slice(from, to).map((line) => sign + line);
  const hunks: Hunk[] = [];
  let open: { oldAt: number; newAt: number; runs: string[][] } | undefined;
  const all = differences(before, after);
  all.forEach(({ oldAt, newAt, removed, added }, index) => {
    const lead = Math.min(oldAt, CONTEXT_LINES);
    open ??= { oldAt: oldAt - lead, newAt: newAt - lead, runs: [signed(' ', before, oldAt - lead, oldAt)] };
    const [end, next = Infinity] = [oldAt + removed, all[index + 1]?.oldAt];
    const goesOn = next - end <= 2 * CONTEXT_LINES;
    open.runs.push(
      signed('-', before, oldAt, end),
      signed('+', after, newAt, newAt + added),
      signed(' ', before, end, goesOn ? next : end + CONTEXT_LINES),
    );
    if (goesOn) return;
    const isLast = end + CONTEXT_LINES >= before.length;
    hunks.push({ oldAt: open.oldAt, newAt: open.newAt, lines: open.runs.flat(), isLast });
    open = undefined;
  });
  return hunks;
}

/** The lines of a hunk as a diff prints them, where a line of its own says that the last had no break. */
export function hunkOf(
  oldStart: number,
  newStart: number,
  printed: readonly string[],
  context: number,
): Hunk {
  const lines = printed.flatMap((line, index) =>
    /^[ +-]/.test(line) ? (printed[index + 1]?.startsWith('\\') ? line : `${line}\n`) : [],
  );
  const trailing = lines.length - 1 - lines.findLastIndex((line) => !line.startsWith(' '));
  const [oldAt, newAt] = [Math.max(0, oldStart - 1), Math.max(0, newStart - 1)];
  return { oldAt, newAt, lines, isLast: trailing < context };
}

export function hunksInDiff(diff: string, context: number): Hunk[] {
  return `\n${diff}`
    .split('\n@@')
    .slice(1)
    .map((text) => {
      const [head = '', ...printed] = text.split('\n');
      const [, oldStart, newStart] = /^ -(\d+)\S* \+(\d+)/.exec(head) ?? [];
      return hunkOf(Number(oldStart ?? 1), Number(newStart ?? 1), printed, context);
    });
}

export function wholeEdit(path: string, change: 'add' | 'delete', text: string): Edit {
  const hunks = change === 'add' ? hunksBetween('', text) : hunksBetween(text, '');
  return { path, change, hunks };
}

/** For an edit of which only the request is recorded. */
export function roughEdit({ path, movedTo, change, hunks }: FileChange<string>, cwd?: string): Edit {
  return {
    path: wholePath(cwd, path),
    movedTo: movedTo && wholePath(cwd, movedTo),
    change,
    hunks: hunksInDiff(hunks.startsWith('@@') ? hunks : `@@\n${hunks}`, 0),
    isRough: true,
  };
}
