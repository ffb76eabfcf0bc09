import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Processes } from '../processes';
import type { RunQuery } from '../processes/query';
import { REG } from '../windowsPrograms';

/** How to learn of one shell's first prompt, where the editor's shell integration may not tell. */
export interface PromptSignal {
  /** For the shell to start with. */
  readonly env: Readonly<Record<string, string>>;
  /** True at the prompt. False if it cannot be known, or once `isOver` holds. */
  seen(shellPid: number | undefined, isOver: () => boolean): Promise<boolean>;
}

interface Parts {
  /** For our startup files. They stay, since the editor revives a terminal with its old variables. */
  readonly folder: string;
  /** The value that a new terminal would have without us. */
  readonly variable: (name: string) => string | undefined;
  readonly processes: Pick<Processes, 'commandLine'>;
  readonly runQuery: RunQuery;
}

const CHECK_MS = 150;

/** It writes only to a file that is waiting, since the editor revives a terminal with its old variables. */
const SIGNAL =
  '[ ! -w "${AI_WORKSPACE_PROMPT-}" ] || echo >>"$AI_WORKSPACE_PROMPT"; unset AI_WORKSPACE_PROMPT';

/** Gives a variable that we have borrowed its own value back. */
function giveBack(variable: string): string {
  return `if [ -n "\${AI_WORKSPACE_BORROWED-}" ]; then ${variable}=$AI_WORKSPACE_BORROWED; else unset ${variable}; fi; unset AI_WORKSPACE_BORROWED`;
}

/** `$ENV` is the last file that these shells read. They expand its value, as `eval` does here. */
const SH_STARTUP = `${giveBack('ENV')}
eval "_ai_workspace_rc=\\"\${ENV-}\\""
[ ! -f "$_ai_workspace_rc" ] || . "$_ai_workspace_rc"
unset _ai_workspace_rc
${SIGNAL}
`;

/** The editor's integration reads this file as the user's, and then looks for the others in `$ZDOTDIR`. */
const ZSH_STARTUP = `${giveBack('ZDOTDIR')}
[ -z "\${VSCODE_ZDOTDIR-}" ] || export ZDOTDIR="\${ZDOTDIR:-$HOME}"
_ai_workspace_prompt() { ${SIGNAL}; }
precmd_functions+=(_ai_workspace_prompt)
[ ! -f "\${ZDOTDIR:-$HOME}/.zshenv" ] || . "\${ZDOTDIR:-$HOME}/.zshenv"
`;

const AUTO_RUN_KEYS = ['HKCU', 'HKLM'].map((hive) => `${hive}\\Software\\Microsoft\\Command Processor`);

/**
 * Has a shell tell of its first prompt, by way of its environment and with the user's files left as they are.
 * Undefined for a shell that cannot be made to. It is synchronous so that tabs open in the order of the calls.
 */
export function promptSignalFor(shell: string, parts: Parts): PromptSignal | undefined {
  const name = shell.toLowerCase().replace(/^.*[\\/]|\.exe$/g, '');
  if (name === 'cmd') return { env: {}, seen: (pid) => cmdAsksNothing(pid, parts) };
  const hook = hookFor(name, parts);
  if (!hook) return undefined;
  const marker = join(tmpdir(), `ai-workspace-prompt-${randomUUID()}`);
  writeFileSync(marker, '', { flag: 'wx', mode: 0o600 });
  return { env: { ...hook, AI_WORKSPACE_PROMPT: marker }, seen: (_, isOver) => whenWritten(marker, isOver) };
}

function hookFor(name: string, { folder, variable }: Parts): Record<string, string> | undefined {
  if (name === 'bash') {
    const own = variable('PROMPT_COMMAND');
    // What an rc file appends to this must still see the last command's status.
    const alone = `_ai_workspace_status=$?; export -n PROMPT_COMMAND; ${SIGNAL}; (exit $_ai_workspace_status)`;
    return { PROMPT_COMMAND: own === undefined ? alone : `${own}\n${SIGNAL}` };
  }
  if (name === 'zsh') {
    install(folder, '.zshenv', ZSH_STARTUP);
    return { ZDOTDIR: folder, AI_WORKSPACE_BORROWED: variable('ZDOTDIR') ?? '' };
  }
  if (!/^(sh|dash|ash|m?ksh)$/.test(name)) return undefined;
  // Without ENV, the Korn shells read a file of their own.
  const ownFile = name.endsWith('ksh') ? `$HOME/.${name}rc` : '';
  return {
    ENV: install(folder, 'startup.sh', SH_STARTUP),
    AI_WORKSPACE_BORROWED: variable('ENV') ?? ownFile,
  };
}

function install(folder: string, name: string, text: string): string {
  const file = join(folder, name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text, { mode: 0o600 });
  return file;
}

async function whenWritten(marker: string, isOver: () => boolean): Promise<boolean> {
  try {
    while ((await stat(marker)).size === 0) {
      if (isOver()) return false;
      await delay(CHECK_MS);
    }
    return true;
  } finally {
    await rm(marker, { force: true });
  }
}

/** Command Prompt has no rc file. Only an AutoRun command, or one in its arguments, comes before its prompt. */
async function cmdAsksNothing(pid: number | undefined, { processes, runQuery }: Parts): Promise<boolean> {
  if (pid === undefined || (await processes.commandLine(pid))?.length !== 1) return false;
  // A key that does not exist is a failure to reg.
  const listings = await Promise.all(
    AUTO_RUN_KEYS.map((key) => runQuery({ program: REG, args: ['query', key] }).catch(() => '')),
  );
  return listings.some(Boolean) && !listings.some((each) => /^\s*AutoRun\s+REG_\w+[ \t]+\S/im.test(each));
}
