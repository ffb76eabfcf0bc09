import { homedir } from 'node:os';
import { type Argument, type Command, Option } from 'commander';
import type { Workspace } from '../../../shared/model';
import { GROUPINGS } from '../../../shared/usage';
import { agents, terminalAgents } from '../../agents';
import { dataFolderOf } from '../../system/paths';
import { allTerminals } from '../../workspaces/lookup';
import { readWorkspaces } from '../../workspaces/readWorkspaces';
import { SESSION_STATUSES } from '../rows';

export interface Candidate {
  readonly text: string;
  readonly about?: string;
}

/** The shell lists files and folders itself. */
export type Candidates = readonly Candidate[] | 'files' | 'folders';

export const NOTHING: readonly Candidate[] = [];

/** Its choices, or else what its placeholder stands for. */
export async function valuesOf(wanted: Argument | Option, command: Command): Promise<Candidates> {
  if (wanted.argChoices) return plain(wanted.argChoices);
  // Its options are all `<text>`, and its `name` is a new thread's.
  if (command.parent?.name() === 'threads') return threadValues(wanted.name());
  const isOption = wanted instanceof Option;
  switch (isOption ? /<([\w-]+)/.exec(wanted.flags)?.[1] : wanted.name()) {
    case 'name':
      return allTerminals(await savedWorkspaces()).map(({ terminal, workspace }) => ({
        text: terminal.name,
        about: workspace.name,
      }));
    case 'workspace':
      return plain((await savedWorkspaces()).map(({ name }) => name));
    case 'agent':
      // An option filters sessions, and an argument names the agent to start.
      return (isOption ? agents : terminalAgents).map(({ id, label }) => ({ text: id, about: label }));
    case 'host':
      return plain(await (await import('../hosts/caller')).hostList.read());
    case 'new-host': {
      const { caller, hostList } = await import('../hosts/caller');
      return plain(await (await import('../../hosts/offers')).hostsOnOffer(caller, await hostList.read()));
    }
    case 'status':
      return plain(SESSION_STATUSES);
    case 'folder':
    case 'project':
      return 'folders';
    case 'file':
    case 'path':
      return 'files';
    default:
      return wanted.name() === 'by' ? plain(GROUPINGS) : NOTHING;
  }
}

async function threadValues(field: string): Promise<Candidates> {
  if (field === 'path') return 'folders';
  if (!['thread', 'parent', 'related'].includes(field)) return NOTHING;
  // Not the default folder's threads: reading which that is can repair a file.
  const location = await (await import('../../threads/locate')).ownLocation(process.cwd());
  return plain((await location?.folder.names()) ?? []);
}

async function savedWorkspaces(): Promise<readonly Workspace[]> {
  return (await readWorkspaces(dataFolderOf(process.env, homedir()))).workspaces;
}

function plain(texts: readonly string[]): Candidate[] {
  return texts.map((text) => ({ text }));
}
