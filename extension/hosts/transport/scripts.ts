// What a host's `sh` is asked to run. Any login shell may read it first, so it has no single quote, backslash,
// exclamation mark or line break.

/** Begins the first line that is ours. An rc file may print anything before it. */
export const MARK = 'AI-WORKSPACE';
export const MISSING = `${MARK} missing`;

/** ssh runs a command without the PATH that the user's rc files set, where nvm and the like put Node. */
const WIDEN_PATH =
  'found=$("${SHELL:-sh}" -i -l -c env </dev/null 2>/dev/null | sed -n s/^PATH=//p); PATH=${found:+$found:}$PATH';
const SAY_MISSING = `echo; echo ${MISSING} $(node --version 2>/dev/null)`;

const FIND_COMMAND = [
  '[ -x "$HOME/.local/bin/ai-workspace" ] && exec "$HOME/.local/bin/ai-workspace" "$@"',
  WIDEN_PATH,
  'command -v ai-workspace >/dev/null && exec ai-workspace "$@"',
  SAY_MISSING,
].join('; ');

const FIND_NODE = [WIDEN_PATH, 'command -v node >/dev/null && exec node -', SAY_MISSING].join('; ');

/** The words that run our command there. */
export function ourCommand(...args: readonly string[]): string[] {
  return ['sh', '-c', FIND_COMMAND, 'sh', ...args];
}

/** The words that have its Node run what comes on standard input. */
export const NODE_ON_INPUT = ['sh', '-c', FIND_NODE];
