import type { SavedTerminal, Workspace } from '../../shared/model';

interface Named {
  readonly id: string;
  readonly name: string;
}

export interface Located {
  readonly workspace: Workspace;
  readonly terminal: SavedTerminal;
}

const comparable = (name: string): string => name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

export function sameName(first: string, second: string): boolean {
  return comparable(first) === comparable(second);
}

/** The one with this id, else all with this name. */
export function findByReference<Item extends Named>(items: readonly Item[], reference: string): Item[] {
  const byId = items.filter(({ id }) => id === reference);
  return byId.length > 0 ? byId : items.filter(({ name }) => sameName(name, reference));
}

export function allTerminals(workspaces: readonly Workspace[]): Located[] {
  return workspaces.flatMap((workspace) => workspace.terminals.map((terminal) => ({ workspace, terminal })));
}

export function savedSessionIdOf(terminal: SavedTerminal | undefined): string | undefined {
  return terminal?.kind === 'agent' ? terminal.session?.id : undefined;
}

/** The terminals that have this conversation saved, those of the most recent workspace first. */
export function holdersOf(sessionId: string, workspaces: readonly Workspace[]): Located[] {
  return allTerminals(mostRecentFirst(workspaces)).filter(
    ({ terminal }) => savedSessionIdOf(terminal) === sessionId,
  );
}

/** `shop`, then `shop 2`, `shop 3`. */
export function unusedName(wanted: string, taken: readonly Named[]): string {
  let name = wanted;
  for (let count = 2; taken.some((item) => sameName(item.name, name)); count++) name = `${wanted} ${count}`;
  return name;
}

export function mostRecentFirst(workspaces: readonly Workspace[]): Workspace[] {
  return workspaces.toSorted((a, b) => b.lastActiveAt - a.lastActiveAt || a.name.localeCompare(b.name));
}

export function terminalIdsOf({ terminals }: Workspace): string[] {
  return terminals.map(({ id }) => id);
}

/** A start command belongs to the folder that it was typed in, wherever the shell has gone since. */
export function launchFolderOf(terminal: SavedTerminal): string {
  return (terminal.kind === 'plain' && terminal.startCommand && terminal.startFolder) || terminal.cwd;
}

/** By session id. Of several terminals that have one conversation saved, the most recently used workspace's. */
export function holdersBySession(workspaces: readonly Workspace[]): Map<string | undefined, Located> {
  const oldestFirst = allTerminals(mostRecentFirst(workspaces)).reverse();
  return new Map(oldestFirst.map((located) => [savedSessionIdOf(located.terminal), located]));
}
