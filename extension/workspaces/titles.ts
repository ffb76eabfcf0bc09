import type { AgentTerminal, SavedTerminal } from '../../shared/model';
import type { Label, Start } from '../agents';
import { derivedName, folderName, isDerivedFrom, isNumberedFolderName } from '../agents/defaultNames';
import type { TerminalEdit } from './edits';

// A terminal's name is the handle that commands and tools use, and only our own rename changes it.
// Its title is what the user sees, and also follows its conversation.

/** What a conversation is called at one moment. */
export interface NameReading extends Pick<Label, 'name' | 'autoTitle' | 'cwd'> {
  readonly sessionId: string;
  /** The agent has added to the name that it was given, since another session had that one. */
  readonly nameWasTaken?: boolean;
}

/** The name that the user gave last, else the generated title or the first prompt, else the folder. */
export function terminalTitle(terminal: SavedTerminal): string {
  const names = namesOf(terminal);
  if (!names) return terminal.name;
  const folder = folderName(terminal.cwd);
  return conversationTitle(terminal) ?? (isDerivedFrom(terminal.name, folder) ? terminal.name : folder);
}

/** Like `terminalTitle`, without the fallback to the folder. */
export function conversationTitle(terminal: SavedTerminal): string | undefined {
  return lastGivenName(terminal) ?? namesOf(terminal)?.autoTitle;
}

export function tabTitle(terminal: SavedTerminal): string {
  const title = terminalTitle(terminal);
  return title === terminal.name || title === lastGivenName(terminal) ? title : derivedName(title);
}

/** In any place: on the terminal, or inside its agent. */
function lastGivenName(terminal: SavedTerminal): string | undefined {
  const name = namesOf(terminal)?.name;
  const isIgnored = terminal.kind === 'agent' && name === terminal.ignoredName;
  return (isIgnored ? undefined : name) ?? givenName(terminal);
}

/** The terminal's own name, unless that is a default. */
export function givenName({ name, namedBy }: SavedTerminal): string | undefined {
  return namedBy === 'user' ? name : undefined;
}

/** The name that a launch writes into the agent's files. Any name replaces the one that the conversation has. */
export function launchName(terminal: AgentTerminal, start: Start): string | undefined {
  if (terminal.nameIsNewest) return terminal.name;
  const isSaved = 'id' in start && start.id !== undefined && start.id === terminal.session?.id;
  if (start.kind === 'new') return isSaved ? lastGivenName(terminal) : givenName(terminal);
  const names = isSaved ? namesOf(terminal) : undefined;
  return names && names.name !== lastGivenName(terminal) ? lastGivenName(terminal) : undefined;
}

/** A name from the user, which outranks whatever the conversation has been called so far. */
export const renameTerminal =
  (name: string): TerminalEdit =>
  (terminal) => {
    const renamed = { ...terminal, name, namedBy: 'user' as const };
    if (renamed.kind === 'plain' || !renamed.session) return renamed;
    const names = namesOf(renamed);
    return names ? { ...renamed, ignoredName: names.name } : { ...renamed, nameIsNewest: true };
  };

/** Takes in what its conversation is called now. A reading of another conversation changes nothing. */
export function followNames(terminal: SavedTerminal, reading: NameReading): SavedTerminal {
  const { sessionId } = reading;
  if (terminal.kind === 'plain' || terminal.session?.id !== sessionId) return terminal;
  // A transcript can be missing or unreadable while its session runs.
  const known = namesOf(terminal);
  const [name, autoTitle] = [reading.name ?? known?.name, reading.autoTitle ?? known?.autoTitle];
  const { nameIsNewest, ignoredName, ...rest } = terminal;
  const wasOurs = reading.nameWasTaken
    ? terminal.namedBy === 'user' && name?.startsWith(`${terminal.name}-`)
    : !known && isNumberedFolderName(name, reading.cwd);
  // An agent may carry a name over `/clear`, so one stays ignored from conversation to conversation.
  const ignored = nameIsNewest || wasOurs ? name : (name ?? ignoredName) === ignoredName && ignoredName;
  return {
    ...rest,
    conversationNames: { sessionId, ...(name && { name }), ...(autoTitle && { autoTitle }) },
    ...(ignored && { ignoredName: ignored }),
  };
}

/**
 * Decides who named a terminal that does not say, as those of earlier releases do not. Defaults came from
 * a folder or a title. The workspace's name stands for the window's folder, which a shell may have left.
 */
export function withNameOrigin(
  terminal: SavedTerminal,
  workspaceName: string,
  reading: NameReading | undefined,
): SavedTerminal {
  if (terminal.namedBy) return terminal;
  const folders = [terminal.cwd, reading?.cwd].flatMap((cwd) => (cwd === undefined ? [] : folderName(cwd)));
  const sources = [...folders, workspaceName, reading?.autoTitle ?? []].flat();
  const isDefault = (name: string): boolean => sources.some((text) => isDerivedFrom(name, text));
  const namedBy = isDefault(terminal.name) ? 'default' : 'user';
  if (terminal.kind === 'plain') return { ...terminal, namedBy };
  // A team calls a member by its name, and its worktree is mostly named after it.
  if (terminal.roleId ?? terminal.baseBranch) return { ...terminal, namedBy: 'user' };
  // Those releases gave the agent the terminal's name at every launch.
  const written = reading?.name ?? terminal.name;
  return { ...terminal, namedBy, ...(isDefault(written) && { ignoredName: written }) };
}

function namesOf(terminal: SavedTerminal): AgentTerminal['conversationNames'] {
  if (terminal.kind === 'plain') return undefined;
  const { conversationNames, session } = terminal;
  return conversationNames?.sessionId === session?.id ? conversationNames : undefined;
}
