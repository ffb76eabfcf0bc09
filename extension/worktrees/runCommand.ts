import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Processes } from '../system/processes';
import { killFamily, killGroup } from '../system/processes/kill';
import { shellKindOf } from '../system/shells/kind';
import { endOf } from '../system/text';
import { GIT_OVERRIDES } from './git';
import type { Scratch } from './scratch';

const OUTPUT_KEPT = 4000;
/** Colours take room until they are stripped. */
const RAW_KEPT = 8 * OUTPUT_KEPT;
/** A daemon that the command has started may hold its pipes for ever. */
const LAST_WORDS_MS = 500;

export interface Run {
  readonly scratch: Scratch;
  /** The user's, in which the set-up command runs as a task too. */
  readonly shell: string;
  readonly env: NodeJS.ProcessEnv;
  readonly seconds: number;
  readonly signal: AbortSignal;
  readonly processes: Processes;
}

export interface Ending {
  /** An exit code or a signal's name. Undefined if its time ran out. */
  readonly code: number | string | undefined;
  /** The end of what it printed, as plain text. */
  readonly output: string;
}

/** Runs a line in a scratch checkout, and leaves nothing of it running. Rejects if it is cancelled or cannot start. */
export async function runCommand(line: string, run: Run): Promise<Ending> {
  const { scratch, shell, env, seconds, signal, processes } = run;
  signal.throwIfAborted();
  const child = spawn(line, {
    cwd: scratch.folder,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !isOfTheEditor(name))),
    shell: shellKindOf(shell) ? shell : true,
    detached: process.platform !== 'win32',
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const { pid, stdout, stderr } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];

  let printed = '';
  for (const stream of [stdout, stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (printed = (printed + text).slice(-RAW_KEPT)));
  const closed = once(child, 'close').catch(() => undefined);
  const deadline = AbortSignal.timeout(seconds * 1000);
  let isInTime = true;
  try {
    const exited = once(child, 'exit', { signal: AbortSignal.any([signal, deadline]) });
    await Promise.all([exited, scratch.noteProcess(pid)]);
  } catch (error) {
    if (!deadline.aborted) throw error;
    isInTime = false;
  } finally {
    if (child.exitCode === null && child.signalCode === null) await killFamily(processes, pid);
    else killGroup(pid);
    await Promise.race([closed, delay(LAST_WORDS_MS)]);
    for (const stream of [stdout, stderr]) stream.destroy();
  }
  const code = isInTime ? (child.exitCode ?? child.signalCode ?? undefined) : undefined;
  return { code, output: endOf(plain(printed), OUTPUT_KEPT) };
}

/** The first would make an Electron app take itself for Node, and the others point Git at another checkout. */
function isOfTheEditor(variable: string): boolean {
  return variable === 'ELECTRON_RUN_AS_NODE' || GIT_OVERRIDES.includes(variable);
}

function plain(printed: string): string {
  return stripVTControlCharacters(printed)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
    .trim();
}
