import { join } from 'node:path';

/** The same on every platform. Only a development build, or `OPENCODE_DB`, names another file. */
export function databaseIn(home: string): string {
  return join(home, 'opencode', 'opencode.db');
}
