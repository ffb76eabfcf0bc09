import type { AgentId } from '../../shared/model';

/** A terminal that runs an agent whose session cannot be traced to it. Folders are real paths. */
export interface ClientFacts {
  readonly terminalId: string;
  readonly agent: AgentId;
  readonly cwd: string | undefined;
  /** It shows no session that was loaded before this time. */
  readonly notBefore: number;
  /** Named on its command line. */
  readonly requestedId?: string;
  /** The live session that it has been identified with. */
  readonly shownId?: string;
  readonly savedId?: string;
  /** From this time on its signals are read, so every turn that it starts is noticed. */
  readonly heardSince?: number;
  readonly workingSince?: number;
  /** Its signal may have come late, for a turn that began as early as this. */
  readonly workingNotBefore?: number;
}

/** A live session that no terminal is proved to show. */
export interface SessionFacts {
  readonly id: string;
  readonly agent: AgentId;
  /** Unknown until its first message. */
  readonly cwd: string | undefined;
  readonly loadedAt: number;
  readonly turnStartedAt?: number;
}

export type TimingMatch =
  | { readonly kind: 'identified'; readonly sessionId: string }
  | { readonly kind: 'doubtful'; readonly sessionIds: readonly string[] };

/** A terminal's signal and the agent's record of one turn lie closer together than this. */
const SAME_TURN_MS = 2000;
/** By now every rival for a turn has shown itself. */
export const RIVALS_MS = SAME_TURN_MS + 500;

/** The second best evidence after ancestry. Terminals that need no change have no verdict. */
export function matchByTiming(
  clients: readonly ClientFacts[],
  sessions: readonly SessionFacts[],
  now: number,
): Map<string, TimingMatch> {
  const identified = new Map<string, string>();
  const shownBy = (client: ClientFacts): string | undefined =>
    identified.get(client.terminalId) ?? client.shownId;
  const isFree = ({ id }: SessionFacts): boolean => !clients.some((client) => shownBy(client) === id);

  for (const client of clients) {
    const session = sessionOfTurn(client, clients, sessions, now);
    if (session) identified.set(client.terminalId, session.id);
  }
  for (const client of clients) {
    const requested = sessions.find(({ id }) => id === client.requestedId);
    if (requested && isFree(requested) && !shownBy(client)) identified.set(client.terminalId, requested.id);
  }

  const candidates = new Map(
    clients.map((client) => {
      const shown = sessions.find(({ id }) => id === shownBy(client));
      // It can only have switched to a session that was loaded since it was last seen with its own.
      const lastSeen = identified.has(client.terminalId) ? (client.workingSince ?? 0) : 0;
      const since = Math.max(client.notBefore, shown?.loadedAt ?? 0, lastSeen);
      return [
        client,
        sessions.filter((each) => isFree(each) && each.loadedAt >= since && couldShow(client, each)),
      ];
    }),
  );
  const verdicts = new Map<string, TimingMatch>();
  for (const [client, own] of candidates) {
    const sessionId = identified.get(client.terminalId);
    const rivalled = [...candidates].some(
      ([other, theirs]) => other !== client && theirs.some((each) => own.includes(each)),
    );
    const verdict: TimingMatch | undefined =
      sessionId !== undefined && sessionId !== client.shownId
        ? { kind: 'identified', sessionId }
        : judgeByFolder(client, own, rivalled, now);
    if (verdict) verdicts.set(client.terminalId, verdict);
  }
  return verdicts;
}

/** The one session that began a turn just as this terminal, and no other, began to work. */
function sessionOfTurn(
  client: ClientFacts,
  clients: readonly ClientFacts[],
  sessions: readonly SessionFacts[],
  now: number,
): SessionFacts | undefined {
  const coincide = (each: ClientFacts, session: SessionFacts): boolean =>
    couldHaveBegun(each, session) &&
    (each.cwd === session.cwd ||
      !sessions.some((other) => other.cwd === each.cwd && couldHaveBegun(each, other)));
  const [session, rival] = sessions.filter((each) => coincide(client, each));
  if (!session || rival || !hasSettled(client.workingSince, now)) return undefined;
  return clients.some((other) => other !== client && coincide(other, session)) ? undefined : session;
}

function couldHaveBegun(client: ClientFacts, { agent, turnStartedAt = NaN }: SessionFacts): boolean {
  const { workingSince = NaN, workingNotBefore = workingSince } = client;
  return (
    agent === client.agent &&
    turnStartedAt >= workingNotBefore - SAME_TURN_MS &&
    turnStartedAt <= workingSince + SAME_TURN_MS
  );
}

function couldShow(
  { agent, cwd, heardSince, workingSince = 0 }: ClientFacts,
  session: SessionFacts,
): boolean {
  if (session.agent !== agent || (session.cwd !== undefined && session.cwd !== cwd)) return false;
  // A turn that began while this terminal was heard to do no such thing is another's.
  return (
    heardSince === undefined ||
    (session.turnStartedAt ?? 0) <= Math.max(heardSince, workingSince + SAME_TURN_MS)
  );
}

function judgeByFolder(
  client: ClientFacts,
  candidates: readonly SessionFacts[],
  rivalled: boolean,
  now: number,
): TimingMatch | undefined {
  const placed = candidates.filter(({ cwd }) => cwd !== undefined);
  const [only] = placed;
  const moments = [
    client.workingSince,
    ...placed.flatMap(({ loadedAt, turnStartedAt }) => [loadedAt, turnStartedAt]),
  ];
  if (!only || !moments.every((moment) => hasSettled(moment, now))) return undefined;
  const repoints = client.savedId !== undefined && client.savedId !== only.id;
  return candidates.length === 1 && !rivalled && !repoints
    ? { kind: 'identified', sessionId: only.id }
    : { kind: 'doubtful', sessionIds: placed.map(({ id }) => id) };
}

function hasSettled(moment: number | undefined, now: number): boolean {
  return now - (moment ?? 0) >= RIVALS_MS;
}
