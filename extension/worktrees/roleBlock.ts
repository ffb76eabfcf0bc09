import { createHash } from 'node:crypto';

// Files are handled as Latin-1, one character per byte, so that the bytes outside the block never change.

export const BEGIN = '<!-- ai-workspace:role ';
export const END = '<!-- ai-workspace:end -->';

const OPENING = new RegExp(`${BEGIN}\\w`);
const BLOCK = new RegExp(`^${BEGIN}(\\w+)\\b[^\\n]*\\n(.*?)${END}[ \\t]*(?:\\r?\\n|$)`, 's');

export type BlockState = 'absent' | 'intact' | 'edited';

/** Ignores line endings and trailing spaces, since editors change those on their own. */
function hashOf(body: string): string {
  const plain = body.replace(/(?<![ \t\r])[ \t\r]+$/gm, '');
  return createHash('sha256').update(plain, 'latin1').digest('hex').slice(0, 16);
}

/** Tries only the first begin marker: if no end marker follows it, none follows a later one. */
function findBlock(file: string): { start: number; end: number; hash: string; body: string } | undefined {
  const start = file.search(OPENING);
  const [whole, hash = '', body = ''] = (start < 0 ? undefined : BLOCK.exec(file.slice(start))) ?? [];
  return whole === undefined ? undefined : { start, end: start + whole.length, hash, body };
}

export function stateOfBlock(file: string): BlockState {
  if (!file.includes(BEGIN)) return 'absent';
  const found = findBlock(file);
  return found && found.hash === hashOf(found.body) ? 'intact' : 'edited';
}

/** Returns the file with `text` in its block, or with no block. Removing undoes adding, byte for byte. */
export function withBlock(file: string, text: string | undefined): string {
  const block = text === undefined ? '' : render(text, file.includes('\r\n') ? '\r\n' : '\n');
  const found = findBlock(file);
  if (found) return file.slice(0, found.start) + block + file.slice(found.end);
  // If the file has no final newline, the block goes first, so that it starts on a line of its own.
  return file === '' || file.endsWith('\n') ? file + block : block + file;
}

function render(text: string, lineEnd: string): string {
  const harmless = text.replaceAll('<!-- ai-workspace:', '<!-- ai-workspace :');
  const body = `${Buffer.from(harmless.trim()).toString('latin1')}\n`;
  const note = 'Written from the role, and kept out of commits. Edit the role, not this block.';
  return `${BEGIN}${hashOf(body)} ${note} -->\n${body}${END}\n`.replace(/(?<!\r)\r*\n/g, lineEnd);
}
