import { type Command, DECLINED, START_ANYWAY } from './command';
import { byteEscapes, spellUntypeable } from './typing';
import { unixLine } from './unix';

export function fishLine(command: Command): string {
  const { unset = [], check } = command;
  // Erasing a universal variable would change every later shell, so that one is only emptied here.
  const drop = `for _n in ${unset.join(' ')}; set -eg $_n; set -qx $_n; and set -gx $_n; end; `;
  const ask = `begin; read -P '${START_ANYWAY} [y/N] ' _a; string match -qi 'y*' -- "$_a"; or sh -c 'exit ${DECLINED}'; end`;
  return [
    unset.length > 0 ? drop : '',
    check ? `${unixLine(check, quote)}; or ${ask}; and ` : '',
    unixLine(command, quote),
  ].join('');
}

/** Unlike a POSIX shell, fish reads `\\` and `\'` inside single quotes, and other escapes only outside. */
function quote(text: string): string {
  const escaped = text.replace(/[\\']/g, '\\$&');
  return `'${spellUntypeable(escaped, (character) => `'${byteEscapes(character, '\\X', 16)}'`)}'`;
}
