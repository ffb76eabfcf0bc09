// Bash leaves quoting to the completion, both of what is typed and of what is inserted.

type Quote = '' | '"' | "'";

interface BashLine {
  /** The last is the one at the line's end, and may be empty. */
  readonly words: readonly string[];
  readonly openQuote: Quote;
}

const PIECE = /'([^']*)('?)|"((?:[^"\\]|\\.?)*)("?)|\\(.?)|([ \t\n]+)|[^'"\\ \t\n]+/gs;

/** Takes quotes and backslashes away, and expands nothing. */
export function readBashLine(line: string): BashLine {
  const words: string[] = [];
  let word = '';
  let openQuote: Quote = '';
  for (const [piece, single, singleEnd, double, doubleEnd, escaped, space] of line.matchAll(PIECE)) {
    if (space === undefined) {
      word += single ?? double?.replace(/\\([$`"\\]|$)/g, '$1') ?? escaped ?? piece;
      openQuote = singleEnd === '' ? "'" : doubleEnd === '' ? '"' : '';
    } else {
      words.push(word);
      word = '';
    }
  }
  return { words: [...words, word], openQuote };
}

/** What readline must insert after `openQuote` for bash to read `text`. */
export function bashInsertion(text: string, openQuote: Quote): string {
  if (openQuote === '') return text.replace(/[^\w./,+\u0080-\uffff-]/g, '\\$&');
  const quoted =
    openQuote === "'"
      ? text.replaceAll("'", "'\\''")
      : text.replace(/[$`"\\]/g, '\\$&').replaceAll('!', '"\\!"');
  // Readline takes a quote at the start for the opening one, and at the end for the closing one.
  return (
    (quoted.startsWith(openQuote) ? openQuote : '') + quoted + (quoted.endsWith(openQuote) ? openQuote : '')
  );
}
