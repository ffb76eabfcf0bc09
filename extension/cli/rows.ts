import type { AgentId } from '../../shared/model';
import type {} from '../../shared/sessions';
import type { Status } from '../../shared/status';
import type { StoredSession } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import type { Session } from '../sessions/session';
import type { AgentState } from '../sessions/state/agentState';

/** A session as `--json` gives it. Its fields are a promise to scripts. */
export interface SessionJson {
  readonly agent: AgentId;
  readonly id: string;
  readonly cwd: string | null;
  readonly title: string | null;
  /** `open` is live but reports no status. */
  readonly status: Status | 'ended';
  /** When a live session's status began. */
  readonly since?: string;
  /** Its files cannot tell a prompt from a running command. */
  readonly uncertain?: true;
  readonly retrying?: true;
  readonly updatedAt: string;
  readonly parentId?: string;
  readonly inferred?: true;
}

export function liveRow({ status, since, uncertain, retrying }: AgentState, session: Session): SessionJson {
  const { id, home, cwd, title, updatedAt, parentId, inferred } = session;
  return {
    agent: home.agent,
    id,
    cwd: cwd ?? null,
    title: title ?? null,
    status,
    since: new Date(since).toISOString(),
    uncertain: uncertain || undefined,
    retrying: retrying || undefined,
    updatedAt: new Date(updatedAt).toISOString(),
    parentId,
    inferred: inferred || undefined,
  };
}

export function pastRow(session: StoredSession): SessionJson {
  const { home, cwd, title, transcript, parentId } = session;
  return {
    agent: home.agent,
    id: transcript.id,
    cwd: cwd ?? null,
    title: title ?? null,
    status: 'ended',
    updatedAt: new Date(updatedAtOf(session)).toISOString(),
    parentId,
  };
}

export function statusInWords({ status, inferred, uncertain, retrying }: SessionJson): string {
  if (retrying) return 'retrying';
  if (uncertain) return `probably ${status}`;
  return inferred ? `${status} (inferred)` : status;
}
