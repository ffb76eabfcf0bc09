import { isAlive, type Processes, type ProcessId } from '../system/processes';
import { whenceOfServer } from '../system/whenceOfServer';
import { ofAnotherMachine } from './otherMachines';
import type { OtherWindow, Presence, PresenceFiles, PresentTerminal } from './presence';
import { isSameProcess } from './shells';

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
  const records = await Promise.all(
    (await presenceFiles.readAll())
      .filter(({ id }) => id !== own?.id)
      .map(async (presence) => ({ presence, touchedAt: await presenceFiles.touchedAt(presence.id) })),
  );
  for (const record of records) {
    const { presence, touchedAt } = record;
    const from = await whenceOfServer(presence, touchedAt, presence.socket);
    if (from !== 'here') {
      windows.push(
        from === 'elsewhere'
          ? ofAnotherMachine(record, records)
          : { presence, alive: false, held: { ...presence, terminals: [], otherShells: [] } },
      );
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
