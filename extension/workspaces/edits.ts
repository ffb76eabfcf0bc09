import type { AgentTerminal, PlainTerminal, SavedTerminal, Workspace } from '../../shared/model';

/** Pure, since it is applied to whatever is on disk when its turn comes. */
export type Edit = (workspace: Workspace) => Workspace;

export type JointEdit = (workspaces: readonly Workspace[]) => readonly Workspace[];
export type TerminalEdit = (terminal: SavedTerminal) => SavedTerminal;

export const markActive =
  (at: number): Edit =>
  (workspace) => ({ ...workspace, lastActiveAt: at });

export const changeWorkspace =
  (change: Partial<Pick<Workspace, 'name' | 'terminalLocation' | 'keepAlive' | 'muted'>>): Edit =>
  (workspace) => ({ ...workspace, ...change });

export const addTerminal =
  (terminal: SavedTerminal): Edit =>
  (workspace) => ({ ...workspace, terminals: [...workspace.terminals, terminal] });

export const editTerminal =
  (id: string, edit: TerminalEdit): Edit =>
  (workspace) => ({
    ...workspace,
    terminals: workspace.terminals.map((terminal) => (terminal.id === id ? edit(terminal) : terminal)),
  });

export const removeTerminal =
  (id: string): Edit =>
  (workspace) => ({
    ...workspace,
    terminals: workspace.terminals.filter((terminal) => terminal.id !== id),
  });

/** Undoes a removal. Each goes behind the nearest terminal that was before it in `earlier` and is still there. */
export const putBack =
  (ids: readonly string[], earlier: readonly SavedTerminal[]): Edit =>
  (workspace) => {
    const terminals = [...workspace.terminals];
    let place = 0;
    for (const terminal of earlier) {
      const index = terminals.findIndex(({ id }) => id === terminal.id);
      if (index >= 0) place = index + 1;
      else if (ids.includes(terminal.id)) terminals.splice(place++, 0, terminal);
    }
    return { ...workspace, terminals };
  };

export const changeAgent =
  (change: Partial<AgentTerminal>): TerminalEdit =>
  (terminal) =>
    terminal.kind === 'agent' ? { ...terminal, ...change } : terminal;

export const changePlain =
  (change: Partial<PlainTerminal>): TerminalEdit =>
  (terminal) =>
    terminal.kind === 'plain' ? { ...terminal, ...change } : terminal;

export type AgentFields = Omit<AgentTerminal, 'id' | 'name' | 'kind'>;

/** Whatever the terminal ran before, it now runs this agent. */
export const becomeAgent =
  (fields: AgentFields): TerminalEdit =>
  (terminal) => {
    const forgotten = {
      startCommand: undefined,
      startFolder: undefined,
      session: undefined,
      home: undefined,
      asleep: undefined,
      startedWith: undefined,
      shownMode: undefined,
    };
    return { ...terminal, ...forgotten, ...fields, kind: 'agent' };
  };

/** Its conversation stays in History. */
export const becomePlain: TerminalEdit = (terminal) => {
  const forgotten = {
    agent: undefined,
    flags: undefined,
    fullAccess: undefined,
    roleId: undefined,
    session: undefined,
    home: undefined,
    asleep: undefined,
    startedWith: undefined,
    shownMode: undefined,
    conversationNames: undefined,
    ignoredName: undefined,
    nameIsNewest: undefined,
  };
  return { ...terminal, ...forgotten, kind: 'plain' };
};

export function hasTerminal(workspace: Workspace | undefined, id: string): boolean {
  return workspace?.terminals.some((terminal) => terminal.id === id) ?? false;
}
