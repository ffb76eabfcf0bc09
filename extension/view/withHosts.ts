import type { AttentionState, Need } from '../../shared/attention';
import { ownIdOf } from '../../shared/hosts';
import type { SessionRow } from '../../shared/sessions';
import { byActivity } from './buildSessions';

type Lists = AttentionState & { readonly sessions: readonly SessionRow[] };

const isStale = ({ staleSince }: Need | SessionRow): number => Number(staleSince !== undefined);

/** This machine's lists and its hosts', as one. What is stale comes last. */
export function withHosts(here: Lists, onHosts: Lists): Lists {
  if (onHosts.sessions.length + onHosts.needs.length === 0) return here;
  // Machines that share a home each see the others' transcripts grow, and infer a session from that.
  const all = [...here.sessions, ...onHosts.sessions];
  const seen = new Set(all.flatMap((row) => (row.inferred || isStale(row) ? [] : ownIdOf(row.id))));
  const isEcho = ({ id, inferred }: SessionRow): boolean =>
    inferred && seen.size === seen.add(ownIdOf(id)).size;
  const echoes = new Set(all.filter(isEcho).map(({ id }) => id));
  const isOwn = ({ id }: Need | SessionRow): boolean => !echoes.has(id);
  const isLimit = ({ limit }: Need): number => Number(limit !== undefined);
  return {
    sessions: all.filter(isOwn).sort((a, b) => isStale(a) - isStale(b) || byActivity(a, b)),
    needs: [...here.needs, ...onHosts.needs]
      .filter(isOwn)
      .sort((a, b) => isStale(a) - isStale(b) || isLimit(a) - isLimit(b) || a.since - b.since),
    marks: { ...here.marks, ...onHosts.marks },
  };
}
