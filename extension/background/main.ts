// The background peer: the whole app without an editor, for as long as it keeps an agent or is asked something.
import { homedir } from 'node:os';
import { variablesOfShell } from '../system/shells/variables';
import { reportError } from './log';
import { startPeer } from './peer';

/** Its own come from an editor or a command, and stay. A login shell may reset PATH. */
async function addVariablesOfShell(): Promise<void> {
  const { env } = process;
  for (const [name, value] of Object.entries(await variablesOfShell(env, homedir()))) env[name] ??= value;
}

process.on('unhandledRejection', reportError);
// Nothing needs them at once, and an rc file can take seconds.
addVariablesOfShell().catch(reportError);
startPeer(() => false).catch((error: unknown) => {
  reportError(error);
  process.exit(1);
});
