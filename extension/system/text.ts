import * as l10n from '@vscode/l10n';

/** At most `length` code units of a text, never ending in half a character. */
export function startOf(text: string, length: number): string {
  // A bare slice would keep the whole text alive.
  return text.length <= length ? text : structuredClone(text.slice(0, length).replace(/\p{Cs}$/u, ''));
}

/** Like `startOf`, and shows that more follows. */
export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${startOf(text, length)}…`;
}

export function shortList(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(', ');
  return items.length <= most ? shown : l10n.t('{0} and {1} more', shown, items.length - most);
}

export function quotedList(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(', ');
}
