import type { SavedTerminal } from '../../../shared/model';
import { GRACE_MS, type Presence, type PresentTerminal } from '../../windows/presence';
import { type ActiveWorkspace, OpenSession, type OpenSet, type RecordedTerminal } from './record';

export interface OpenNow {
  readonly windowIds: readonly string[];
  /** Saved ones, in any living window. */
  readonly terminals: readonly PresentTerminal[];
  /** Those that no saved terminal has. */
  readonly sessions: readonly OpenSession[];
  /** Of every live session, also those that saved terminals have. */
  readonly livePids: readonly number[];
  readonly liveIds: readonly string[];
}

/** The sessions that are open now, and those that may have been ended by a shutdown that is still going on. */
export function nextOpen(before: readonly OpenSession[], present: OpenNow, now: number): OpenSession[] {
  // A living process has only moved to another conversation.
  const hasGone = ({ row, pid = 0 }: OpenSession): boolean =>
    !present.livePids.includes(pid) &&
    !present.liveIds.includes(row.sessionId) &&
    !present.sessions.some((each) => each.row.sessionId === row.sessionId);
  const gone = before.filter(hasGone).map((each) => ({ ...each, goneAt: each.goneAt ?? now }));
  return [...present.sessions, ...gone.filter(({ goneAt }) => now - goneAt < GRACE_MS)];
}

/** What dead windows, newest first, had open or had only just closed. The newest record of a terminal counts. */
export function openIn(
  windows: readonly Presence[],
  lastAliveAt: number,
  savedAs: (terminalId: string) => SavedTerminal | undefined,
): OpenSet {
  const terminals = new Map<string, RecordedTerminal>();
  for (const {
    id: windowId,
    scope,
    terminals: open,
    justClosed = [],
    quitIds = [],
  } of windows.toReversed()) {
    for (const { id, at } of justClosed) terminals.set(id, { id, windowId, scope, closed: true, goneAt: at });
    for (const { id, shell, state } of open) {
      // Restoring the terminal of an agent that the user has quit would start that agent again.
      const hasQuit = quitIds.includes(id) && savedAs(id)?.kind === 'agent';
      terminals.set(id, {
        id,
        windowId,
        scope,
        shell,
        ...(hasQuit && { closed: true, goneAt: state?.run.since ?? 0 }),
      });
    }
  }
  // Each window describes the whole machine's.
  const sessions = windows.find(({ unsavedSessions }) => unsavedSessions)?.unsavedSessions ?? [];
  return {
    terminals: [...terminals.values()].filter(
      ({ id, goneAt = Infinity }) => savedAs(id) && lastAliveAt - goneAt < GRACE_MS,
    ),
    sessions: sessions.flatMap((each) => OpenSession.safeParse(each).data ?? []),
  };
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
