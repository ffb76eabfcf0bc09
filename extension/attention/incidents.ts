import { NEARLY_FULL_PERCENT, type Subject } from './subjects';

export type IncidentKind = 'waiting' | 'finished' | 'error' | 'limited' | 'limitReset' | 'contextFull';

export interface Incident {
  readonly kind: IncidentKind;
  readonly subject: Subject;
  /** The same in every window, and after a reload. */
  readonly key: string;
}

/** What is older than this when it is first noticed is no news, unless it still waits. */
const NEWS_MS = 120_000;

/** What the user could be told about a session at this moment. */
export function incidentsOf(subject: Subject, now: number): Incident[] {
  const { row, since, finished, isSubagent, isInherited, contextUsed = 0 } = subject;
  const { id, status, resetsAt, agent, account = '' } = row;
  const incident = (kind: IncidentKind, ...parts: (string | number)[]): Incident => ({
    kind,
    subject,
    key: [kind, ...parts].join(' '),
  });
  if (status === 'waiting') return [incident('waiting', id, since)];
  if (isSubagent) return [];
  // A limit is the account's, so its sessions share one alert.
  const limit = resetsAt === undefined ? [id, since] : [agent.id, account, resetsAt];
  if (status === 'limited' && resetsAt !== undefined && now >= resetsAt)
    return isInherited && resetsAt < since ? [] : [incident('limitReset', ...limit)];
  if (isInherited && status !== 'error') return [];
  if (now - since > NEWS_MS) return [];
  if (status === 'limited') return [incident('limited', ...limit)];
  if (status === 'error') return [incident('error', id, since)];
  // A script's end is its caller's business.
  if (!finished || !row.attended) return [];
  return [
    incident('finished', id, finished.at),
    ...(contextUsed >= NEARLY_FULL_PERCENT ? [incident('contextFull', id)] : []),
  ];
}
