import { keyOfHome } from '../agents';
import type { AgentState } from '../sessions/state/agentState';
import { isInReach } from '../sessions/state/places';
import type { QuotaAlert } from './quotaAlerts';

export type Alert = AgentAlert | HostAlert | QuotaAlert;

type AlertKind = 'waiting' | 'finished' | 'error' | 'limited' | 'limitReset' | 'contextFull';

export interface AgentAlert {
  readonly kind: AlertKind;
  readonly state: AgentState;
  /** In percent. */
  readonly contextUsed: number;
  /** The same in every window, and after a reload. */
  readonly key: string;
}

/** What an alert says of its agent. */
export interface Subject {
  readonly id: string;
  readonly title: string;
  readonly host?: string;
  readonly workspace?: string;
  readonly cwd?: string;
  readonly agent?: string;
  readonly sessionId?: string;
  readonly uncertain?: boolean;
  /** What it asks or has said. */
  readonly quote?: string;
  /** In percent. */
  readonly contextUsed: number;
  readonly isMuted: boolean;
}

/** One that is due on another machine. */
export interface HostAlert {
  readonly kind: AlertKind;
  readonly subject: Subject;
  readonly key: string;
  /** A remote window on its host has the focus. */
  readonly isFocusThere: boolean;
  /** False if a peer there has told of it in that way. */
  claimThere(outlet: Outlet): Promise<boolean>;
}

export function subjectOf(alert: AgentAlert | HostAlert): Subject {
  if ('subject' in alert) return alert.subject;
  const { id, title, saved, cwd, agent, sessionId, uncertain, session, finished, detail } = alert.state;
  const quotes: Partial<Record<AlertKind, string>> = {
    waiting: session?.doing ?? detail,
    finished: finished?.text,
    error: detail,
    limited: detail,
  };
  return {
    ...{ id, title, cwd, agent, sessionId, uncertain },
    workspace: saved?.workspace.name,
    quote: quotes[alert.kind],
    contextUsed: alert.contextUsed,
    isMuted: saved?.workspace.muted ?? false,
  };
}

export const NEARLY_FULL_PERCENT = 80;
/** What is older than this when it is first noticed is no news, unless it still waits. */
const NEWS_MS = 120_000;

export function contextAlertKey(sessionId: string): string {
  return `contextFull ${sessionId}`;
}

/** What the user could be told about an agent at this moment. */
export function alertsFor(state: AgentState, contextUsed: number, now: number): AgentAlert[] {
  const { id, status, resetsAt, since, finished, session, place, isSubagent, isInherited } = state;
  const alert = (kind: AlertKind, ...parts: (string | number)[]): AgentAlert => ({
    kind,
    state,
    contextUsed,
    key: [kind, ...parts].join(' '),
  });
  // Its file cannot tell a failure from a retry, nor whether anything still runs.
  if (session?.inferred) return [];
  if (status === 'waiting') return [alert('waiting', id, since)];
  if (!session || isSubagent) return [];

  // A limit is the account's, so its sessions share one alert.
  const limit = resetsAt === undefined ? [id, since] : [keyOfHome(session.home), resetsAt];
  if (status === 'limited' && resetsAt !== undefined && now >= resetsAt)
    return isInherited && resetsAt < since ? [] : [alert('limitReset', ...limit)];
  if (isInherited && status !== 'error') return [];
  if (now - since > NEWS_MS) return [];
  if (status === 'limited') return [alert('limited', ...limit)];
  if (status === 'error') return [alert('error', id, since)];

  // A script's end is its caller's business.
  const isAttended = session.host === 'terminal' || session.host === 'panel' || isInReach(place);
  if (!finished || !isAttended) return [];
  const full = { ...alert('contextFull'), key: contextAlertKey(id) };
  return [alert('finished', id, finished.at), ...(contextUsed >= NEARLY_FULL_PERCENT ? [full] : [])];
}

export type Outlet = 'toast' | 'system' | 'command';

/** Each outlet is claimed by itself, since one editor may have a command or a desktop that another lacks. */
export function claimsOf(key: string): Record<Outlet, string> {
  return { toast: key, system: `system ${key}`, command: `command ${key}` };
}

interface Scene {
  readonly isMuted: boolean;
  /** The agent's terminal is in front, in this window. */
  readonly isOnScreen: boolean;
  /** This window has had a key or a click of late. */
  readonly isInUse: boolean;
  /** Any window has it. */
  readonly hasFocus: boolean;
  readonly canNotify: boolean;
  readonly hasCommand: boolean;
}

/** `silence` keeps every window from an outlet. `leave` leaves it to a window that has it. */
export function outletsFor(scene: Scene): Record<Outlet, 'use' | 'silence' | 'leave'> {
  const { isMuted, isOnScreen, isInUse, hasFocus, canNotify, hasCommand } = scene;
  const isQuiet = isMuted || isOnScreen;
  // A window keeps the focus when its user walks away, which is when the command is wanted most.
  const isWatched = isOnScreen && isInUse;
  return {
    toast: isQuiet ? 'silence' : 'use',
    system: isQuiet || hasFocus ? 'silence' : canNotify ? 'use' : 'leave',
    command: isMuted || isWatched ? 'silence' : hasCommand ? 'use' : 'leave',
  };
}
