import { homedir } from 'node:os';
import { join } from 'node:path';
import { type App, createApp } from '../app/createApp';
import { offThreadIn } from '../app/offThread';
import type { Places } from '../app/ports';
import { createNotifier, desktopOf } from '../system/notifier';
import { dataFolderOf } from '../system/paths';
import { createProcesses } from '../system/processes';
import { log, reportError } from './log';
import { portsWithoutEditor } from './ports';
import { followPeerSettings } from './settings';

/** Time for the request of the command that has started it, and for a script's next one. */
const LINGER_MS = 5000;
const LOOK_MS = 1000;

/** The whole app without an editor. The process ends once it keeps no agent, is asked nothing and is not needed. */
export async function startPeer(
  isNeeded: () => boolean,
  translations?: Places['translations'],
): Promise<App> {
  const { platform, env } = process;
  const userHome = homedir();
  const dataFolder = dataFolderOf(env, userHome);
  let keepsAgents = false;
  const app = await createApp(
    {
      ...portsWithoutEditor(env, log),
      // One that is there only to answer a command has no business to alert.
      settings: await followPeerSettings(dataFolder, () => keepsAgents, reportError),
      processes: createProcesses(platform),
      notifier: createNotifier(desktopOf(platform, env, undefined), env),
      offThread: offThreadIn(__dirname, translations),
      reportError,
    },
    {
      isBackground: true,
      editorStorage: join(dataFolder, 'background'),
      dataFolder,
      userHome,
      bundleFolder: __dirname,
      platform,
      env,
    },
  );
  app.agentStates.onDidChange(() => (keepsAgents = app.work().keepsAgents));

  const end = (): void =>
    void app
      .shutDown()
      .catch(reportError)
      .finally(() => process.exit());
  let busyAt = performance.now();
  const looking = setInterval(() => {
    const work = app.work();
    busyAt = work.keepsAgents || isNeeded() ? performance.now() : Math.max(busyAt, work.askedAt);
    if (performance.now() - busyAt < LINGER_MS) return;
    clearInterval(looking);
    end();
  }, LOOK_MS);
  process.once('SIGTERM', end).once('SIGHUP', end);
  return app;
}
