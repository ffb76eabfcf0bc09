import type { Command } from './command';
import { byteEscapes, spellUntypeable } from './typing';
import { unixLine } from './unix';

export function fishLine(command: Command): string {
  return unixLine(command, quote);
}

/** Unlike a POSIX shell, fish reads `\\` and `\'` inside single quotes, and other escapes only outside. */
function quote(text: string): string {
  const escaped = text.replace(/[\\']/g, '\\$&');
  return `'${spellUntypeable(escaped, (character) => `'${byteEscapes(character, '\\X', 16)}'`)}'`;
}
