import type { Command } from '../system/shells';
import { TERMINAL_VARIABLE } from './port';
import { programIn, SAVED_NODE_OPTIONS, SMALL_HEAP } from './programs';

export interface Installation {
  readonly dataFolder: string;
  readonly build: string;
  readonly runtime: string;
}

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
const script = (...lines: string[]): string => `#!/bin/sh\n# Written by AI Workspace\n${lines.join('\n')}\n`;

const NODE_VARIABLES = 'ELECTRON_RUN_AS_NODE=1 NODE_OPTIONS=';

const execClient = ({ dataFolder, build }: Installation): string =>
  `export ${NODE_VARIABLES}; exec "$_aiw_runtime" ${SMALL_HEAP.join(' ')} ${quote(programIn(build, 'client'))} ${quote(dataFolder)}`;

/**
 * Stands in for `program`, in `folder`. A holder starts its agent only when the client comes, so every way to the
 * last line is one on which no agent has run. Its own variables have names that no user exports.
 */
export function shimScript(installation: Installation, program: string, folder: string): string {
  const { dataFolder, build, runtime } = installation;
  const launcher = `"$_aiw_runtime" ${quote(programIn(build, 'launcher'))} ${quote(dataFolder)}`;
  return script(
    `_aiw_program=${quote(program)} _aiw_runtime=${quote(runtime)} _aiw_folder=${quote(folder)}`,
    `_aiw_terminal=$${TERMINAL_VARIABLE} _aiw_path=:$PATH:`,
    `unset ${TERMINAL_VARIABLE}`,
    'while case $_aiw_path in *:"$_aiw_folder":*) ;; *) false ;; esac; do',
    '  _aiw_path=${_aiw_path%%:"$_aiw_folder":*}:${_aiw_path#*:"$_aiw_folder":}',
    'done',
    '_aiw_path=${_aiw_path#:}',
    'PATH=${_aiw_path%:}',
    'if ! command -v "$_aiw_program" >/dev/null; then',
    `  printf '%s: command not found\\n' "$_aiw_program" >&2`,
    '  exit 127',
    'fi',
    'if [ -n "$_aiw_terminal" ] && [ -t 0 ] && [ -t 1 ]; then',
    '  if [ ! -x "$_aiw_runtime" ]; then',
    `    _aiw_said="The editor's runtime has moved. Reload the window."`,
    '  elif _aiw_said=$(',
    `    [ -z "\${NODE_OPTIONS+set}" ] || export ${SAVED_NODE_OPTIONS}="$NODE_OPTIONS"`,
    `    export ${NODE_VARIABLES}`,
    `    exec ${launcher} "$_aiw_terminal" $$ "$_aiw_program" "$@" 2>/dev/null </dev/null`,
    '  ); then',
    `    ${execClient(installation)} "$_aiw_said"`,
    '  fi',
    `  printf 'This agent will not be kept alive. %s\\n' "\${_aiw_said:-Its holder did not start.}" >&2`,
    'fi',
    'exec "$_aiw_program" "$@"',
  );
}

/** A script, and not variables in the typed line, since PowerShell would keep those. */
export function attachScript(installation: Installation): string {
  return script(
    `_aiw_runtime=${quote(installation.runtime)}`,
    // An update of a remote editor moves its runtime.
    '[ -x "$_aiw_runtime" ] || _aiw_runtime=node',
    `${execClient(installation)} "$@"`,
  );
}

export function backgroundScript({ executable, args, env }: Command): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  // `env` would take such a path for one more variable.
  const program = executable.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh', executable] : [executable];
  return script(`exec /usr/bin/env -i ${[...variables, ...program, ...args].map(quote).join(' ')}`);
}
