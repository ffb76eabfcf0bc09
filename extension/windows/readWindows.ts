import { hostname } from 'node:os';
import { bootId, bootTime } from '../system/boot';
import { isAlive, type Processes, type ProcessId } from '../system/processes';
import { type Presence, type PresenceFiles, type PresentTerminal, TOUCH_MS } from './presence';
import { isSameProcess } from './shells';

export interface OtherWindow {
  readonly presence: Presence;
  readonly alive: boolean;
  /** Its presence without the terminals and shells that have died, or passed to a later window. */
  readonly held: Presence;
}

interface Parts {
  readonly presenceFiles: PresenceFiles;
  readonly processes: Processes;
}

/** How long a typed command may wait for its shell, which looks idle meanwhile. */
const PICK_UP_MS = 10_000;

/** Every window but our own, living or dead, newest first. Live processes prove what each still has. */
export async function readWindows(
  { presenceFiles, processes }: Parts,
  own?: { readonly id: string; readonly shells: readonly ProcessId[] },
): Promise<OtherWindow[]> {
  const listed = [...(own?.shells ?? [])];
  const windows: OtherWindow[] = [];
  const ownBoot = bootId();
  for (const presence of await presenceFiles.readAll()) {
    if (presence.id === own?.id) continue;
    if (presence.bootId !== undefined && presence.bootId !== ownBoot) {
      windows.push(await ofAnotherBoot(presence, presenceFiles));
      continue;
    }
    const alive = presence.closedAt === undefined && (await isAlive(processes, presence.host));
    const [terminals, otherShells]: [PresentTerminal[], ProcessId[]] = [[], []];
    // After a reload two presence files list one shell. Only the newest counts.
    const isNewest = (shell: ProcessId): boolean =>
      !listed.some((each) => isSameProcess(each, shell)) && listed.push(shell) > 0;
    for (const terminal of presence.terminals) {
      if (
        (!terminal.shell || isNewest(terminal.shell)) &&
        (await isHeld(terminal, presence, alive, processes))
      )
        terminals.push(terminal);
    }
    for (const shell of presence.otherShells)
      if (alive || (await isAlive(processes, shell))) otherShells.push(shell);
    windows.push({ presence, alive, held: { ...presence, terminals, otherShells } });
  }
  return windows;
}

/** From before a reboot, or on another machine with the same home. Only the second goes on touching its file. */
async function ofAnotherBoot(presence: Presence, presenceFiles: PresenceFiles): Promise<OtherWindow> {
  const since = Math.max(await bootTime(), Date.now() - 3 * TOUCH_MS);
  const isElsewhere = presence.machine !== hostname() && presence.closedAt === undefined;
  const alive = isElsewhere && (await presenceFiles.touchedAt(presence.id)) > since;
  // Its pids are those of other processes here.
  const terminals = alive
    ? presence.terminals.map((terminal) => ({
        ...terminal,
        shell: undefined,
        holder: undefined,
        unseen: undefined,
      }))
    : [];
  return { presence, alive, held: { ...presence, terminals, otherShells: [] } };
}

async function isHeld(
  { shell, holder, running, typedAt = 0 }: PresentTerminal,
  { background = false }: Presence,
  windowAlive: boolean,
  processes: Processes,
): Promise<boolean> {
  const isPickingUp = Math.abs(Date.now() - typedAt) < PICK_UP_MS;
  // A holder that a killed peer has just started may be yet to show itself.
  if (!shell) return windowAlive || (background && !holder && isPickingUp);
  if (!(await isAlive(processes, shell))) return false;
  if (isPickingUp) return true;
  // An agent lives on while its window reloads.
  return windowAlive || (running && (await processes.descendants(shell.pid)).length > 0);
}
