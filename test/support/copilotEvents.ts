// Copilot's sessions on disk, from recorded fixtures or from events cut down to the fields that are read.
import { join } from 'node:path';
import { fixture } from './builders';
import { jsonLines, writeOld } from './transcripts';

let count = 0;

export const event = (type: string, data: object = {}, envelope: object = {}) => ({
  type,
  data,
  id: `event-${++count}`,
  timestamp: '2026-03-04T10:00:00.000Z',
  ...envelope,
});

export const recorded = (name: string): string => fixture(`copilot/${name}.jsonl`);

/** Returns the file of its events. */
export function writeCopilot(
  home: string,
  id: string,
  events: string | readonly unknown[],
  workspace?: string,
): string {
  const folder = join(home, 'session-state', id);
  if (workspace !== undefined) writeOld(join(folder, 'workspace.yaml'), workspace);
  return writeOld(join(folder, 'events.jsonl'), typeof events === 'string' ? events : jsonLines(events));
}
