import { screenText } from './screen';

/** The choice that stands for the most that a conversation may be allowed, where its files may be behind. */
export const MODE_LIMIT = 'modeLimit';

/** `modes` go from the fewest permissions to the most. A mode that is not among them limits nothing. */
export function lowerMode(modes: readonly string[], mode: string, limit: string | undefined): string {
  const rank = (name: string): number => (modes.includes(name) ? modes.indexOf(name) : Infinity);
  return limit !== undefined && rank(limit) < rank(mode) ? limit : mode;
}

/** The mode whose label comes last. Labels are written without spaces. */
export function lastLabelIn(output: string, labels: Readonly<Record<string, string>>): string | undefined {
  const text = screenText(output);
  const found = Object.entries(labels).map(([label, mode]) => ({ mode, index: text.lastIndexOf(label) }));
  return found.filter(({ index }) => index >= 0).sort((a, b) => b.index - a.index)[0]?.mode;
}
