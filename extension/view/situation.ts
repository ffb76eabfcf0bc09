import type { DashboardState } from '../../shared/protocol';
import type { AttentionState } from '../../shared/attention';
import { splitHostId } from '../../shared/hosts';
import type { MenuCondition } from '../../shared/view';
import type { Situation } from '../system/action';

/** What the dashboard's state does not tell. */
export type FurtherFacts = Readonly<
  Record<'hasStrayTab' | 'hasRecovery' | 'hasProposal' | 'hasTeam' | 'hasThreads' | 'hasEdits', boolean>
>;

/** Read off what the dashboard would show, so that the palette and the menus agree. */
export function situationOf(
  { workspaces, sessions, needs, marks, agents }: DashboardState & AttentionState,
  further: FurtherFacts,
): Record<Situation, boolean> {
  const rows = workspaces.flatMap(({ terminals }) => terminals);
  const active = workspaces.find((card) => card.active);
  const anyRow = (condition: MenuCondition): boolean => rows.some(({ menu }) => menu.conditions[condition]);
  const marksHere = Object.entries(marks).flatMap(([id, each]) => (splitHostId(id) ? [] : each));
  const isStuck = [...sessions.filter(({ inferred }) => !inferred), ...rows].some(
    ({ status }) => status === 'error' || status === 'interrupted',
  );
  return {
    ...further,
    ...Object.fromEntries(agents.map(({ id, installed }) => [`has.${id}`, installed])),
    hasWorkspace: workspaces.length > 0,
    hasOpenWorkspace: active !== undefined || anyRow('isHere'),
    canMute: active !== undefined && !active.muted,
    canUnmute: active?.muted === true,
    hasTerminal: rows.length > 0,
    hasClosed: active?.terminals.some(({ isDone }) => isDone) ?? false,
    hasFailedLaunch:
      workspaces.some(({ restore }) => restore?.retryable) || rows.some(({ remedy }) => remedy === 'retry'),
    canReply: anyRow('canReply'),
    canSleep: anyRow('canSleep'),
    hasUnread: marksHere.some(({ unread }) => unread),
    hasInterrupted: marksHere.some(({ canContinue }) => canContinue),
    hasNeeds: needs.length > 0 || Object.values(marks).some(({ unread }) => unread) || isStuck,
    hasWorktree: anyRow('inWorktree'),
    hasChanges: further.hasEdits || anyRow('inWorktree'),
  };
}
