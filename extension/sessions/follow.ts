import type { AgentTerminal } from '../../shared/model';
import { homeFolderOf, homeVariableFor, type LiveSession } from '../agents';

/** What must change in a saved terminal for it to bring this session back. Empty if nothing. */
export function changesToFollow(
  saved: AgentTerminal,
  live: LiveSession,
  userHome: string,
): Partial<AgentTerminal> {
  const changes: Partial<AgentTerminal> = {};
  const recorded = live.conversation !== undefined;
  if (saved.session?.id !== live.id) changes.session = { id: live.id, recorded };
  else if (recorded && !saved.session.recorded) changes.session = { ...saved.session, recorded };

  // A mode that an earlier process recorded is not the mode of this one.
  const mode = live.conversation?.mode;
  if (mode && mode.at >= live.loadedAt && mode.fullAccess !== saved.fullAccess)
    changes.fullAccess = mode.fullAccess;

  if (live.homeFolder !== homeFolderOf(saved, userHome)) {
    changes.home = homeVariableFor(saved.agent, live.homeFolder, userHome);
  }
  return changes;
}
