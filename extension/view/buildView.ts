import * as l10n from '@vscode/l10n';
import type { SavedTerminal, Workspace } from '../../shared/model';
import type { DashboardState } from '../../shared/protocol';
import type { Notice, RestoreSummary, TerminalRow, WorkspaceCard } from '../../shared/view';
import { agents, type LiveSession } from '../agents';
import type { Outcome } from '../terminals/outcomes';
import { type Progress, progressOf } from '../terminals/progress';
import type { Holding } from '../windows/otherWindows';
import type { OpenTerminal } from '../windows/thisWindow';
import type { StoreProblem } from '../workspaces/inventory';
import { type Located, mostRecentFirst } from '../workspaces/lookup';
import { memberOf } from '../workspaces/roles';
import { terminalTitle } from '../workspaces/titles';
import { deriveStatus } from './deriveStatus';

/** Intent, presence and observation at one moment. Maps are keyed by terminal id unless they say otherwise. */
export interface ViewFacts {
  readonly workspaces: readonly Workspace[];
  readonly isReadOnly: (workspaceId: string) => boolean;
  readonly storeProblems: readonly StoreProblem[];
  readonly activeWorkspaceId: string | undefined;
  readonly open: ReadonlyMap<string, OpenTerminal>;
  readonly elsewhere: readonly Holding[];
  readonly matches: ReadonlyMap<string, LiveSession>;
  readonly live: readonly LiveSession[];
  readonly agentProblems: readonly string[];
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** By folder. */
  readonly branches: ReadonlyMap<string, string>;
  readonly now: number;
}

export function buildView(facts: ViewFacts): Pick<DashboardState, 'workspaces' | 'notices'> {
  return {
    workspaces: mostRecentFirst(facts.workspaces).map((workspace) => cardOf(workspace, facts)),
    notices: [
      ...facts.storeProblems.map(noticeOf),
      ...facts.agentProblems.map((reason) => ({ message: l10n.t('Status may be out of date: {0}', reason) })),
    ],
  };
}

function cardOf(workspace: Workspace, facts: ViewFacts): WorkspaceCard {
  const { id, name, lastActiveAt, terminals } = workspace;
  return {
    id,
    name,
    lastActiveAt,
    active: id === facts.activeWorkspaceId,
    muted: workspace.muted,
    readOnly: facts.isReadOnly(id),
    terminals: withTwinsMarked(terminals.map((terminal) => rowOf({ workspace, terminal }, facts))),
    restore: summaryOf(terminals, facts),
  };
}

/** A fork has the title of its original. */
function withTwinsMarked(rows: readonly TerminalRow[]): TerminalRow[] {
  const counts = new Map<string, number>();
  for (const { title } of rows) counts.set(title, (counts.get(title) ?? 0) + 1);
  return rows.map((row) => (counts.get(row.title) === 1 ? row : { ...row, sharesTitle: true }));
}

export function rowOf(located: Located, facts: ViewFacts): TerminalRow {
  const { terminal } = located;
  const { id, name, cwd } = terminal;
  const saved = terminal.kind === 'agent' ? terminal : undefined;
  const open = facts.open.get(id);
  const session = open ? facts.matches.get(id) : facts.live.find((live) => live.id === saved?.session?.id);
  const inOtherWindow = facts.elsewhere.some(({ terminalId }) => terminalId === id);
  const status = deriveStatus({
    terminal,
    open,
    session,
    inOtherWindow,
    outcome: facts.outcomes.get(id),
    now: facts.now,
  });
  const runsAway = inOtherWindow || (session !== undefined && session.owner.kind !== 'daemon');
  return {
    ...status,
    id,
    name,
    title: terminalTitle(terminal),
    cwd,
    agent: saved && { id: saved.agent, label: agents[saved.agent].label },
    sessionId: session?.id ?? saved?.session?.id,
    role: saved?.roleId && memberOf(located)?.role.name,
    asleep: status.status === 'closed' ? saved?.asleep : undefined,
    fullAccess: saved?.fullAccess ?? false,
    startCommand: terminal.kind === 'plain' ? terminal.startCommand : undefined,
    branch: facts.branches.get(cwd),
    since: session?.activeAt ?? open?.run.since,
    place: open ? 'here' : runsAway ? 'elsewhere' : 'nowhere',
  };
}

function summaryOf(terminals: readonly SavedTerminal[], facts: ViewFacts): RestoreSummary | undefined {
  const states = terminals.flatMap((terminal) => {
    const outcome = facts.outcomes.get(terminal.id);
    if (!outcome || outcome.isNew) return [];
    const { state } = progressOf(terminal, outcome, facts.open.get(terminal.id), facts.now);
    return state === 'closed' ? [] : [state];
  });
  // A single launch is told by its own row.
  if (states.length < 2) return undefined;
  const count = (...wanted: Progress['state'][]): number =>
    states.filter((state) => wanted.includes(state)).length;
  return {
    total: states.length,
    pending: count('pending'),
    back: count('back'),
    retryable: count('failed', 'declined'),
  };
}

function noticeOf(problem: StoreProblem): Notice {
  switch (problem.kind) {
    case 'recoverable':
      return {
        message: l10n.t(
          'The file of "{0}" is damaged or missing. Its last good version is kept.',
          problem.workspace.name,
        ),
        recoverable: problem.workspace.id,
      };
    case 'newer':
      return {
        message: l10n.t('{0} was saved by a newer AI Workspace and is read-only here.', problem.file),
      };
    case 'unreadable':
      return { message: l10n.t('{0} cannot be read: {1}', problem.file, problem.reason) };
    case 'unsaved':
      return { message: l10n.t('Changes are not saved yet and will be tried again: {0}', problem.reason) };
  }
}
