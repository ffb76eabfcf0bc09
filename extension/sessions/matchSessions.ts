import type { AgentId } from '../../shared/model';
import type { ObservedSession } from './liveSessions';

export interface TerminalEvidence {
  readonly id: string;
  readonly agent: AgentId;
  readonly shellPid: number;
  /** The start of a session id, as the agent has put it in the terminal's title. */
  readonly titlePrefix?: string;
  /** The session that a still running command was launched on. */
  readonly launchedSessionId?: string;
}

/** The session that each terminal shows. A shared folder proves nothing, so it plays no part. */
export function matchSessions(
  terminals: readonly TerminalEvidence[],
  sessions: readonly ObservedSession[],
): Map<string, ObservedSession> {
  return new Map(
    terminals.flatMap((terminal) => {
      const session = sessionOf(terminal, sessions);
      return session ? [[terminal.id, session] as const] : [];
    }),
  );
}

function sessionOf(
  terminal: TerminalEvidence,
  sessions: readonly ObservedSession[],
): ObservedSession | undefined {
  const { agent, shellPid, titlePrefix, launchedSessionId } = terminal;
  const descending = outermostUnder(shellPid, sessions).toSorted((a, b) => b.loadedAt - a.loadedAt);
  // A daemon is the child of whichever terminal started it, so its ancestry is never used.
  const untraceable = sessions.filter(({ owner }) => owner.kind === 'daemon' || owner.kind === 'unknown');
  const titled = (session: ObservedSession): boolean =>
    titlePrefix !== undefined && session.id.startsWith(titlePrefix);
  return [
    ...[...descending, ...untraceable].filter(titled),
    ...descending,
    ...untraceable.filter(({ id }) => id === launchedSessionId && titlePrefix === undefined),
  ].find((session) => session.agent === agent);
}

/** Leaves out sessions that another agent started as a tool: they are not what the terminal shows. */
function outermostUnder(shellPid: number, sessions: readonly ObservedSession[]): ObservedSession[] {
  const under = sessions.filter(({ ancestors }) => ancestors.includes(shellPid));
  const pids = new Set(under.flatMap(({ owner }) => (owner.kind === 'interactive' ? [owner.pid] : [])));
  return under.filter(({ ancestors }) => !ancestors.some((pid) => pids.has(pid)));
}
