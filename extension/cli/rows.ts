import type { AgentId } from '../../shared/model';
import type { Status } from '../../shared/status';
import type { StoredSession } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import type { Session } from '../sessions/session';
import type { AgentState } from '../sessions/state/agentState';
import type { Located } from '../workspaces/lookup';

export const SESSION_STATUSES = [
  'working',
  'waiting',
  'idle',
  'interrupted',
  'limited',
  'error',
  'open',
  'ended',
] satisfies SessionJson['status'][];

/** A session as `--json` gives it. Its fields are a promise to scripts. */
export interface SessionJson {
  readonly agent: AgentId;
  readonly id: string;
  readonly cwd: string | null;
  readonly title: string | null;
  /** Of the terminal that has it saved, and of that terminal's workspace. */
  readonly name: string | null;
  readonly workspace: string | null;
  readonly branch: string | null;
  /** It has finished a turn that the user has not looked at. */
  readonly unread: boolean;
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

export function liveRow(state: AgentState, session: Session, unread: boolean): SessionJson {
  const { status, since, uncertain, retrying, saved, branch } = state;
  const { id, home, cwd, title, updatedAt, parentId, inferred } = session;
  return {
    agent: home.agent,
    id,
    cwd: cwd ?? null,
    title: saved ? state.title : (title ?? null),
    ...namesOf(saved),
    branch: branch ?? null,
    unread,
    status,
    since: new Date(since).toISOString(),
    uncertain: uncertain || undefined,
    retrying: retrying || undefined,
    updatedAt: new Date(updatedAt).toISOString(),
    parentId,
    inferred: inferred || undefined,
  };
}

export function pastRow(session: StoredSession, holder: Located | undefined): SessionJson {
  const { home, cwd, title, branch, transcript, parentId } = session;
  return {
    agent: home.agent,
    id: transcript.id,
    cwd: cwd ?? null,
    title: title ?? null,
    ...namesOf(holder),
    branch: branch ?? null,
    unread: false,
    status: 'ended',
    updatedAt: new Date(updatedAtOf(session)).toISOString(),
    parentId,
  };
}

function namesOf(holder: Located | undefined): Pick<SessionJson, 'name' | 'workspace'> {
  return { name: holder?.terminal.name ?? null, workspace: holder?.workspace.name ?? null };
}

export function statusInWords({
  status,
  inferred,
  uncertain,
  retrying,
}: Pick<SessionJson, 'status'> & Partial<Record<'inferred' | 'uncertain' | 'retrying', boolean>>): string {
  if (retrying) return 'retrying';
  if (uncertain) return `probably ${status}`;
  return inferred ? `${status} (inferred)` : status;
}
