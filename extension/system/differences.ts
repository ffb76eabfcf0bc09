import { diffArrays } from 'diff';

/** Comparing takes the square of the changed lines. Past this many, texts are first cut at lines that each has once. */
const MOST_CHANGED_LINES = 200;

/** Each with its line break. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Lines of the earlier text that have given way to lines of the later. */
export interface Difference {
  readonly oldAt: number;
  readonly newAt: number;
  readonly removed: number;
  readonly added: number;
}

type Texts = readonly string[];

export function differences(before: Texts, after: Texts): Difference[] {
  const whole = trimmed(before, after, { oldAt: 0, newAt: 0, removed: before.length, added: after.length });
  const compare = (part: Difference): Difference[] => compared(before, after, part) ?? [part];
  return (
    compared(before, after, whole) ??
    cutAtAnchors(before, after, whole).flatMap((part) => compare(trimmed(before, after, part)))
  );
}

function trimmed(before: Texts, after: Texts, { oldAt, newAt, removed, added }: Difference): Difference {
  let [head, tail] = [0, 0];
  const most = Math.min(removed, added);
  while (head < most && before[oldAt + head] === after[newAt + head]) head++;
  while (head + tail < most && before[oldAt + removed - 1 - tail] === after[newAt + added - 1 - tail]) tail++;
  return {
    oldAt: oldAt + head,
    newAt: newAt + head,
    removed: removed - head - tail,
    added: added - head - tail,
  };
}

/** Undefined if they differ too much. */
function compared(before: Texts, after: Texts, part: Difference): Difference[] | undefined {
  if (part.removed === 0 || part.added === 0) return part.removed + part.added > 0 ? [part] : [];
  const runs = diffArrays(
    before.slice(part.oldAt, part.oldAt + part.removed),
    after.slice(part.newAt, part.newAt + part.added),
    { maxEditLength: MOST_CHANGED_LINES },
  );
  if (!runs) return undefined;
  const found: Difference[] = [];
  let open = { ...part, removed: 0, added: 0 };
  for (const { added, removed, count } of [...runs, { added: false, removed: false, count: 0 }]) {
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

interface Anchor {
  readonly oldAt: number;
  readonly newAt: number;
  readonly previous?: Anchor;
}

/** The parts between the longest series of lines that both texts have once, and in the same order. */
function cutAtAnchors(before: Texts, after: Texts, part: Difference): Difference[] {
  const onceIn = (lines: Texts, from: number, count: number): Map<string | undefined, number> => {
    const places = new Map<string | undefined, number>();
    for (let at = from; at < from + count; at++) places.set(lines[at], places.has(lines[at]) ? -1 : at);
    return places;
  };
  const inAfter = onceIn(after, part.newAt, part.added);
  // For each length, the series of that length which ends soonest.
  const series: Anchor[] = [];
  for (const [line, oldAt] of onceIn(before, part.oldAt, part.removed)) {
    const newAt = inAfter.get(line) ?? -1;
    if (oldAt < 0 || newAt < 0) continue;
    let [low, high] = [0, series.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((series[middle]?.newAt ?? 0) < newAt) low = middle + 1;
      else high = middle;
    }
    series[low] = { oldAt, newAt, previous: series[low - 1] };
  }
  const parts: Difference[] = [];
  let end: Anchor = {
    oldAt: part.oldAt + part.removed,
    newAt: part.newAt + part.added,
    previous: series.at(-1),
  };
  for (;;) {
    const { previous } = end;
    const [oldAt, newAt] = previous ? [previous.oldAt + 1, previous.newAt + 1] : [part.oldAt, part.newAt];
    parts.push({ oldAt, newAt, removed: end.oldAt - oldAt, added: end.newAt - newAt });
    if (!previous) return parts.reverse();
    end = previous;
  }
}
