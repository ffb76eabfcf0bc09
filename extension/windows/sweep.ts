import type { OtherWindows } from './otherWindows';
import type { OtherWindow, Presence, PresenceFiles } from './presence';
import { removeSocket, socketPathOf } from './requests';
import type { ThisWindow } from './thisWindow';

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
/** An editor that has not run for this long has probably been uninstalled. */
const AWAITED_MS = 12 * KEEP_MS;
/** Time for a reloading window to come back and read its predecessor's record. */
const HANDOVER_MS = 10 * 60 * 1000;

interface Parts {
  readonly otherWindows: OtherWindows;
  readonly window: ThisWindow;
  readonly presenceFiles: PresenceFiles;
  readonly scope: string;
  /** Whether a dead window's record may still have to be examined for what was lost. */
  readonly isAwaited: (presence: Presence) => boolean;
  readonly dataFolder: string;
  readonly platform: NodeJS.Platform;
}

export async function removeSpentRecords(parts: Parts): Promise<void> {
  const { otherWindows, window, presenceFiles, scope, isAwaited, dataFolder, platform } = parts;
  const terminalIds = window.terminals.filter(({ shell }) => shell).map(({ id }) => id);
  for (const id of spentRecords(otherWindows.all, { scope, terminalIds, isAwaited }, Date.now())) {
    await removeSocket(socketPathOf(id, dataFolder, platform));
    await presenceFiles.remove(id);
  }
}

/** The dead windows' records that have nothing more to tell. */
export function spentRecords(
  windows: readonly OtherWindow[],
  here: Pick<Parts, 'scope' | 'isAwaited'> & { readonly terminalIds: readonly string[] },
  now: number,
): string[] {
  return windows
    .filter(({ presence, alive }, index) => {
      const { scope, updatedAt, terminals } = presence;
      if (alive) return false;
      if (here.isAwaited(presence)) return now - updatedAt > AWAITED_MS;
      if (now - updatedAt > KEEP_MS) return true;
      if (presence.elsewhere !== undefined) return false;
      if (scope !== here.scope && now - updatedAt < HANDOVER_MS) return false;
      const newer = windows.slice(0, index).flatMap((each) => each.presence.terminals.map(({ id }) => id));
      return terminals.every(({ id }) => here.terminalIds.includes(id) || newer.includes(id));
    })
    .map(({ presence }) => presence.id);
}
