import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { LiveSession } from '../../extension/agents';
import type { RunningSession, Session } from '../../extension/sessions/session';
import { createProcesses, type ProcessId } from '../../extension/system/processes';
import type { Presence, PresentTerminal } from '../../extension/windows/presence';
import type { Run } from '../../extension/windows/terminalState';
import type { OpenTerminal } from '../../extension/windows/openTerminal';
import {
  type AgentTerminal,
  FORMAT_VERSION,
  type PlainTerminal,
  type SavedTerminal,
  type Workspace,
} from '../../shared/model';
import { PROJECT_ROOT } from './project';

export const FOLDER = '/home/dev/shop';
export const FIXTURES = join(PROJECT_ROOT, 'test', 'fixtures');

export const fixture = (path: string): string => readFileSync(join(FIXTURES, path), 'utf8');

/** A UUID made of one hex digit. */
export const uuid = (digit: string): string => [8, 4, 4, 4, 12].map((size) => digit.repeat(size)).join('-');

export function plainTerminal(id: string, fields: Partial<PlainTerminal> = {}): PlainTerminal {
  return { kind: 'plain', id, name: id, cwd: FOLDER, ...fields };
}

export function agentTerminal(id: string, fields: Partial<AgentTerminal> = {}): AgentTerminal {
  return {
    kind: 'agent',
    agent: 'claude',
    id,
    name: id,
    cwd: FOLDER,
    flags: [],
    fullAccess: false,
    ...fields,
  };
}

export function workspace(
  id: string,
  terminals: SavedTerminal[] = [],
  fields: Partial<Workspace> = {},
): Workspace {
  return { version: FORMAT_VERSION, id, name: id, lastActiveAt: 0, terminals, ...fields };
}

export function liveSession(id: string, fields: Partial<LiveSession> = {}): LiveSession {
  return {
    agent: 'claude',
    id,
    homeFolder: '/home/dev/.claude',
    owner: { kind: 'interactive', pid: 100 },
    loadedAt: 0,
    activeAt: 0,
    activity: { state: 'idle' },
    ...fields,
  };
}

export function foundSession(id: string, fields: Partial<Session> = {}): Session {
  return {
    id,
    home: { agent: 'claude', folder: '/home/dev/.claude' },
    host: 'terminal',
    ancestors: [],
    cwd: FOLDER,
    activity: { state: 'idle' },
    activeAt: 0,
    updatedAt: 0,
    inferred: false,
    ...fields,
  };
}

export const SHELL = { pid: 10, start: 0 };

/** A session whose process runs under `SHELL`, unless it is given other ancestors. */
export function runningSession(id: string, fields: Partial<RunningSession> = {}): RunningSession {
  const host = fields.owner?.kind === 'daemon' ? 'daemon' : 'terminal';
  return {
    ...liveSession(id),
    ...foundSession(id, { host, ancestors: host === 'daemon' ? [] : [SHELL.pid] }),
    ...fields,
  };
}

export function openTerminal(id: string, run: Run, fields: Partial<OpenTerminal> = {}): OpenTerminal {
  return { id, runId: 1, name: id, run, ...fields };
}

export function presentTerminal(id: string, fields: Partial<PresentTerminal> = {}): PresentTerminal {
  return { id, name: id, running: false, ...fields };
}

export function presence(id: string, fields: Partial<Presence> = {}): Presence {
  const host = { pid: 100, start: 0 };
  return { version: 1, id, host, scope: 'shop', updatedAt: 0, terminals: [], otherShells: [], ...fields };
}

/** An empty folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'aiw-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface RunningProcess {
  readonly id: ProcessId;
  kill(): Promise<void>;
}

/** Runs a shell script, after which the shell stays alive until it is killed or the test ends. */
export async function runningProcess(script = ':', args: readonly string[] = []): Promise<RunningProcess> {
  const child = spawn('sh', ['-ec', `${script}\necho ready\nread -r line`, 'sh', ...args], {
    detached: true,
  });
  const exited = once(child, 'exit');
  const kill = async (): Promise<void> => {
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  await Promise.race([once(child.stdout, 'data'), exited]);
  const found = child.pid && (await createProcesses(process.platform).find(child.pid));
  if (!found) throw new Error(`This script failed: ${script}\n${child.stderr.read()}`);
  return { id: { pid: found.pid, start: found.start }, kill };
}

export { registerClaude } from './registry';
