import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Synchronous, since the agent around a plugin may be about to exit. */
export function writePrivateFile(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { mode: 0o600 });
}
