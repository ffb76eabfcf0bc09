import type { RoleKind } from '../../shared/model';
import type { TerminalRow } from '../../shared/view';
import type { LiveSession } from '../agents';
import type { Event } from '../system/events';
import { areAllOlder } from './clock';

/** What an agent is doing, as far as it matters to someone with a message for it. */
export interface Standing {
  readonly state: 'gone' | 'starting' | 'working' | 'waiting' | 'resting';
  readonly since: number;
  readonly detail?: string;
  /** It rests because its last turn failed. */
  readonly failed?: boolean;
  /** It rests because its last turn was cut off. */
  readonly interrupted?: boolean;
}

/** The agents of this window's terminals. */
export interface Recipients {
  readonly onDidChange: Event;
  sessionIn(terminalId: string): LiveSession | undefined;
  standingOf(terminalId: string): Standing;
  /** What the running process was launched as, if it has a kit. */
  launchOf(terminalId: string): Promise<{ readonly kind?: RoleKind } | undefined>;
}

/** An agent looks idle for a moment between two turns, and just after it has taken a message. */
export const SETTLE_MS = 1500;

/** An agent that has not shown up by now is probably at its trust or login dialog. */
const STUCK_START_MS = 30_000;

export function standingOf(
  row: TerminalRow | undefined,
  isLive: (sessionId: string) => boolean,
  now: number,
): Standing {
  if (!row) return { state: 'gone', since: 0 };
  const { status, place, remedy, sessionId = '', since = 0, detail } = row;
  const hasTimedOut = status === 'error' && place === 'here' && !remedy && !isLive(sessionId);
  if (status === 'loading' || hasTimedOut) {
    return {
      state: place === 'here' && areAllOlder([since], STUCK_START_MS, now) ? 'waiting' : 'starting',
      since,
      detail,
    };
  }
  if (place === 'nowhere' || remedy || !isLive(sessionId)) return { state: 'gone', since, detail };
  if (status === 'working' || status === 'waiting') return { state: status, since, detail };
  return {
    state: status === 'open' ? 'starting' : 'resting',
    since,
    detail,
    failed: status === 'error' || status === 'limited',
    interrupted: status === 'interrupted',
  };
}
