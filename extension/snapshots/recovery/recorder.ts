import { isDeepStrictEqual } from 'node:util';
import type { Discovery } from '../../sessions/discovery';
import type { FoundSession } from '../../sessions/session';
import type { LiveSessions } from '../../sessions/liveSessions';
import type { SessionNavigator } from '../../sessions/navigator';
import { liveRowOf } from '../capture';
import { type Row, wasOpen } from '../format';
import { groupRows } from '../grouping';
import type { FlagSigner } from '../flagSigner';
import type { SnapshotStore } from '../store';
import type { Processes } from '../../system/processes';
import type { OtherWindows } from '../../windows/otherWindows';
import type { PresencePublisher } from '../../windows/publisher';
import type { WorkspaceStore } from '../../workspaces/store';
import { DaemonClients } from './daemonClients';
import { nextOpen, type OpenNow } from './planRecovery';
import type { OpenSession } from './record';

export interface RecorderParts {
  readonly store: WorkspaceStore;
  readonly presence: PresencePublisher;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly discovery: Discovery;
  readonly navigator: SessionNavigator;
  readonly processes: Processes;
  readonly snapshotStore: SnapshotStore;
  readonly flagSigner: () => Promise<FlagSigner>;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
}

interface Known {
  readonly basis: string;
  readonly row: Row | undefined;
}

/** Describes what is open on the machine, and keeps the latest snapshot in step with it. */
export class Recorder {
  /** By session id, with what it was made from. A command line is read once, since off Linux that takes a process. */
  #rows = new Map<string, Known>();
  #snapped: readonly OpenSession[] = [];
  #lastSaved: readonly { readonly id: string; readonly sessionId?: string }[] = [];
  readonly #daemonClients: DaemonClients;

  constructor(private readonly parts: RecorderParts) {
    this.#daemonClients = new DaemonClients(parts.processes);
  }

  async liveSessions(): Promise<OpenSession[]> {
    const { discovery, liveSessions, navigator, flagSigner } = this.parts;
    const rows = new Map<string, Known>();
    const sessions: OpenSession[] = [];
    for (const found of discovery.all.toSorted((a, b) => a.id.localeCompare(b.id))) {
      const live = liveSessions.all.find(({ id }) => id === found.id);
      const basis = JSON.stringify([basisOf(found), live?.owner, live?.conversation?.mode?.fullAccess]);
      const known = this.#rows.get(found.id);
      const row =
        known?.basis === basis
          ? known.row
          : await liveRowOf(found, live, { ...this.parts, flagSigner: await flagSigner() });
      rows.set(found.id, { basis, row });
      const pid = live && 'pid' in live.owner ? live.owner.pid : undefined;
      // A panel resumes its own conversation after a reload.
      const inEditor = found.host !== 'panel' && navigator.placeOf(found).kind !== 'out-of-reach';
      if (row) sessions.push({ row, pid, inEditor });
    }
    this.#rows = rows;
    return sessions;
  }

  /** The windows are this editor's, whose terminals come back through their workspaces. */
  async describe(sessions: readonly OpenSession[]): Promise<OpenNow> {
    const { store, presence, otherWindows, liveSessions } = this.parts;
    const windows = [presence.describe(), ...otherWindows.living].sort((a, b) => a.id.localeCompare(b.id));
    // Restoring the terminal of an agent that the user has quit would start that agent again.
    const hasQuit = (id: string): boolean =>
      windows.some(({ quitIds }) => quitIds?.includes(id)) && store.locate(id)?.terminal.kind === 'agent';
    const saved = windows.flatMap(({ id: windowId, scope, terminals }) =>
      terminals
        .filter(({ id }) => store.locate(id) && !hasQuit(id))
        .map((terminal) => ({ ...terminal, windowId, scope })),
    );
    for (const { id, sessionId } of this.#lastSaved)
      if (sessionId !== undefined && !store.locate(id)) this.#daemonClients.noLongerSaved(sessionId);
    this.#lastSaved = saved;
    const savedIds = saved.flatMap(({ sessionId }) => sessionId ?? []);
    const closed = await this.#daemonClients.closedAmong(liveSessions.all, savedIds, Date.now());
    return {
      windowIds: windows.map(({ id }) => id),
      active: windows.flatMap(({ scope, activeWorkspaceId: id }) => (id === undefined ? [] : { scope, id })),
      terminals: saved.map(({ id, windowId, scope, shell }) => ({
        id,
        windowId,
        scope,
        ...(shell && { shell }),
      })),
      sessions: sessions.filter(
        ({ row }) => wasOpen(row) && !savedIds.includes(row.sessionId) && !closed.includes(row.sessionId),
      ),
      livePids: sessions.flatMap(({ pid }) => pid ?? []),
      liveIds: liveSessions.all.map(({ id }) => id).filter((id) => !closed.includes(id)),
    };
  }

  async snapshot(sessions: readonly OpenSession[], present: OpenNow): Promise<void> {
    const { snapshotStore, platform } = this.parts;
    const next = nextOpen(
      { terminals: [], sessions: [...this.#snapped] },
      { ...present, terminals: [], sessions: [...sessions] },
      Date.now(),
    ).sessions;
    const rowsIn = (all: readonly OpenSession[]): Row[] =>
      all.map(({ row }) => row).sort((a, b) => a.sessionId.localeCompare(b.sessionId));
    // With nothing live, the last snapshot stays whole, and does not lose its rows one by one.
    if (sessions.length > 0 && !isDeepStrictEqual(rowsIn(next), rowsIn(this.#snapped))) {
      await snapshotStore.save(await groupRows(rowsIn(next), platform, Date.now()), { automatic: true });
    }
    this.#snapped = next;
  }
}

function basisOf({ host, cwd, title, branch, file }: FoundSession): unknown[] {
  return [host, cwd, title, branch, file];
}
