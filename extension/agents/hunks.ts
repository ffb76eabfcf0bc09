import type { FileChange } from '../../shared/transcript';
import { differences, linesOf } from '../system/differences';
import { wholePath } from './acts';
import type { Edit, Hunk } from './deeds';

const CONTEXT_LINES = 3;

/** A line as the loosest record has it: without a carriage return, and with two spaces for each leading tab. */
export function loosely(line: string): string {
  const bare = line.endsWith('\r\n') ? `${line.slice(0, -2)}\n` : line;
  return bare.startsWith('\t') ? bare.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)) : bare;
}

export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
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
  const hunks = change === 'add' ? hunksBetween([], linesOf(text)) : hunksBetween(linesOf(text), []);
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
