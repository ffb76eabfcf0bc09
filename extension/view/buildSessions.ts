import type { SessionRow } from '../../shared/sessions';
import { rowMaker } from '../history/pastRows';
import { isClosable } from '../sessions/navigator';
import type { Session } from '../sessions/session';
import { type AgentState, type AllStates, projectsIn } from '../sessions/state/agentState';
import { menuOf, occupationOf, type RowFacts, statusIn, whereOf } from './agentRows';

export interface SessionListFacts extends RowFacts {
  readonly states: AllStates;
  readonly isDismissed: (id: string) => boolean;
}

/** Most recently active first, a subagent's activity counting for its parent. */
export function buildSessions(facts: SessionListFacts): SessionRow[] {
  const all = [...facts.states.bySession.values()];
  const baseRow = rowMaker(
    all.flatMap(({ session }) => session ?? []),
    projectsIn(facts.states),
  );

  function rowsOf(states: readonly AgentState[]): SessionRow[] {
    return states
      .filter(({ id }) => !facts.isDismissed(id))
      .flatMap((state) => (state.session ? rowOf(state, state.session) : []))
      .sort(byActivity);
  }

  function rowOf(state: AgentState, session: Session): SessionRow {
    const { title, cwd, branch, since, context } = state;
    const { model, inferred } = session;
    return {
      ...baseRow({ ...session, title, cwd, branch }),
      ...statusIn(state),
      since,
      where: whereOf(state),
      ...occupationOf(state, facts),
      model,
      context,
      inferred,
      closing: isClosable(state) ? 'close' : 'dismiss',
      menu: menuOf(state, facts),
      subagents: rowsOf(state.subagents),
    };
  }

  return rowsOf(all.filter(({ isSubagent }) => !isSubagent));
}

export function byActivity(a: SessionRow, b: SessionRow): number {
  return latestActivity(b) - latestActivity(a) || a.id.localeCompare(b.id);
}

function latestActivity({ since, subagents }: SessionRow): number {
  return Math.max(since, ...subagents.map(latestActivity));
}
