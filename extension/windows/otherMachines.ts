import { isStillTouched, thisMachine, TOUCH_MS, upSince } from '../system/thisMachine';
import type { OtherWindow, Presence } from './presence';

interface Touched {
  readonly presence: Presence;
  readonly touchedAt: number;
}

/** A window of a machine that shares the data folder. It lives for as long as it touches its file. `all` is newest first. */
export function ofAnotherMachine(record: Touched, all: readonly Touched[]): OtherWindow {
  const { machine = '?', bootId, closedAt, editorId, scope } = record.presence;
  const ofItsMachine = all.filter(({ presence }) => presence.machine === record.presence.machine);
  const plain = withoutPids(record.presence);

  // A container or a cloud machine can come back under a new name, and nobody else would offer what it had open.
  const isOver = ({ touchedAt }: Touched): boolean => !isStillTouched(touchedAt) && touchedAt < upSince();
  if (bootId !== undefined && thisMachine().bootId !== undefined && ofItsMachine.every(isOver)) {
    // If it is another machine after all, what ran outside its editor may run still.
    const presence = { ...plain, unsavedSessions: plain.unsavedSessions && [] };
    return { presence, alive: false, held: { ...presence, terminals: [] } };
  }

  // The same folders do not make it the predecessor of a window here.
  const presence = {
    ...plain,
    elsewhere: machine,
    scope: editorId === undefined ? scope : `${machine} ${scope}`,
  };
  const alive = closedAt === undefined && isStillTouched(record.touchedAt);
  // Its agents live on while it reloads, until its successor speaks for them.
  const isReloading =
    closedAt !== undefined &&
    Date.now() - record.touchedAt < TOUCH_MS &&
    (editorId === undefined || ofItsMachine.find((each) => each.presence.scope === scope) === record);
  const terminals = presence.terminals.filter(({ running }) => alive || (isReloading && running));
  return { presence, alive, held: { ...presence, terminals } };
}

/** They are those of other processes here. */
function withoutPids(presence: Presence): Presence {
  const terminals = presence.terminals.map(({ shell, holder, unseen, ...terminal }) => terminal);
  return { ...presence, terminals, otherShells: [] };
}
