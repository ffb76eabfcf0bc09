import type { Marks, Need } from '../../shared/attention';
import { idOnHost, type OnHost } from '../../shared/hosts';
import type { SessionRow } from '../../shared/sessions';
import type { AgentsOnHost, LiveOnHost } from './protocol/agents';

/** A host's agents as the lists here show them, under ids that name it. */
export interface Listing {
  readonly sessions: readonly SessionRow[];
  readonly needs: readonly Need[];
  readonly marks: Readonly<Record<string, Marks>>;
}

export const EMPTY_LISTING: Listing = { sessions: [], needs: [], marks: {} };

export type Source = OnHost & { readonly host: string };

/** Nothing but reading is offered of a host that cannot be reached. */
export function menuOnHost(
  id: string,
  { conditions }: Pick<LiveOnHost['menu'], 'conditions'>,
  { host, staleSince }: Source,
): SessionRow['menu'] {
  return {
    target: { session: idOnHost(id, host) },
    conditions: { onHost: true, live: true, ...(staleSince === undefined && conditions) },
  };
}

/** `skewMs` is how far its clock is ahead of ours. */
export function listingOf(agents: AgentsOnHost, source: Source, skewMs: number): Listing {
  const { host, staleSince } = source;
  const isStale = staleSince !== undefined;
  const rowOf = ({ subagents = [], ...row }: LiveOnHost & { subagents?: LiveOnHost[] }): SessionRow => ({
    ...row,
    ...source,
    id: idOnHost(row.id, host),
    since: row.since - skewMs,
    updatedAt: row.updatedAt - skewMs,
    resumable: false,
    closing: 'dismiss',
    menu: menuOnHost(row.id, row.menu, source),
    subagents: subagents.map(rowOf),
  });
  return {
    sessions: agents.sessions.map(rowOf),
    needs: agents.needs.map(({ id, menu, since, prompts, limit, canJoin, ...need }) => ({
      ...need,
      ...source,
      id: idOnHost(id, host),
      menu: menuOnHost(id, menu, source),
      since: since - skewMs,
      prompts: (isStale ? [] : prompts).map(({ request, ...prompt }) => ({
        ...prompt,
        request: request && idOnHost(request, host),
      })),
      canJoin: canJoin && !isStale,
      limit: limit && { ...limit, key: idOnHost(limit.key, host) },
    })),
    marks: Object.fromEntries(
      agents.marks.map(({ id, ...marks }) => [
        idOnHost(id, host),
        isStale ? { unread: marks.unread } : marks,
      ]),
    ),
  };
}
