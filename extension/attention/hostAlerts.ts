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
