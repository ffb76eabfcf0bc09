/** One text made from another: so much of its start, something new, and so much of its end. */
export interface Splice {
  readonly head: number;
  readonly text: string;
  readonly tail: number;
}

/** A status changes one row, and a conversation grows at its end, so little has to travel. */
export function spliceBetween(before: string, after: string): Splice {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before[before.length - tail - 1] === after[after.length - tail - 1]) tail++;
  return { head, text: after.slice(head, after.length - tail), tail };
}

/** Undefined if it was not made from this text. */
export function spliced(before: string, { head, text, tail }: Splice): string | undefined {
  return head + tail > before.length
    ? undefined
    : before.slice(0, head) + text + before.slice(before.length - tail);
}
