// The background peer: the whole app without an editor, for as long as it keeps an agent or is asked something.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createApp } from '../app/createApp';
import { offThreadIn } from '../app/offThread';
import { messageOf } from '../system/errors';
import { createNotifier, desktopOf } from '../system/notifier';
import { dataFolderOf } from '../system/paths';
import { createProcesses } from '../system/processes';
import { logIn } from './log';
import { portsWithoutEditor } from './ports';
import { readPeerSettings } from './settings';
import { variablesOfShell } from '../system/shells/variables';

/** Time for the request of the command that has started it, and for a script's next one. */
const LINGER_MS = 5000;
const LOOK_MS = 1000;

const { platform, env } = process;
const userHome = homedir();
const dataFolder = dataFolderOf(env, userHome);
const log = logIn(dataFolder);
const reportError = (error: unknown): void =>
  log(error instanceof Error ? (error.stack ?? error.message) : messageOf(error));

/** Its own come from an editor or a command, and stay. A login shell may reset PATH. */
async function addVariablesOfShell(): Promise<void> {
  for (const [name, value] of Object.entries(await variablesOfShell(env, userHome))) env[name] ??= value;
}

async function run(): Promise<void> {
  // Nothing needs them at once, and an rc file can take seconds.
  addVariablesOfShell().catch(reportError);
  const settings = await readPeerSettings(dataFolder);
  let keepsAgents = false;
  const app = await createApp(
    {
      ...portsWithoutEditor(env, log),
      // One that is there only to answer a command has no business to alert.
      settings: { ...settings, wantsAlert: (kind) => keepsAgents && settings.wantsAlert(kind) },
      processes: createProcesses(platform),
      notifier: createNotifier(desktopOf(platform, env, undefined), env),
      offThread: offThreadIn(__dirname, undefined),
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
    busyAt = work.keepsAgents ? performance.now() : Math.max(busyAt, work.askedAt);
    if (performance.now() - busyAt < LINGER_MS) return;
    clearInterval(looking);
    end();
  }, LOOK_MS);
  process.once('SIGTERM', end);
}

process.on('unhandledRejection', reportError);
run().catch((error: unknown) => {
  reportError(error);
  process.exit(1);
});
