import { commandOf, programOf } from './commands';
import { splitCommands, type Word } from './words';

/** Each has a fixed length, so that a failed match costs the same wherever it starts. */
const TOKEN_SHAPES = [
  /(?<![\w-])sk-(?:ant-|proj-|or-)[\w-]{16}/,
  /\bsk-[A-Za-z\d]{20}/,
  /\b[sr]k_(?:live|test)_\w{16}/,
  /\b(?:gh[pousr]|github_pat)_\w{20}/,
  /\b(?:npm|hf)_[A-Za-z\d]{30}/,
  /\b(?:glpat|xox[abeprs])-[\w-]{16}/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\bAIza[\w-]{35}/,
  /\beyJ[\w-]{15}/,
  /PRIVATE KEY-----/,
];

/** Names are compared in snake case. Only the end counts: `token_file` and `max_tokens` hold no secret. */
const SECRET_NAME =
  /(?:password|passwd|passphrase|requirepass|secret|token|apikey|authkey|(?:^|_)pass|_pwd|_pat|secret_(?:access_)?key(?:_base)?)$/;
const SWITCH_NAME = /^_*(?:no|ask|with|use|skip)_/;
/** These name a key's file as often as the key. */
const KEY_NAME = /(?:api|access|account|app|auth|encryption|license|master|private|signing)_key$/;
const KEY_VARIABLE = /(?<!PUBLIC|PUBLISHABLE|CACHE|SORT|PRIMARY|PARTITION)_KEY$/;
const PATH = /^(?:\.{0,2}|~|[A-Za-z]:)[\\/]|\.(?:pem|key|json)$/;
const SWITCH_VALUE = /^(?:true|false|yes|no|on|off|none|0|1|-)?$/i;
const REFERENCE = /^(?:\$[\w{(]|[`(]|%\w+%)/;

/** `NAME=value` and `--name=value`, also inside a URL or a connection string. */
const PAIR = /(?<![\w.-])([\w.-]+)=(?=([^&;]{0,200}))/g;
const JSON_PAIR = /"([\w-]+)"\s*:\s*"([^"]*)/g;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;
const HEADER =
  /(?:authorization|api-?key|-token|cookie):(?:\s*(?:bearer|basic|token)\s|(?!\s*(?:bearer|basic|token)\s))\s*(\S{1,200})/gi;

/** Options that take a password only in these programs. Each is matched against a word and the next. */
const PASSWORD_OPTIONS = new Map([
  ...['mysql', 'mysqldump', 'mysqladmin', 'mariadb'].map((name) => [name, /^-p(\S+)/] as const),
  ...['mongo', 'mongosh', 'login'].map((name) => [name, /^-p ?([^\s-].*)/] as const),
  ['redis-cli', /^-a (.+)/],
  ['sqlcmd', /^-P ?(.+)/],
  ['curl', /^(?:-[A-Za-z]{0,8}u ?|--(?:proxy-)?user[ =])[^\s:]*:(\S+)/],
]);

/** How far to look into quoted commands, as in `ssh host "sh -c '…'"`. */
const MAX_NESTING = 2;

/** Whether the line shows a password, key or token. Naming a variable or a file that holds one is fine. */
export function carriesSecret(line: string): boolean {
  return TOKEN_SHAPES.some((shape) => shape.test(line)) || showsSecret(line, 0);
}

function showsSecret(line: string, nesting: number): boolean {
  return splitCommands(line).some(
    (words) =>
      commandOf(words).assignments.some(({ name, value }) => isSecret(name, value)) ||
      passesSecret(words) ||
      words.some(holdsSecret) ||
      (nesting < MAX_NESTING && words.some(({ text }) => /\s/.test(text) && showsSecret(text, nesting + 1))),
  );
}

function holdsSecret(word: Word): boolean {
  const matches = (...patterns: RegExp[]): RegExpExecArray[] =>
    patterns.flatMap((pattern) => [...word.text.matchAll(pattern)]);
  // A quoted command is expanded by the shell that receives it.
  const dynamic = word.dynamic || /\s/.test(word.text);
  const part = (text = ''): Word => ({ ...word, text, dynamic });
  return (
    matches(PAIR, JSON_PAIR).some(([, name = '', value]) => isSecret(name, part(value))) ||
    matches(URL_PASSWORD, HEADER).some(([, value]) => isVisible(part(value)))
  );
}

function passesSecret(words: readonly Word[]): boolean {
  let option: RegExp | undefined;
  return words.some((word, index) => {
    const next = words[index + 1];
    // The program may come late, as in `docker exec db mysql`. The options after sshpass's own are ssh's.
    const afterSshpass = programOf(words[index - 1]?.text ?? '') === 'sshpass';
    option = PASSWORD_OPTIONS.get(programOf(word.text)) ?? option;
    const text = (afterSshpass ? /^-p ?(.+)/ : option)?.exec(`${word.text} ${next?.text ?? ''}`)?.[1];
    if (text && isVisible({ ...word, text, dynamic: word.dynamic || next?.dynamic === true })) return true;
    return /^-[\w.-]+$/.test(word.text) && !!next && !next.text.startsWith('-') && isSecret(word.text, next);
  });
}

function isSecret(name: string, value: Word): boolean {
  const snake = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toLowerCase();
  const isKey = (KEY_NAME.test(snake) || KEY_VARIABLE.test(name)) && !PATH.test(value.text);
  return (isKey || SECRET_NAME.test(snake)) && !SWITCH_NAME.test(snake) && isVisible(value);
}

function isVisible({ text, dynamic }: Word): boolean {
  return !SWITCH_VALUE.test(text) && !(dynamic && REFERENCE.test(text));
}
