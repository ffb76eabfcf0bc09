import type { StoredSession } from './port';

/**
 * The time of the last message. That of the file stands in if the records have none, or one from the future.
 * On Windows a file's time can be long before its last line: it stands still while an agent has the file open.
 */
export function updatedAtOf(
  { updatedAt = Infinity, transcript }: Pick<StoredSession, 'updatedAt' | 'transcript'>,
  platform: NodeJS.Platform = process.platform,
): number {
  if (platform === 'win32' && updatedAt <= Date.now()) return updatedAt;
  return Math.min(updatedAt, transcript.modifiedAt);
}

export function newestFirst<Session extends StoredSession>(sessions: readonly Session[]): Session[] {
  return sessions
    .map((session) => ({ session, at: updatedAtOf(session) }))
    .sort((a, b) => b.at - a.at)
    .map(({ session }) => session);
}
