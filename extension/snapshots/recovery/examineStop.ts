import { stat } from 'node:fs/promises';
import { unlessMissing } from '../../system/errors';
import { isAlive } from '../../system/processes';
import { bootTime, lastShutdown } from '../../system/shutdown';
import type { Presence } from '../../windows/presence';
import { openIn, planRecovery } from './planRecovery';
import { countOf, heartbeatFileOf, NOTHING, OpenRecord, type RecordedTerminal, together } from './record';
import type { RecorderParts } from './recorder';

interface Parts extends Pick<
  RecorderParts,
  'store' | 'presence' | 'otherWindows' | 'liveSessions' | 'processes' | 'platform'
> {
  readonly dataFolder: string;
  readonly editorId: string;
}

/** Gathers the facts for `planRecovery`: what an editor's dead windows had open, how they stopped, and what still runs. */
export async function examineStop(
  dead: readonly Presence[],
  { windowIds = [], open: ofEarlierRelease = NOTHING }: OpenRecord,
  parts: Parts,
): Promise<{ lost: ReturnType<typeof planRecovery>; surviving: string[] }> {
  const { dataFolder, editorId, store, otherWindows, platform } = parts;
  const windows = [
    ...dead,
    ...otherWindows.all.flatMap(({ presence }) => (windowIds.includes(presence.id) ? presence : [])),
  ];
  const heartbeat = (await unlessMissing(stat(heartbeatFileOf(dataFolder, editorId))))?.mtimeMs ?? 0;
  const lastAliveAt =
    Math.round(Math.max(heartbeat, ...windows.map(({ updatedAt }) => updatedAt))) || Date.now();
  const rebooted = bootTime() > lastAliveAt;
  const orderly = windows.every(({ closedAt }) => closedAt !== undefined);

  const open = together(
    openIn(dead, lastAliveAt, (id) => store.locate(id)?.terminal),
    ofEarlierRelease,
  );
  const surviving = await survivorsAmong(rebooted ? [] : open.terminals, parts);
  const machineStoppedAt =
    rebooted && countOf(open) > 0 ? await lastShutdown(platform, bootTime()) : undefined;
  return {
    lost: planRecovery(open, { lastAliveAt, rebooted, orderly, surviving, machineStoppedAt }),
    surviving,
  };
}

/** The ids of those terminals whose shell lives, and of all live sessions. */
async function survivorsAmong(terminals: readonly RecordedTerminal[], parts: Parts): Promise<string[]> {
  const { liveSessions, presence, otherWindows, processes } = parts;
  await liveSessions.refresh();
  const surviving = liveSessions.running.filter(({ owner }) => owner.kind !== 'daemon').map(({ id }) => id);
  const newestFirst = [presence.describe(), ...otherWindows.all.map((other) => other.presence)].flatMap(
    (each) => each.terminals,
  );
  for (const { id, shell } of terminals) {
    // A shell whose agent or start command was never typed has nothing that survived.
    const isUnstarted = newestFirst.find((each) => each.id === id)?.unstarted;
    if (shell && !isUnstarted && (await isAlive(processes, shell))) surviving.push(id);
  }
  return surviving;
}
