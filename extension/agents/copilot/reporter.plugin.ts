import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quietly } from '../reporting/mailbox';
import { Reporter, settingsBeside } from '../reporting/reporter';
import { MANUAL_FILE, NAME_FILE, type Sdk, SDK_FOLDER, type Session } from './extensionApi';
import { SessionWatch } from './sessionWatch';

// Copilot runs this in a process of its own for each session, and keeps those that it has left running.

const settings = settingsBeside(import.meta.url);
const { briefing } = settings;

const library = existsSync(join(settings.extrasFolder, SDK_FOLDER))
  ? pathToFileURL(join(process.env.COPILOT_CLI_DIST_DIR ?? '', 'copilot-sdk', 'extension.js')).href
  : '@github/copilot-sdk/extension';
const sdk = (await import(/* @vite-ignore */ library)) as Sdk;
const joined = await sdk.joinSession(
  briefing === undefined ? {} : { systemMessage: { mode: 'append', content: briefing } },
);
// The role and the tools hold, and the session is still followed by its files.
await report(joined).catch(() => undefined);

async function report(session: Session): Promise<void> {
  const { sessionId, workspacePath, connection } = session;
  // If this fails there is no report, and so no message is delivered.
  await lowerPermissions(session);
  if (workspacePath === undefined) return;
  // Copilot passes on only some of its variables, and a flag can choose the folder too.
  process.env[settings.homeVariable] = dirname(dirname(workspacePath));
  const reporter = new Reporter(settings, (prompt) => session.send({ prompt }), process.ppid);
  process.once('SIGTERM', () => {
    reporter.close();
    process.exit();
  });

  const watch = new SessionWatch(session, reporter);
  const shownId = await connection?.sendRequest('session.getForeground', {}).then(
    (found) => found.sessionId,
    () => undefined,
  );
  const isShown = (shownId ?? sessionId) === sessionId;
  if (isShown) await takeName(session).catch(() => undefined);
  await watch.start();
  if (isShown) watch.show();
  connection?.onNotification('session.lifecycle', (event) => {
    if (event.type === 'session.foreground' && event.sessionId === sessionId) watch.show();
  });
}

async function lowerPermissions({ rpc }: Session): Promise<void> {
  const file = join(settings.extrasFolder, MANUAL_FILE);
  if (!existsSync(file)) return;
  if (!(await rpc.permissions.setMode({ mode: 'manual' })).success) throw new Error('Not lowered');
  rmSync(file, { force: true });
}

async function takeName({ rpc }: Session): Promise<void> {
  const file = join(settings.extrasFolder, NAME_FILE);
  const name = quietly(() => readFileSync(file, 'utf8'));
  if (name === undefined) return;
  rmSync(file);
  await rpc.name.set({ name });
}
