import type { Home, LiveSession, Summary } from '../agents';

/** What runs a live session. `app` is another program's own interface. */
export type Host = 'terminal' | 'panel' | 'script' | 'background' | 'daemon' | 'subagent' | 'app' | 'unknown';

/** A live session anywhere on the machine, with what its transcript says. */
export interface Session extends Summary, Partial<Omit<LiveSession, 'agent' | 'homeFolder'>> {
  readonly id: string;
  readonly home: Home;
  readonly host: Host;
  /** Of its own process, nearest first: they tell its terminal or, for a panel, its window. */
  readonly ancestors: readonly number[];
  /** When its status began. */
  readonly activeAt: number;
  readonly updatedAt: number;
  /** Nothing proves that it runs, but its file changed a moment ago. */
  readonly inferred: boolean;
  /** Undefined until its first message. */
  readonly file?: string;
}

/** A session that a process or a lock proves. Only such a one can be in a terminal. */
export type RunningSession = Session & LiveSession;

export function isProved(session: Session | undefined): session is RunningSession {
  return session?.owner !== undefined;
}

/** Newest first. Where two processes hold one conversation, the one that can be shown counts, and then the busier. */
export function oneOfEach(sessions: readonly Session[]): Session[] {
  const rank = ({ host, inferred }: Session): number =>
    inferred ? 0 : host === 'terminal' || host === 'panel' ? 2 : 1;
  const worstFirst = sessions.toSorted((a, b) => rank(a) - rank(b) || a.activeAt - b.activeAt);
  const best = new Map(worstFirst.map((session) => [session.id, session]));
  return [...best.values()].sort((a, b) => b.updatedAt - a.updatedAt);
}
