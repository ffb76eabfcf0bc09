// `new`, `open`, `stop` and `attach`.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Fate } from '../../driving/protocol';
import { openHolders } from '../../holder';
import { HOLDER_VARIABLE } from '../../holder/port';
import { holdersOfTerminals } from '../../keepAlive/stops';
import { messageOf } from '../../system/errors';
import { formatJson } from '../../system/json';
import { expandHome } from '../../system/paths';
import { printable } from '../../system/printable';
import { findByReference, terminalIdsOf } from '../../workspaces/lookup';
import type { Machine } from '../machine';
import { print, warn } from '../output';
import { formatTable } from '../table';
import { ask } from './ask';
import { findAgent, findTerminalId } from './findTerminal';

export interface NewOptions {
  readonly workspace?: string;
  readonly name?: string;
  readonly cwd?: string;
  readonly worktree?: string;
}

interface Format {
  readonly json?: boolean;
}

export async function newAgent(
  machine: Machine,
  wanted: { readonly agent: string; readonly prompt: string; readonly args: string[] },
  { workspace, name, cwd: typed = '', worktree, json }: NewOptions & Format,
): Promise<void> {
  const cwd = resolve(expandHome(typed, machine.userHome));
  const request = {
    ...wanted,
    terminal: randomUUID(),
    workspace,
    name,
    cwd,
    worktree,
    env: { ...process.env },
  };
  const fate = await ask(machine, 'startAgent', request, { terminalIds: terminalIdsIn(machine, workspace) });
  const { terminalId, sessionId, state, reason = '' } = fate;
  if (state === 'failed') throw new Error(`"${fate.name}" has not started. ${reason}`);
  if (state === 'waiting')
    warn(
      `${reason.replace(/\.$/, '')}. Answer that in its terminal, or with: ai-workspace attach ${terminalId}`,
    );
  await print(
    json ? formatJson({ terminalId, sessionId }) : `Started "${printable(fate.name)}" (${terminalId}).\n`,
  );
}

export async function openWorkspace(machine: Machine, workspace: string, format: Format): Promise<void> {
  if (findByReference(machine.workspaces, workspace).length === 0)
    throw new Error(`There is no workspace "${workspace}". "ai-workspace workspaces" lists them.`);
  const request = { workspace, env: { ...process.env } };
  await printFates(
    await ask(machine, 'openWorkspace', request, { terminalIds: terminalIdsIn(machine, workspace) }),
    format,
  );
}

export async function stopTerminal(machine: Machine, name: string, format: Format): Promise<void> {
  const terminal = await findTerminalId(machine, name);
  await printFates([await ask(machine, 'stopTerminal', { terminal }, { terminalIds: [terminal] })], format);
}

export async function attach(machine: Machine, name: string, { json }: Format): Promise<void> {
  const { dataFolder, processes } = machine;
  const { saved, unseenIn, title, isOpen, session, sessionId } = await findAgent(machine, name);
  const reportError = (error: unknown): void => warn(messageOf(error));
  const holders = openHolders({
    dataFolder,
    bundleFolder: __dirname,
    platform: process.platform,
    processes,
    reportError,
  });
  const terminalId = unseenIn ?? saved?.terminal.id;
  const [holder] = holdersOfTerminals((await holders.read()).living, [terminalId ?? '']);
  if (!holder)
    throw new Error(
      isOpen || session
        ? `"${title}" is not kept alive, so only its own terminal can show it.`
        : `"${title}" is not running. "ai-workspace open" starts its workspace.`,
    );
  if (process.env[HOLDER_VARIABLE] === holder.id)
    throw new Error('An agent cannot be attached inside itself.');
  if (!process.stdin.isTTY) throw new Error('It can be attached only in a terminal.');

  warn('Ctrl+\\ leaves it running.');
  const { executable, args, env } = await holders.attachCommand(holder.id, { detachKey: true });
  // With --json the screen goes to standard error, so that a script can read the result.
  const client = spawn(executable, args, { env: { ...process.env, ...env }, stdio: [0, json ? 2 : 1, 2] });
  await once(client, 'exit');
  const runsOn = (await holders.read()).living.some(({ id }) => id === holder.id);
  process.exitCode = client.exitCode ?? 1;
  const fate = { terminalId: holder.terminalId, name: saved?.terminal.name ?? title, sessionId };
  if (json) await print(formatJson([{ ...fate, state: runsOn ? 'running' : 'closed' } satisfies Fate]));
}

function terminalIdsIn({ workspaces }: Machine, workspace = ''): string[] {
  return findByReference(workspaces, workspace).flatMap(terminalIdsOf);
}

async function printFates(fates: readonly Fate[], { json }: Format): Promise<void> {
  if (fates.some(({ state }) => state === 'failed')) process.exitCode = 1;
  await print(
    json
      ? formatJson(fates)
      : formatTable(fates.map(({ name, state, reason = '' }) => [name, state, reason])),
  );
}
