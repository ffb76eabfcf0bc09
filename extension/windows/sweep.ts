import type { OtherWindow } from './readWindows';

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
/** Time for a reloading window to come back and read its predecessor's record. */
const HANDOVER_MS = 10 * 60 * 1000;

/** The dead windows' records that have nothing more to tell. */
export function spentRecords(
  windows: readonly OtherWindow[],
  here: { readonly scope: string; readonly terminalIds: readonly string[] },
  now: number,
): string[] {
  return windows
    .filter(({ presence: { scope, updatedAt, terminals }, alive }, index) => {
      if (alive) return false;
      if (now - updatedAt > KEEP_MS) return true;
      if (scope !== here.scope && now - updatedAt < HANDOVER_MS) return false;
      const newer = windows.slice(0, index).flatMap(({ presence }) => presence.terminals.map(({ id }) => id));
      return terminals.every(({ id }) => here.terminalIds.includes(id) || newer.includes(id));
    })
    .map(({ presence }) => presence.id);
}
