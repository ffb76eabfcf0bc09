import * as l10n from '@vscode/l10n';
import type { SessionRow } from '../../shared/sessions';
import type { TerminalRow } from '../../shared/view';
import type { Activity } from '../agents';
import type { FoundSession, Host } from '../sessions/session';
import type { Place } from '../sessions/places';
import type { PresentTerminal } from '../windows/presence';
import { statusOf } from './deriveStatus';
import { rowMaker } from './pastRows';

export interface SessionFacts {
  readonly found: readonly FoundSession[];
  readonly placeOf: (session: FoundSession) => Place;
  readonly isDismissed: (id: string) => boolean;
  /** The rows of every workspace. */
  readonly terminals: readonly TerminalRow[];
  /** By folder. */
  readonly branches: ReadonlyMap<string, string>;
}

/** Most recently active first, a subagent's activity counting for its parent. */
export function buildSessions({
  found,
  placeOf,
  isDismissed,
  terminals,
  branches,
}: SessionFacts): SessionRow[] {
  const baseRow = rowMaker(found);
  const ids = new Set(found.map(({ id }) => id));

  function rowsOf(sessions: readonly FoundSession[]): SessionRow[] {
    return sessions
      .filter(({ id }) => !isDismissed(id))
      .map(rowOf)
      .sort((a, b) => latestActivity(b) - latestActivity(a) || a.id.localeCompare(b.id));
  }

  function rowOf(session: FoundSession): SessionRow {
    const { id, cwd, activity, doing, model, context, inferred, host } = session;
    const place = placeOf(session);
    const saved = terminals.filter(({ sessionId }) => sessionId === id);
    // In our own terminals the agent's signals are read too, and those are exact. One with a remedy has lost its agent.
    const own = saved.find((row) => row.place === 'here' && !row.remedy);
    const told =
      place.kind === 'window'
        ? place.window.terminals.find((each) => each.sessionId === id)?.waitingOn
        : undefined;
    const best = told ? withSignal(activity, told) : activity;
    const { status, detail, unanswered, uncertain, resetsAt } =
      own ?? (best ? statusOf(best) : { status: 'open' as const });
    return {
      ...baseRow({ ...session, title: (own ?? saved[0])?.title ?? session.title, cwd: cwd ?? own?.cwd }),
      branch: branches.get(cwd ?? own?.cwd ?? '') ?? session.branch,
      status,
      detail,
      unanswered,
      uncertain,
      resetsAt,
      reachable: place.kind !== 'out-of-reach',
      attended: host === 'terminal' || host === 'panel' || place.kind !== 'out-of-reach',
      where: whereOf(host, place),
      doing: status === 'working' || status === 'waiting' ? doing : undefined,
      model,
      context,
      inferred,
      closing: isClosable(host, place) ? 'close' : 'dismiss',
      inWorkspace: saved.length > 0,
      subagents: rowsOf(found.filter(({ parentId }) => parentId === id)),
    };
  }

  return rowsOf(found.filter(({ parentId }) => parentId === undefined || !ids.has(parentId)));
}

/** Another window reads its terminal's signals, which tell what the files can only guess during a turn. */
function withSignal(
  recorded: Activity | undefined,
  on: NonNullable<PresentTerminal['waitingOn']>,
): Activity | undefined {
  if (recorded?.state !== 'working' && recorded?.state !== 'waiting') return recorded;
  if (on !== 'nothing') return { state: 'waiting', on };
  return recorded.state === 'waiting' && recorded.uncertain ? { state: 'working' } : recorded;
}

/** A session that lives in another program's own list has no tab to close. */
export function isClosable(host: Host, place: Place): boolean {
  return place.kind !== 'out-of-reach' && host !== 'app';
}

function latestActivity({ updatedAt, subagents }: SessionRow): number {
  return Math.max(updatedAt, ...subagents.map(latestActivity));
}

function whereOf(host: Host, place: Place): string {
  if (place.kind === 'window') return l10n.t('another window');
  if (place.kind !== 'out-of-reach') return l10n.t('this window');
  const words: Readonly<Record<Host, string>> = {
    terminal: l10n.t('outside terminal'),
    panel: l10n.t('editor panel'),
    script: l10n.t('script'),
    background: l10n.t('background'),
    daemon: l10n.t('daemon'),
    subagent: l10n.t('subagent'),
    app: l10n.t('its own app'),
    unknown: l10n.t('elsewhere'),
  };
  return words[host];
}
