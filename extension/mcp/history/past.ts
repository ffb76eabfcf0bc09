import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { HistoryGrant } from '../../../shared/historyTools';
import type { Workspace } from '../../../shared/model';
import { findTerminalAgent, type Home, homeFolderOf, keyOfHome, terminalAgentOf } from '../../agents';
import { readHistorySettings } from '../../agents/sharedSettings';
import { withGivenNames } from '../../history/givenNames';
import { openHistory } from '../../history/history';
import { KeptCopies } from '../../history/kept/keptCopies';
import { KeptHistory } from '../../history/kept/keptHistory';
import { type Notes, readNotes } from '../../history/notes';
import type { History, StoredSession } from '../../history/port';
import { Homes } from '../../sessions/homes';
import { withTerminalTitles } from '../../sessions/titledHistory';
import { dataFolderOf, expandHome, realFolder } from '../../system/paths';
import { findProject } from '../../system/projects';
import { allTerminals } from '../../workspaces/lookup';
import { readWorkspaces } from '../../workspaces/readWorkspaces';

/** What one launch may know of the past. */
export interface Past {
  /** It also has the conversations of other projects, so nothing of it is told unless `covers` agrees. */
  readonly history: History;
  readonly repository: string;
  covers(session: StoredSession): Promise<boolean>;
}

/** For one call, so that a change of the setting holds at once. */
export async function openPast(grant: HistoryGrant, env: NodeJS.ProcessEnv): Promise<Past> {
  const userHome = homedir();
  const dataFolder = dataFolderOf(env, userHome);
  const { reach, configFolders } = await readHistorySettings(dataFolder, grant.editorId);
  if (reach === 'off') throw new Error('The user has turned the history tools off.');

  // They only lend titles and config folders, so one that cannot be read is passed over.
  const { workspaces } = await readWorkspaces(dataFolder);
  const own = ownHome(grant, env, userHome);
  const homes = reach === 'ownAccount' ? [own] : await everyHome(own, configFolders, workspaces, userHome);
  const originals = openHistory({ homes: () => homes, dataFolder, listsOnce: true });
  const { history } = new KeptHistory(originals, new KeptCopies(dataFolder), userHome);
  const notes = await readNotes(dataFolder).catch((): Notes => new Map());
  const repository = await rootOf(grant.cwd);
  return {
    history: withTerminalTitles(withGivenNames(history, { all: notes }), { workspaces }),
    repository,
    // Our kept copies come from every account.
    covers: async ({ home, cwd }) =>
      homes.some((each) => keyOfHome(each) === keyOfHome(home)) &&
      cwd !== undefined &&
      (await rootOf(cwd)) === repository,
  };
}

async function rootOf(folder: string): Promise<string> {
  return (await findProject(await realFolder(folder).catch(() => folder))).root;
}

/** An rc file may have given the agent another account than its launch expected. */
function ownHome({ agent, homeFolder }: HistoryGrant, env: NodeJS.ProcessEnv, userHome: string): Home {
  const chosen = env[terminalAgentOf(agent).homeVariable];
  return { agent, folder: chosen ? resolve(expandHome(chosen, userHome)) : homeFolder };
}

async function everyHome(
  own: Home,
  further: readonly string[],
  workspaces: readonly Workspace[],
  userHome: string,
): Promise<Home[]> {
  const homes = new Homes(() => ({ userHome, env: {}, further }));
  await homes.refresh();
  homes.add(own);
  for (const { terminal } of allTerminals(workspaces))
    if (terminal.kind === 'agent' && findTerminalAgent(terminal.agent))
      homes.add({ agent: terminal.agent, folder: homeFolderOf(terminal, userHome) });
  return homes.all();
}
