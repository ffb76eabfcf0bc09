import type { Workspace } from '../../shared/model';
import type { AgentState } from '../sessions/state/agentState';
import { formatJson } from '../system/json';
import type { Machine } from './machine';
import { print, warn } from './output';
import { statusInWords } from './rows';
import { formatTable } from './table';

export async function listWorkspaces(machine: Machine, { json }: { json?: boolean }): Promise<void> {
  const { states, problems } = await machine.findLive();
  problems.forEach(warn);
  const statesOf = ({ terminals }: Workspace): AgentState[] =>
    terminals.flatMap(({ id }) => states.byTerminal.get(id) ?? []);

  if (json) {
    const terminalOf = ({ saved, agent, sessionId, cwd, status }: AgentState): object => ({
      id: saved?.terminal.id,
      name: saved?.terminal.name,
      agent,
      sessionId,
      cwd,
      status,
    });
    const all = machine.workspaces.map((each) => ({
      id: each.id,
      name: each.name,
      terminals: statesOf(each).map(terminalOf),
    }));
    return print(formatJson(all));
  }
  if (machine.workspaces.length === 0)
    return print('There is no workspace yet. Make one in the editor, or with "ai-workspace new".\n');
  const rows = machine.workspaces.flatMap((workspace) => [
    [workspace.name, '', '', ''],
    ...statesOf(workspace).map((state) => [
      `  ${state.title}`,
      state.asleep ? 'asleep' : statusInWords(state),
      state.agent ?? '',
      state.cwd ?? '',
    ]),
  ]);
  return print(formatTable([['TITLE', 'STATUS', 'AGENT', 'FOLDER'], ...rows], { 0: 'text', 3: 'path' }));
}
