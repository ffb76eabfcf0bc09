import type { SourceId } from '../../shared/sessions';
import type { Activity } from '../agents';
import type { StoredSession } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import type { FoundSession } from '../sessions/session';

/** A session as `--json` gives it. Its fields are a promise to scripts. */
export interface Row {
  readonly agent: SourceId;
  readonly id: string;
  readonly cwd: string | null;
  readonly title: string | null;
  /** `open` is live but reports no status. */
  readonly status: Activity['state'] | 'open' | 'ended';
  readonly updatedAt: string;
  readonly parentId?: string;
  readonly inferred?: true;
}

export function liveRow({
  id,
  home,
  cwd,
  title,
  activity,
  updatedAt,
  parentId,
  inferred,
}: FoundSession): Row {
  return {
    agent: home.agent,
    id,
    cwd: cwd ?? null,
    title: title ?? null,
    status: activity?.state ?? 'open',
    updatedAt: new Date(updatedAt).toISOString(),
    parentId,
    inferred: inferred || undefined,
  };
}

export function pastRow(session: StoredSession): Row {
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

export function statusInWords({ status, inferred }: Row): string {
  return inferred ? `${status} (inferred)` : status;
}
