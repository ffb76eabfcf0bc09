/**
 * Characters that a line editor would act on or alter, so they have to be spelled out: controls,
 * line separators, and the private and reserved code points that shells use as internal markers.
 */
const UNTYPEABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Co}\p{Noncharacter_Code_Point}]/gu;

export function isTypeable(text: string): boolean {
  return text.search(UNTYPEABLE) < 0;
}

export function spellUntypeable(text: string, spell: (character: string) => string): string {
  return text.replace(UNTYPEABLE, spell);
}

/** The UTF-8 bytes of a character, each as `prefix` and a number of fixed width. */
export function byteEscapes(character: string, prefix: string, radix: 8 | 16): string {
  const width = radix === 8 ? 3 : 2;
  return [...Buffer.from(character)]
    .map((byte) => prefix + byte.toString(radix).padStart(width, '0'))
    .join('');
}
