import type { LiveSession } from '../agents';
import type { ProcessId } from '../system/processes';
import type { PresentTerminal } from '../windows/presence';
import { isRunning, type Run, type TerminalState } from '../windows/terminalState';
import type { RunningSession } from './session';

export interface TerminalEvidence {
  readonly id: string;
  /** Of its shell, or of the holder that runs its agent. */
  readonly shellPid: number;
  /** The start of a session id, as the agent has put it in the terminal's title. */
  readonly titlePrefix?: string;
  /** The session that a still running command was launched on, or has been identified with. */
  readonly presumedSessionId?: string;
}

/** `root` is what its agent runs under. Undefined for a terminal that has none yet. */
export function evidenceOf(
  { id, sessionId }: Pick<PresentTerminal, 'id' | 'sessionId'>,
  root: ProcessId | undefined,
  state: TerminalState,
  isClient: boolean,
): TerminalEvidence | undefined {
  return (
    root && {
      id,
      shellPid: root.pid,
      titlePrefix: state.signals?.sessionIdPrefix,
      presumedSessionId: isRunning(state) || isClient ? sessionId : undefined,
    }
  );
}

/** The shell can report an agent's end before the agent's files do. */
export function hasEnded({ loadedAt, activeAt }: LiveSession, run: Run): boolean {
  return run.phase === 'exited' && run.code !== undefined && Math.max(loadedAt, activeAt) <= run.since;
}

/** The session that each terminal shows. A shared folder proves nothing, so it plays no part. */
export function matchSessions(
  terminals: readonly TerminalEvidence[],
  sessions: readonly RunningSession[],
): Map<string, RunningSession> {
  const untraced = untracedSessions(
    terminals.map(({ shellPid }) => shellPid),
    sessions,
  );
  return new Map(
    terminals.flatMap((terminal) => {
      const session = sessionOf(terminal, outermostUnder(terminal.shellPid, sessions), untraced);
      return session ? [[terminal.id, session] as const] : [];
    }),
  );
}

/**
 * Those that a terminal may show although they do not descend from its shell. A daemon is the child
 * of whichever terminal started it, so its sessions are given no ancestors and are always among them.
 */
export function untracedSessions(
  shellPids: readonly number[],
  sessions: readonly RunningSession[],
): RunningSession[] {
  return sessions.filter(
    ({ owner, ancestors }) => owner.kind !== 'headless' && !ancestors.some((pid) => shellPids.includes(pid)),
  );
}

function sessionOf(
  { titlePrefix, presumedSessionId }: TerminalEvidence,
  descending: readonly RunningSession[],
  untraced: readonly RunningSession[],
): RunningSession | undefined {
  if (titlePrefix === undefined) return descending[0] ?? untraced.find(({ id }) => id === presumedSessionId);
  return [...descending, ...untraced].find(({ id }) => id.startsWith(titlePrefix)) ?? descending[0];
}

/** Newest first, without sessions that another agent started as a tool: the terminal does not show those. */
function outermostUnder(shellPid: number, sessions: readonly RunningSession[]): RunningSession[] {
  const under = sessions.filter(
    ({ owner, ancestors }) => owner.kind === 'interactive' && ancestors.includes(shellPid),
  );
  const pids = new Set(under.flatMap(({ owner }) => (owner.kind === 'interactive' ? [owner.pid] : [])));
  return under
    .filter(({ ancestors }) => !ancestors.some((pid) => pids.has(pid)))
    .sort((a, b) => b.loadedAt - a.loadedAt);
}
