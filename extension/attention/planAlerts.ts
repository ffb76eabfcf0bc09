import { NEARLY_FULL_PERCENT, type Subject } from './subjects';

export type AlertKind = 'waiting' | 'finished' | 'error' | 'limited' | 'limitReset' | 'contextFull';

export interface Alert {
  readonly kind: AlertKind;
  readonly subject: Subject;
  /** The same in every window, and after a reload. */
  readonly key: string;
}

/** What is older than this when it is first noticed is no news, unless it still waits. */
const NEWS_MS = 120_000;

/** What the user could be told about a session at this moment. */
export function alertsFor(subject: Subject, now: number): Alert[] {
  const { row, since, finished, isSubagent, isInherited, contextUsed = 0 } = subject;
  const { id, status, resetsAt, agent, account = '' } = row;
  const alert = (kind: AlertKind, ...parts: (string | number)[]): Alert => ({
    kind,
    subject,
    key: [kind, ...parts].join(' '),
  });
  if (status === 'waiting') return [alert('waiting', id, since)];
  if (isSubagent) return [];
  // A limit is the account's, so its sessions share one alert.
  const limit = resetsAt === undefined ? [id, since] : [agent.id, account, resetsAt];
  if (status === 'limited' && resetsAt !== undefined && now >= resetsAt)
    return isInherited && resetsAt < since ? [] : [alert('limitReset', ...limit)];
  if (isInherited && status !== 'error') return [];
  if (now - since > NEWS_MS) return [];
  if (status === 'limited') return [alert('limited', ...limit)];
  if (status === 'error') return [alert('error', id, since)];
  // A script's end is its caller's business.
  if (!finished || !row.attended) return [];
  return [
    alert('finished', id, finished.at),
    ...(contextUsed >= NEARLY_FULL_PERCENT ? [alert('contextFull', id)] : []),
  ];
}
