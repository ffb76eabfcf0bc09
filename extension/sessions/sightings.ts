import type { Home, LiveSession, RecordedSession } from '../agents';
import type { History } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import { messageOf } from '../system/errors';
import type { FoundSession, Host } from './session';

/** A live session before its transcript has been read. */
export interface Sighting extends FoundSession {
  readonly hasTranscript: boolean;
}

export interface FoundSessions {
  readonly all: readonly FoundSession[];
  readonly problems: readonly string[];
}

type Running = LiveSession & { readonly ancestors?: readonly number[] };

/** Of the sessions that a process or a lock proves. */
export function sightRunning(sessions: readonly Running[]): Sighting[] {
  return sessions.map((session) => {
    const { id, agent, homeFolder, cwd, activity, activeAt, conversation, ancestors = [] } = session;
    const host = hostOf(session, sessions);
    return {
      id,
      home: { agent, folder: homeFolder },
      host,
      ancestors: host === 'terminal' || host === 'panel' ? ancestors : [],
      // Until its first message, a name is in no transcript.
      ...(session.name && {
        name: session.name.text,
        title: session.name.text,
        nameWasTaken: session.name.wasTaken,
      }),
      cwd,
      activity,
      updatedAt: activeAt,
      inferred: false,
      hasTranscript: conversation !== undefined,
    };
  });
}

/** Of the sessions that only their records show to be live. */
export function sightRecorded(home: Home, sessions: readonly RecordedSession[]): Sighting[] {
  return sessions.map(({ id, activity, activeAt, inferred }) => ({
    id,
    home,
    host: inferred ? 'unknown' : 'app',
    ancestors: [],
    activity,
    updatedAt: activeAt,
    inferred,
    hasTranscript: true,
  }));
}

/** Newest first, one for each id. A session whose transcript cannot be read is still live. */
export async function describeSightings(
  history: History,
  sightings: readonly Sighting[],
): Promise<FoundSessions> {
  const problems: string[] = [];
  const describing = bestOfEach(sightings).map(async ({ hasTranscript, ...seen }): Promise<FoundSession> => {
    const finding = hasTranscript ? history.find(seen.id, seen.home) : undefined;
    const stored = await finding?.catch((error: unknown) => void problems.push(messageOf(error)));
    if (!stored) return seen;
    const { transcript, ...summary } = stored;
    return {
      ...seen,
      ...summary,
      // It may have been resumed in another folder than it began in.
      cwd: seen.cwd ?? summary.cwd,
      updatedAt: Math.max(seen.updatedAt, updatedAtOf(stored)),
      file: transcript.file,
    };
  });
  const all = await Promise.all(describing);
  return { all: all.sort((a, b) => b.updatedAt - a.updatedAt), problems: problems.sort() };
}

/** Where two processes hold one conversation, the one that can be shown counts, and then the busier one. */
function bestOfEach(sightings: readonly Sighting[]): Sighting[] {
  const rank = ({ host, inferred }: Sighting): number =>
    inferred ? 0 : host === 'terminal' || host === 'panel' ? 2 : 1;
  const worstFirst = sightings.toSorted((a, b) => rank(a) - rank(b) || a.updatedAt - b.updatedAt);
  return [...new Map(worstFirst.map((sighting) => [sighting.id, sighting])).values()];
}

function hostOf({ owner, loadedAt }: Running, all: readonly Running[]): Host {
  if (owner.kind === 'headless') return owner.role;
  if (owner.kind !== 'interactive') return owner.kind;
  // After `/new`, Codex holds the thread that it left for another minute. Its terminal no longer shows it.
  const wasLeft = all.some(
    (other) =>
      other.owner.kind === 'interactive' && other.owner.pid === owner.pid && other.loadedAt > loadedAt,
  );
  return wasLeft ? 'background' : 'terminal';
}
