import { statSync } from 'node:fs';
import { readDatabase } from '../../system/sqlite';
import type { Activity } from '../activity';
import type { LiveRecords, RecordedSession } from '../archive';
import { asFields } from '../fields';
import { QUIET_MS } from '../logs';
import { shortLine } from '../words';
import { endOf, failureOf } from './contents';
import type { Message } from './messages';
import { readSessions, rootOf } from './sessions';
import { lastMessageOf } from './summary';
import { measure } from './transcripts';

/** A session's own row is written between its steps, and a step is taken to last no longer than this. */
const LONGEST_STEP_MS = 12 * 60 * 60 * 1000;

/** Nothing ties a process to a session, so one counts as running while it or a subagent writes. */
export async function recentSessions(file: string, now: number): Promise<LiveRecords> {
  // Not their folder: the -shm file changes with other programs' reading too.
  const watch = [file, `${file}-wal`];
  const isRecent = (at = 0): boolean => Math.abs(now - at) < QUIET_MS;
  if (!watch.some((each) => isRecent(statSync(each, { throwIfNoEntry: false })?.mtimeMs)))
    return { sessions: [], watch };

  const candidates = await readSessions(file, now - LONGEST_STEP_MS);
  const written = await readDatabase(file, (copy) =>
    candidates.flatMap((session) => {
      const { writtenAt } = measure(copy, session);
      return isRecent(writtenAt) ? { root: rootOf(copy, session), writtenAt } : [];
    }),
  );
  const sessions = new Map<string, RecordedSession>();
  for (const { root, writtenAt } of written?.sort((a, b) => b.writtenAt - a.writtenAt) ?? []) {
    if (sessions.has(root.id) || root.time_archived) continue;
    const last = await lastMessageOf(file, root.id);
    const activity = last && activityAfter(last);
    // An import or a fork writes rows of turns that ended long ago.
    const activeAt = last && activity ? endOf(last) : writtenAt;
    if (isRecent(activeAt)) sessions.set(root.id, { id: root.id, activity, activeAt, inferred: true });
  }
  return { sessions: [...sessions.values()], watch };
}

/** Only the end of a turn is proved. Until then it may work, wait for permission, or have been killed. */
function activityAfter(message: Message): Activity | undefined {
  const { time, finish, error } = message.data ?? {};
  if (!message.isAssistant || !asFields(time).completed) return undefined;
  const failure = failureOf(message);
  if (failure) return { state: 'error', reason: shortLine(failure) };
  return error || (finish !== 'tool-calls' && finish !== 'unknown') ? { state: 'idle' } : undefined;
}
