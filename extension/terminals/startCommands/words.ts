/** One word of a command, without its quotes. */
export interface Word {
  readonly text: string;
  /** Holds a variable, a substitution, a glob, or quoting that the shells read differently. */
  readonly dynamic: boolean;
  /** Holds a `~` that the shell may replace with a home folder. */
  readonly tilde: boolean;
}

const EMPTY: Word = { text: '', dynamic: false, tilde: false };

const BLANKS = /[^\S\n]+|#.*/y;
const REDIRECTION = /[\d&*]?(?:>[>&|]?|<[<&]{0,2})/y;
const SEPARATOR = /[;&|)\n]/y;
const GROUP_START = /[({]/y;
const POWERSHELL_EXPORT = /\$env:(\w+)\s*=\s*/iy;
const WORD_END = /[\s;&|)<>]/y;
/** From here to the end of the word, a backslash separates folders and escapes nothing. */
const WINDOWS_PATH = /"?(?:[A-Za-z]:\\|(?:\.\.?|~)\\|\\\\\w)/y;

function matchAt(pattern: RegExp, line: string, at: number): RegExpExecArray | undefined {
  pattern.lastIndex = at;
  return pattern.exec(line) ?? undefined;
}

/**
 * Splits a line into simple commands and drops redirections.
 * Uses only the syntax that bash, zsh, fish and PowerShell share.
 */
export function splitCommands(line: string): Word[][] {
  const commands: Word[][] = [];
  let words: Word[] = [];
  let redirected = false;
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | undefined => {
    const match = matchAt(pattern, line, at);
    at += match?.[0].length ?? 0;
    return match;
  };

  while (at < line.length) {
    if (take(BLANKS) || (words.length === 0 && take(GROUP_START))) continue;
    if (take(REDIRECTION)) {
      redirected = true;
    } else if (take(SEPARATOR)) {
      commands.push(words);
      words = [];
    } else {
      // PowerShell's `$env:A = b` is read as `export A=b`.
      const exported = words.length === 0 ? take(POWERSHELL_EXPORT)?.[1] : undefined;
      const { word, end } = readWord(line, at);
      if (exported) words.push({ ...EMPTY, text: 'export' }, { ...word, text: `${exported}=${word.text}` });
      else if (!redirected) words.push(word);
      redirected = false;
      at = end;
    }
  }
  return [...commands, words].filter((command) => command.length > 0);
}

function readWord(line: string, start: number): { word: Word; end: number } {
  let { text, dynamic, tilde } = EMPTY;
  let quote = '';
  let depth = 0;
  let windowsPath = false;
  let at = start;

  for (; at < line.length && (quote || depth > 0 || !matchAt(WORD_END, line, at)); at++) {
    const char = line.charAt(at);
    const next = line.charAt(at + 1);
    const startsValue = at === start || line.charAt(at - 1) === '=';
    windowsPath ||= startsValue && matchAt(WINDOWS_PATH, line, at) !== undefined;

    if (char === quote) {
      // A doubled quote is one quote in PowerShell and none elsewhere.
      dynamic ||= next === quote;
      quote = '';
    } else if (quote === "'") {
      text += char;
    } else if (char === '\\' && !windowsPath && (quote ? /["$`\\]/ : /\W/).test(next)) {
      text += next;
      at++;
    } else if (!quote && (char === '"' || char === "'")) {
      quote = char;
    } else {
      text += char;
      dynamic ||= /^(?:[$`]|![\w!])/.test(char + next) || (!quote && /[*?[{(]/.test(char));
      tilde ||= !quote && startsValue && char === '~';
      if (!quote && char === '(') depth++;
      if (!quote && char === ')') depth--;
    }
  }
  return { word: { text, dynamic: dynamic || quote !== '', tilde }, end: at };
}
