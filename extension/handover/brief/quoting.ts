import { plainText } from '../../messages/wording';
import { printable } from '../../system/printable';
import { endOf, shortened } from '../../system/text';

export const CUT = '[cut]';

/** The beginning and the end of a long text, since a request often comes after what was pasted. */
export function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = Math.floor(length / 3);
  return `${shortened(text, length - tail - CUT.length - 2)} ${CUT} ${endOf(text, tail)}`;
}

/** Every line is marked, so that nothing in it can pass for a heading or for the brief's own words. */
export function quoted(text: string, length = Infinity): string {
  const lines = plainText(clipped(text, length * 0.9)).split(/[\n\u2028\u2029]/);
  return within(lines.map((line) => `> ${line}`.trimEnd()).join('\n'), length);
}

/** Cuts only at the end, where no line can lose its mark. */
export function within(text: string, length: number): string {
  return text.length <= length ? text : `${shortened(text, length - CUT.length - 1)} ${CUT}`;
}

export function oneLine(text: string): string {
  return plainText(printable(text)).replace(/\s+/g, ' ').trim();
}

/** A path or a command, as a span that it cannot end. */
export function code(text: string): string {
  const line = plainText(printable(text)).replace(/[\u2028\u2029]/g, ' ');
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

/** As many items as fit, and how many do not. */
export function listed(items: readonly string[], length: number): string {
  let room = length - 30;
  const shown = items.filter((item) => (room -= item.length + 3) >= 0);
  const rest = items.length - shown.length;
  return [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].map((item) => `- ${item}`).join('\n');
}
