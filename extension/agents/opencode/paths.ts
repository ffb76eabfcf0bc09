import { join } from 'node:path';

/** The same on every platform. Only a development build, or `OPENCODE_DB`, names another file. */
export function databaseIn(home: string): string {
  return join(home, 'opencode', 'opencode.db');
}

/** Names the agent that the user has picked for a session and not yet prompted, which its database does not tell. */
export function pickedAgentFile(reportsFolder: string, sessionId: string): string {
  return join(reportsFolder, 'picked', sessionId);
}

/** Holds the pid of the opencode that this launch's plugin works for. */
export function claimFile(extrasFolder: string): string {
  return join(extrasFolder, 'claim');
}
