import {
  type ActiveWorkspace,
  type OpenSession,
  type RecordedTerminal,
  type OpenSet,
  together,
  without,
} from './record';

/** A shutdown ends things one after another, so what has just gone still counts as open. */
export const GRACE_MS = 15_000;

export interface OpenNow extends OpenSet {
  readonly windowIds: readonly string[];
  readonly active: readonly ActiveWorkspace[];
  /** Of every live session, also those that saved terminals have. */
  readonly livePids: readonly number[];
  readonly liveIds: readonly string[];
}

/** What is open now, and what may have been ended by a shutdown that is still going on. */
export function nextOpen(before: OpenSet, present: OpenNow, now: number): OpenSet {
  const lingers = ({ goneAt = now }: { goneAt?: number }): boolean => now - goneAt < GRACE_MS;
  const mark = <Thing extends { goneAt?: number }>(thing: Thing): Thing => ({
    ...thing,
    goneAt: thing.goneAt ?? now,
  });
  const noteClosing = (terminal: RecordedTerminal): RecordedTerminal =>
    present.windowIds.includes(terminal.windowId) ? { ...terminal, closed: true } : terminal;
  // A living process has only moved to another conversation.
  const lostItsProcess = ({ row, pid = 0 }: OpenSession): boolean =>
    !present.livePids.includes(pid) && !present.liveIds.includes(row.sessionId);
  const gone = without(before, present);
  return together(present, {
    terminals: gone.terminals.filter(lingers).map(mark).map(noteClosing),
    sessions: gone.sessions.filter(lostItsProcess).filter(lingers).map(mark),
  });
}

export interface Shutdown {
  /** Our last sign of life. */
  readonly lastAliveAt: number;
  /** Every window closed in order. */
  readonly orderly: boolean;
  readonly rebooted: boolean;
  /** By the system's record. */
  readonly machineStoppedAt: number | undefined;
  /** Ids of the terminals whose shell has survived, and of the sessions that are live. */
  readonly surviving: readonly string[];
}

/** The editor and the machine count as having stopped together within this. */
const TOGETHER_MS = 5 * 60_000;

/** A crash that takes longer than this to reach the editor is not what ended a session. */
export const OUTLIVED_MS = 3000;

/** What the stop has cost, and when it was. */
export function planRecovery(open: OpenSet, stop: Shutdown): OpenSet & { readonly stoppedAt: number } {
  const { lastAliveAt, orderly, rebooted, machineStoppedAt = lastAliveAt, surviving } = stop;
  const withMachine = rebooted && machineStoppedAt - lastAliveAt < TOGETHER_MS;
  // Otherwise an outside agent has ended on its own, at some time since the editor was closed.
  const tookAllDown = withMachine || (!orderly && !rebooted);
  const wentWithUs = ({ inEditor, goneAt }: OpenSession): boolean =>
    goneAt === undefined
      ? tookAllDown || inEditor
      : withMachine || (tookAllDown && lastAliveAt - goneAt < OUTLIVED_MS);
  return {
    stoppedAt: withMachine ? Math.max(lastAliveAt, machineStoppedAt) : lastAliveAt,
    terminals: open.terminals.filter(({ id, closed }) => !surviving.includes(id) && (withMachine || !closed)),
    sessions: open.sessions.filter((each) => !surviving.includes(each.row.sessionId) && wentWithUs(each)),
  };
}

/** The workspace to make active in the window of `scope`, which restores terminals of the workspaces `restored`. */
export function workspaceToActivate(
  wereActive: readonly ActiveWorkspace[],
  scope: string,
  restored: readonly string[],
  isEverything: boolean,
): string | undefined {
  const own = wereActive.find((each) => each.scope === scope)?.id;
  if (own !== undefined && (isEverything || restored.includes(own))) return own;
  return wereActive.find(({ id }) => restored.includes(id))?.id;
}
