import { isDeepStrictEqual } from 'node:util';
import type { HeldAgents } from '../../keepAlive/heldAgents';
import type { LiveSessions } from '../../sessions/liveSessions';
import type { Session } from '../../sessions/session';
import type { AgentStates } from '../../sessions/state/agentStates';
import { isInReach } from '../../sessions/state/places';
import type { Processes } from '../../system/processes';
import type { OtherWindows } from '../../windows/otherWindows';
import type { PresencePublisher } from '../../windows/publisher';
import type { WorkspaceStore } from '../../workspaces/store';
import { liveRowOf } from '../capture';
import type { FlagSigner } from '../flagSigner';
import { type SnapshotSession, wasOpen } from '../format';
import { groupRows } from '../grouping';
import type { SnapshotStore } from '../store';
import { DaemonClients } from './daemonClients';
import { nextOpen, type OpenNow } from './planRecovery';
import type { OpenSession } from './record';

export interface RecorderParts {
  readonly store: WorkspaceStore;
  readonly heldAgents: Pick<HeldAgents, 'accountedFor' | 'heldElsewhere'>;
  readonly presence: PresencePublisher;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly processes: Processes;
  readonly snapshotStore: SnapshotStore;
  readonly flagSigner: () => Promise<FlagSigner>;
  readonly userHome: string;
  readonly platform: NodeJS.Platform;
}

interface Known {
  readonly basis: string;
  readonly row: SnapshotSession | undefined;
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
    const { liveSessions, agentStates, flagSigner } = this.parts;
    const rows = new Map<string, Known>();
    const sessions: OpenSession[] = [];
    for (const found of liveSessions.all.toSorted((a, b) => a.id.localeCompare(b.id))) {
      const place = agentStates.ofSession(found.id)?.place;
      const basis = JSON.stringify([basisOf(found), found.owner, found.conversation?.mode?.fullAccess]);
      const known = this.#rows.get(found.id);
      const read =
        known?.basis === basis
          ? known.row
          : await liveRowOf(found, { ...this.parts, flagSigner: await flagSigner() });
      const row = showsLess(read, known?.row) ? known?.row : read;
      rows.set(found.id, { basis, row });
      const pid = found.owner && 'pid' in found.owner ? found.owner.pid : undefined;
      // A panel resumes its own conversation after a reload.
      const inEditor = found.host !== 'panel' && place !== undefined && isInReach(place);
      if (row) sessions.push({ row, pid, inEditor });
    }
    this.#rows = rows;
    return sessions;
  }

  async describe(sessions: readonly OpenSession[]): Promise<OpenNow> {
    const { store, presence, otherWindows, liveSessions } = this.parts;
    const windows = [presence.describe(), ...otherWindows.living];
    const hasQuit = (id: string): boolean =>
      windows.some(({ quitIds }) => quitIds?.includes(id)) && store.locate(id)?.terminal.kind === 'agent';
    const saved = windows.flatMap(({ terminals }) =>
      terminals.filter(({ id }) => store.locate(id) && !hasQuit(id)),
    );
    for (const { id, sessionId } of this.#lastSaved)
      if (sessionId !== undefined && !store.locate(id)) this.#daemonClients.noLongerSaved(sessionId);
    this.#lastSaved = saved;
    const savedIds = saved.flatMap(({ sessionId }) => sessionId ?? []);
    const closed = await this.#daemonClients.closedAmong(liveSessions.running, savedIds, Date.now());
    return {
      windowIds: windows.map(({ id }) => id),
      terminals: saved,
      sessions: sessions.filter(
        ({ row }) => wasOpen(row) && !savedIds.includes(row.sessionId) && !closed.includes(row.sessionId),
      ),
      livePids: sessions.flatMap(({ pid }) => pid ?? []),
      liveIds: liveSessions.running.map(({ id }) => id).filter((id) => !closed.includes(id)),
    };
  }

  async snapshot(sessions: readonly OpenSession[], present: OpenNow): Promise<void> {
    const { snapshotStore, platform } = this.parts;
    const next = nextOpen(this.#snapped, { ...present, sessions }, Date.now());
    const rowsIn = (all: readonly OpenSession[]): SnapshotSession[] =>
      all.map(({ row }) => row).sort((a, b) => a.sessionId.localeCompare(b.sessionId));
    // With nothing live, the last snapshot stays whole, and does not lose its rows one by one.
    if (sessions.length > 0 && !isDeepStrictEqual(rowsIn(next), rowsIn(this.#snapped))) {
      await snapshotStore.save(await groupRows(rowsIn(next), platform, Date.now()), { automatic: true });
    }
    this.#snapped = next;
  }
}

/** A process that is ending shows neither its command line nor its variables, so what it showed before stands. */
function showsLess(now: SnapshotSession | undefined, before: SnapshotSession | undefined): boolean {
  if (!now?.startedWith || now.startedWith.at !== before?.startedWith?.at) return false;
  const hasFlags = ({ flags = [] }: SnapshotSession): boolean => flags.length > 0;
  const hasVariables = ({ startedWith }: SnapshotSession): boolean => startedWith?.sawEnvironment === true;
  return [hasFlags, hasVariables].some((has) => has(before) && !has(now));
}

function basisOf({ host, cwd, title, branch, file }: Session): unknown[] {
  return [host, cwd, title, branch, file];
}
