import { bootTime } from '../../system/boot';
import { writtenAt } from '../../system/files';
import { isAlive } from '../../system/processes';
import { lastShutdown } from '../../system/shutdown';
import { bootId } from '../../system/thisMachine';
import { GRACE_MS, type Presence, PresenceFiles } from '../../windows/presence';
import { openIn, planRecovery } from './planRecovery';
import {
  countOf,
  heartbeatFileOf,
  NOTHING,
  OpenRecord,
  OpenSession,
  type RecordedTerminal,
  together,
} from './record';
import type { RecorderParts } from './recorder';

interface Parts extends Pick<
  RecorderParts,
  'store' | 'heldAgents' | 'presence' | 'otherWindows' | 'liveSessions' | 'processes' | 'platform'
> {
  readonly dataFolder: string;
  readonly editorId: string;
}

const LONG_BEFORE_MS = 4 * GRACE_MS;

/** Gathers the facts for `planRecovery`: what an editor's dead windows had open, how they stopped, and what still runs. */
export async function examineStop(
  dead: readonly Presence[],
  { windowIds = [], open: carriedOver = NOTHING }: Pick<OpenRecord, 'windowIds' | 'open'>,
  parts: Parts,
): Promise<{ lost: ReturnType<typeof planRecovery>; survivors: RecordedTerminal[] }> {
  const { store, otherWindows, platform } = parts;
  const heartbeat = await lastHeartbeat(dead, parts);
  // Even if the record of what has been dealt with is lost, a window that closed long before is no part of this stop.
  const recent = dead.filter(({ closedAt = Infinity }) => heartbeat - closedAt < LONG_BEFORE_MS);
  const windows = [
    // One that died as it started has seen nothing, and may date from after the reboot.
    ...recent.filter(({ unsavedSessions, terminals }) => unsavedSessions ?? terminals.length > 0),
    ...otherWindows.all.flatMap(({ presence }) => (windowIds.includes(presence.id) ? presence : [])),
  ];
  const lastAliveAt =
    Math.round(Math.max(heartbeat, ...windows.map(({ updatedAt }) => updatedAt))) || Date.now();
  const bootedAt = await bootTime();
  // Under WSL the uptime stands still while Windows sleeps, so the boot seems to move forward.
  const isSameBoot = windows.some((each) => each.bootId !== undefined && each.bootId === bootId());
  const rebooted = bootedAt > lastAliveAt && !isSameBoot;
  const orderly = windows.every(({ closedAt }) => closedAt !== undefined);

  const open = together(
    openIn(recent, lastAliveAt, (id) => store.locate(id)?.terminal),
    carriedOver,
  );
  const surviving = await survivorsAmong(rebooted ? [] : open.terminals, parts);
  const movedAway = await openElsewhere(parts);
  const machineStoppedAt = rebooted && countOf(open) > 0 ? await lastShutdown(platform, bootedAt) : undefined;
  return {
    lost: planRecovery(open, {
      lastAliveAt,
      rebooted,
      orderly,
      surviving: [...surviving, ...movedAway],
      machineStoppedAt,
    }),
    survivors: open.terminals.filter(({ id, closed }) => !closed && surviving.includes(id)),
  };
}

/** The editor on another machine touches the same file. Then the windows' own files tell, to within a minute or so. */
async function lastHeartbeat(
  dead: readonly Presence[],
  { dataFolder, editorId, otherWindows }: Parts,
): Promise<number> {
  if (
    !otherWindows.all.some(
      ({ presence }) => presence.elsewhere !== undefined && presence.editorId === editorId,
    )
  )
    return writtenAt(heartbeatFileOf(dataFolder, editorId));
  const presenceFiles = new PresenceFiles(dataFolder);
  return Math.max(0, ...(await Promise.all(dead.map(({ id }) => presenceFiles.touchedAt(id)))));
}

/** The ids of the terminals and sessions that another machine has. */
async function openElsewhere({ otherWindows, heldAgents }: Parts): Promise<string[]> {
  const windows = otherWindows.all.filter(({ presence }) => presence.elsewhere !== undefined);
  const terminals = windows.flatMap(({ held }) => held.terminals);
  const unsaved = windows
    .flatMap(({ alive, presence }) => (alive && presence.unsavedSessions) || [])
    .flatMap((each) => OpenSession.safeParse(each).data?.row.sessionId ?? []);
  return [
    ...unsaved,
    ...terminals.flatMap(({ id, sessionId = id }) => [id, sessionId]),
    ...(await heldAgents.heldElsewhere()),
  ];
}

/** The ids of those terminals whose shell or holder lives, and of all live sessions. */
async function survivorsAmong(terminals: readonly RecordedTerminal[], parts: Parts): Promise<string[]> {
  const { liveSessions, presence, otherWindows, processes } = parts;
  await liveSessions.refresh();
  const surviving = liveSessions.running.filter(({ owner }) => owner.kind !== 'daemon').map(({ id }) => id);
  const newestFirst = [presence.describe(), ...otherWindows.all.map((other) => other.presence)].flatMap(
    (each) => each.terminals,
  );
  const held = terminals.length > 0 ? await parts.heldAgents.accountedFor() : [];
  surviving.push(...held);
  for (const { id, shell } of terminals) {
    // A shell whose agent or start command was never typed has nothing that survived.
    const isUnstarted = newestFirst.find((each) => each.id === id)?.unstarted;
    if (shell && !isUnstarted && (await isAlive(processes, shell))) surviving.push(id);
  }
  return surviving;
}
