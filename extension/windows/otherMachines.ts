import { isStillTouched, TOUCH_MS } from '../system/thisMachine';
import type { OtherWindow, Presence } from './presence';

interface Touched {
  readonly presence: Presence;
  readonly touchedAt: number;
}

/** A window of a machine that shares the data folder. It lives for as long as it touches its file. `all` is newest first. */
export function ofAnotherMachine(record: Touched, all: readonly Touched[]): OtherWindow {
  const { machine = '?', closedAt, editorId, scope } = record.presence;
  const ofItsMachine = all.filter(({ presence }) => presence.machine === record.presence.machine);
  // The same folders do not make it the predecessor of a window here.
  const presence = {
    ...withoutPids(record.presence),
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
