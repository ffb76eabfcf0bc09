import { idOnHost } from '../../shared/hosts';
import type { Host } from '../hosts/host';
import type { HostAlert } from './planAlerts';

const CLAIM_MS = 3000;

/** What a host says is due. One that cannot be reached has no news. */
export function alertsOf({ name, agents, connection }: Host): HostAlert[] {
  return (agents?.alerts ?? []).map(({ kind, key, subject }) => ({
    kind,
    key: idOnHost(key, name),
    subject: { ...subject, id: idOnHost(subject.id, name), host: name },
    isFocusThere: agents?.isFocused === true,
    // Twice is better than never.
    claimThere: async (outlet) =>
      (await connection?.ask('claim', { key, outlet }, { withinMs: CLAIM_MS }).catch(() => true)) ?? true,
  }));
}

/** A host keeps its own read marks. Nothing here waits for its answer. */
export function markReadOn({ name, agents, connection }: Host, isLookedAt: (id: string) => boolean): void {
  for (const { id, unread } of agents?.marks ?? [])
    if (unread && isLookedAt(idOnHost(id, name)))
      connection?.ask('markRead', { agent: id }).catch(() => undefined);
}

/** The ids of its sessions whose context is not nearly full. */
export function withRoomInContext({ agents, listing: { sessions, marks } }: Host): string[] {
  return agents ? sessions.flatMap(({ id }) => (marks[id]?.contextFull ? [] : id)) : [];
}
