import type { AgentTerminal, SavedTerminal, Workspace } from '../../shared/model';

/** Pure, since it is applied to whatever is on disk when its turn comes. */
export type Edit = (workspace: Workspace) => Workspace;

export const markActive =
  (at: number): Edit =>
  (workspace) => ({ ...workspace, lastActiveAt: at });

export const addTerminal =
  (terminal: SavedTerminal): Edit =>
  (workspace) => ({ ...workspace, terminals: [...workspace.terminals, terminal] });

export const editTerminal =
  (id: string, edit: (terminal: SavedTerminal) => SavedTerminal): Edit =>
  (workspace) => ({
    ...workspace,
    terminals: workspace.terminals.map((terminal) => (terminal.id === id ? edit(terminal) : terminal)),
  });

export const editAgentTerminal = (id: string, change: Partial<AgentTerminal>): Edit =>
  editTerminal(id, (terminal) => (terminal.kind === 'agent' ? { ...terminal, ...change } : terminal));
