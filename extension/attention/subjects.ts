import type { DashboardState } from '../../shared/protocol';
import type { SessionRow } from '../../shared/sessions';
import type { TerminalRow, WorkspaceCard } from '../../shared/view';
import type { LiveSession } from '../agents';

/** A live session, with all that decides whether it needs the user. */
export interface Subject {
  readonly row: SessionRow;
  readonly name: string;
  readonly terminal?: TerminalRow;
  readonly workspace?: WorkspaceCard;
  readonly isSubagent: boolean;
  /** When its status began. Every window reads the same time. */
  readonly since: number;
  /** Set while it rests after a turn that ended well, and no subagent of its is at work. */
  readonly finished?: LiveSession['lastReply'];
  /** Its reply or its limit dates from before it was resumed, so it is no news. */
  readonly isInherited: boolean;
  /** In percent. */
  readonly contextUsed?: number;
}

export const NEARLY_FULL_PERCENT = 80;

export function subjectsOf(
  { sessions, workspaces }: Pick<DashboardState, 'sessions' | 'workspaces'>,
  live: readonly LiveSession[],
  contextWindowOf: (sessionId: string) => number | undefined,
): Subject[] {
  const saved = workspaces.flatMap((workspace) =>
    workspace.terminals.map((terminal) => ({ workspace, terminal })),
  );
  const subjectOf = (row: SessionRow, isSubagent: boolean): Subject[] => {
    const holders = saved.filter(
      ({ terminal }) => terminal.sessionId === row.id && terminal.place !== 'nowhere',
    );
    const holder = holders.find(({ terminal }) => terminal.place === 'here') ?? holders[0];
    const session = live.find(({ id }) => id === row.id);
    const isAtRest = row.status === 'idle' && row.subagents.every(({ status }) => status !== 'working');
    const window = row.context?.window ?? contextWindowOf(row.id);
    const subject = {
      ...holder,
      row,
      isSubagent,
      name: holder?.terminal.title ?? row.title,
      since: session?.activeAt ?? row.updatedAt,
      finished: isAtRest && !isSubagent ? session?.lastReply : undefined,
      isInherited: session !== undefined && hasInherited(session),
      contextUsed: row.context && window ? Math.round((100 * row.context.used) / window) : undefined,
    };
    return [subject, ...row.subagents.flatMap((each) => subjectOf(each, true))];
  };
  return sessions.flatMap((row) => subjectOf(row, false));
}

function hasInherited({ activity, lastReply, loadedAt }: LiveSession): boolean {
  return activity?.state === 'limited' ? activity.inherited === true : (lastReply?.at ?? Infinity) < loadedAt;
}

export function longestWaitingFirst(subjects: readonly Subject[]): Subject[] {
  return subjects
    .filter(({ row }) => row.status === 'waiting')
    .sort((a, b) => a.since - b.since || a.row.id.localeCompare(b.row.id));
}
