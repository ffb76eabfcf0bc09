import { isAbsolute } from 'node:path';
import type { AgentTerminal, StartedWith } from '../../shared/model';
import type { StoredConversation } from '../agents';
import type { PastLaunch } from '../sessions/pastLaunches';
import { environmentOf } from '../sessions/processLaunch';
import { isFolder } from '../system/files';
import { isSameFolder } from '../system/paths';
import { newestOf } from './planRestore';

/** A terminal with what its conversation has been through elsewhere, or while no window followed it. */
export async function asItLastRan(
  terminal: AgentTerminal,
  conversation: StoredConversation | undefined,
  past: PastLaunch | undefined,
): Promise<AgentTerminal> {
  const saved: StartedWith = terminal.startedWith ?? { at: 0, folder: terminal.cwd };
  const takesVariables =
    past?.startedWith.sawEnvironment && (!saved.variables || past.startedWith.at >= saved.at);
  const folder = newestOf([conversation?.folder, past?.folder], saved.at)?.value ?? terminal.cwd;
  const hasMoved =
    isAbsolute(folder) && (await isFolder(folder)) && !(await isSameFolder(folder, terminal.cwd));
  return {
    ...terminal,
    cwd: hasMoved ? folder : terminal.cwd,
    startedWith: { ...saved, ...(takesVariables && environmentOf(past.startedWith)) },
    shownMode: newestOf([terminal.shownMode, past?.shownMode], 0),
  };
}
