/** At most `length` code units of a text, never ending in half a character. */
export function startOf(text: string, length: number): string {
  // A bare slice would keep the whole text alive.
  return text.length <= length ? text : structuredClone(text.slice(0, length).replace(/\p{Cs}$/u, ''));
}
