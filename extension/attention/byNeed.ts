import type { AgentState } from '../sessions/state/agentState';

type Sortable = Pick<AgentState, 'id' | 'status' | 'since'> & {
  readonly session?: { readonly inferred: boolean };
};

/** Those that cannot go on without the user, the most urgent first. */
const NEEDS = ['waiting', 'limited', 'error', 'interrupted', 'unread'];
const ORDER = [...NEEDS, 'settled', 'working', 'loading', 'idle', 'open', 'closed'];

/** Of two with one need, the older comes first. Of two with none, the newer. */
export function sortByNeed<State extends Sortable>(
  states: readonly State[],
  isUnread: (state: State) => boolean,
  /** Of one at a usage limit: nothing is left for the user to choose. */
  isSettled: (state: State) => boolean,
): { readonly needing: State[]; readonly others: State[] } {
  const rankOf = (state: State): number => {
    // It may have ended since, or be trying again.
    if (state.session?.inferred && NEEDS.includes(state.status)) return ORDER.indexOf('open');
    if (state.status === 'limited' && isSettled(state)) return ORDER.indexOf('settled');
    return ORDER.indexOf(state.status === 'idle' && isUnread(state) ? 'unread' : state.status);
  };
  const sorted = (needs: boolean): State[] =>
    states
      .filter((state) => rankOf(state) < NEEDS.length === needs)
      .sort(
        (a, b) => rankOf(a) - rankOf(b) || (a.since - b.since) * (needs ? 1 : -1) || a.id.localeCompare(b.id),
      );
  return { needing: sorted(true), others: sorted(false) };
}
