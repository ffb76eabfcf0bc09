// The diff in a tool's result looks like git's, but compares the texts as split at their line breaks. So it has no
// carriage returns, and a file that ends with a break has an empty last line.

export interface PrintedHunk {
  /** From 0. */
  readonly oldAt: number;
  readonly newAt: number;
  /** Each with its sign, and without a break. */
  readonly lines: readonly string[];
}

export interface FileDiff {
  /** Whole paths without their first slash. One is missing for a file that is made or deleted. */
  readonly from: string | undefined;
  readonly to: string | undefined;
  /** Undefined if it was cut short, as a long one is. */
  readonly hunks: readonly PrintedHunk[] | undefined;
}

const HEAD = /^ -(\d+),(\d+) \+(\d+),(\d+) @@$/;

export function diffsIn(text: string): FileDiff[] {
  const isCut = /\n\[Truncated .*\]$/.test(text.slice(-1000));
  const sections = text.split('\ndiff --git ').slice(1);
  return sections.map((section, index) => {
    const [head = '', ...printed] = section.split('\n@@');
    const [from, to] = [/\n--- a\/(.*)/, /\n\+\+\+ b\/(.*)/].map((pattern) => {
      const name = pattern.exec(head)?.[1];
      return name === 'dev/null' ? undefined : name;
    });
    const hunks = printed.flatMap((each) => hunkIn(each) ?? []);
    const isWhole =
      hunks.length > 0 && hunks.length === printed.length && !(isCut && index === sections.length - 1);
    return { from, to, hunks: isWhole ? hunks.filter(({ lines }) => lines.length > 0) : undefined };
  });
}

/** Undefined unless it has just the lines that its head counts. */
function hunkIn(text: string): PrintedHunk | undefined {
  const [head = '', ...rest] = text.split('\n');
  const [oldStart = 0, oldCount, newStart = 0, newCount] = HEAD.exec(head)?.slice(1).map(Number) ?? [];
  const lines = rest.slice(0, rest.findLastIndex(Boolean) + 1);
  const hunk = { oldAt: Math.max(0, oldStart - 1), newAt: Math.max(0, newStart - 1), lines };
  const isAsCounted = sideOf(hunk, '-').length === oldCount && sideOf(hunk, '+').length === newCount;
  return isAsCounted && lines.every((line) => /^[ +-]/.test(line)) ? hunk : undefined;
}

/** Its lines as they were, or as they are now. */
export function sideOf({ lines }: PrintedHunk, sign: '-' | '+'): string[] {
  return lines.filter((line) => line.startsWith(sign) || line.startsWith(' ')).map((line) => line.slice(1));
}
