import type { History, UsageCell } from '../history/port';
import type { AgentStates } from '../sessions/state/agentStates';
import type { Titles } from './rows';

export interface TitleSources {
  readonly history: Pick<History, 'list'>;
  readonly agentStates: Pick<AgentStates, 'ofSession'>;
}

/** History is listed once, and only for conversations that have no row. */
export function titleFinder({
  history,
  agentStates,
}: TitleSources): (cells: readonly UsageCell[]) => Promise<Titles> {
  let listed: Promise<Titles> | undefined;
  return async (cells) => {
    const ids = [...new Set(cells.flatMap(({ sessionId, onHost }) => (onHost ? [] : sessionId)))];
    const shown = ids.flatMap((id) => {
      const state = agentStates.ofSession(id);
      return state ? [[id, state.title] as const] : [];
    });
    if (shown.length === ids.length) return new Map(shown);
    listed ??= history
      .list()
      .then(({ sessions }) => new Map(sessions.map(({ transcript, title }) => [transcript.id, title])));
    return new Map([...(await listed), ...shown]);
  };
}
