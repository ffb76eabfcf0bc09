const PIECE_LENGTH = 32_000;

/** A text a part at a time, for work that would otherwise copy all of it. No character or CRLF is cut. */
export function* piecesOf(text: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    const end = start + PIECE_LENGTH;
    const isCut = (text.codePointAt(end - 1) ?? 0) > 0xffff || text[end - 1] === '\r';
    yield text.slice(start, (start = isCut ? end + 1 : end));
  }
}
