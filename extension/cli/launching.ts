import { randomUUID } from 'node:crypto';
import { readSharedSettings } from '../agents/sharedSettings';
import { openHolders } from '../holder';
import { LaunchExecutor } from '../launch/executor';
import { LaunchFiles } from '../launch/launchFiles';
import { LaunchPreparer } from '../launch/prepareLaunch';
import { RefusedFlags } from '../launch/refusedFlags';
import { RoleDescriptions } from '../launch/roles/descriptions';
import { RoleLaunch } from '../launch/roles/roleLaunch';
import { LiveSessions } from '../sessions/liveSessions';
import { PastLaunches } from '../sessions/pastLaunches';
import { StoppedTurns } from '../sessions/stoppedTurns';
import { TitleSync } from '../sessions/titleSync';
import type { OutsideParts } from '../snapshots/outside';
import { messageOf } from '../system/errors';
import { disposeTogether } from '../system/events';
import { ownProcessId } from '../system/processes';
import { OtherWindows } from '../windows/otherWindows';
import { PresenceFiles } from '../windows/presence';
import { PresencePublisher } from '../windows/publisher';
import { Shells } from '../windows/shells';
import { ThisWindow } from '../windows/thisWindow';
import { WorkspaceFiles } from '../workspaces/files';
import type { PrivateValues } from '../workspaces/privateValues';
import { WorkspaceStore } from '../workspaces/store';
import type { Machine } from './machine';
import { warn } from './output';

/** Makes the command line a peer that launches as a window does. It has no tabs, and follows nothing. */
// prettier-ignore
export async function openLaunching(
  machine: Machine, privateValues: PrivateValues, isDryRun: boolean,
): Promise<OutsideParts & { close(): Promise<void> }> {
  const { dataFolder, userHome, homes, history, keptHistory, processes } = machine;
  const [platform, bundleFolder, windowId] = [process.platform, __dirname, randomUUID()];
  const reportError = (error: unknown): void => warn(messageOf(error));
  const settings = await readSharedSettings(dataFolder);

  const store = new WorkspaceStore(new WorkspaceFiles(dataFolder), reportError);
  // Its watcher would read the files, and a reading sets damaged ones aside.
  if (isDryRun) store.dispose();
  store.onDidSetAside(({ movedTo }) => warn(`A damaged workspace was moved to ${movedTo}.`));
  const [window, shells, presenceFiles] = [new ThisWindow(), new Shells(processes), new PresenceFiles(dataFolder)];
  const otherWindows = new OtherWindows({ windowId, presenceFiles, processes, shells, reportError });
  const identity = { id: windowId, findHost: () => ownProcessId(processes), scope: 'command line' };
  const presence = new PresencePublisher({ identity, window, shells, presenceFiles, reportError });
  const stoppedTurns = new StoppedTurns(dataFolder, reportError);
  const liveSessions = new LiveSessions({ homes, history, stoppedTurns, dataFolder, userHome, processes, platform, reportError });
  const holders = openHolders({ dataFolder, bundleFolder, platform, processes, reportError });
  const pastLaunches = new PastLaunches(dataFolder);
  const keptCopies = isDryRun ? keptHistory.dryRun : keptHistory;

  const descriptions = new RoleDescriptions(dataFolder, reportError);
  const launchFiles = new LaunchFiles({ dataFolder, editorId: undefined, userHome, platform, env: process.env, bundleFolder, settings });
  const roleLaunch = new RoleLaunch({ store, descriptions, launchFiles, userHome, platform, reportError });
  const titleSync = new TitleSync({ store, history, userHome, reportError });
  const refusedFlags = new RefusedFlags({ userHome, platform, env: process.env });
  const preparer = new LaunchPreparer({ roleLaunch, refusedFlags, titleSync, store, privateValues, userHome, bundleFolder });
  const executor = new LaunchExecutor({
    store, window, otherWindows, presence, presenceFiles, holders, liveSessions, pastLaunches, keptCopies, preparer, settings, userHome,
  });

  return {
    store, window, otherWindows, presence, holders, liveSessions, pastLaunches, keptCopies, history, preparer, executor,
    privateValues, processes, settings, userHome,
    async close() {
      await store.flush();
      disposeTogether(presence, liveSessions, otherWindows, descriptions, store).dispose();
      if (!(await presenceFiles.has(windowId))) return;
      await presence.close();
      if (window.terminals.length === 0) await presenceFiles.remove(windowId);
    },
  };
}
