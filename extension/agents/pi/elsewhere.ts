import { join } from 'node:path';

/** A flag or a variable can send a conversation to any folder. The plugin then writes its file's path here. */
export function pointerTo(reportsFolder: string, sessionId: string): string {
  return join(reportsFolder, 'elsewhere', sessionId);
}
