import type { StoredSession } from './port';

/** The time of the last message. That of the file stands in if the records have none, or one from the future. */
export function updatedAtOf({
  updatedAt = Infinity,
  transcript,
}: Pick<StoredSession, 'updatedAt' | 'transcript'>): number {
  return Math.min(updatedAt, transcript.modifiedAt);
}
