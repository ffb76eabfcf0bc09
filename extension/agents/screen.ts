import { stripVTControlCharacters } from 'node:util';

/** A terminal's output without escape sequences or spaces, since a screen may move its cursor over spaces. */
export function screenText(output: string): string {
  return stripVTControlCharacters(output).replace(/\s/g, '');
}
