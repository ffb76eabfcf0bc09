import type { AgentState } from '../../sessions/state/agentState';
import { shortList } from '../../system/text';
import { allTerminals, findByReference } from '../../workspaces/lookup';
import type { Machine } from '../machine';

/** Less of an id is too easily a mistyped name, and these commands cannot be taken back. */
const SHORTEST_ID = 6;

/** By a terminal's name or id, or else by the start of a session's id. Of several, the one that runs. */
export async function findAgent(machine: Machine, typed: string): Promise<AgentState> {
  const { byTerminal, bySession } = (await machine.findLive()).states;
  const name = typed.trim();
  const named = findByReference(
    allTerminals(machine.workspaces).map(({ terminal }) => terminal),
    name,
  );
  const found =
    named.length > 0
      ? named.flatMap(({ id }) => byTerminal.get(id) ?? [])
      : [...new Set([...byTerminal.values(), ...bySession.values()])].filter(
          ({ sessionId }) =>
            name.length >= SHORTEST_ID && sessionId?.toLowerCase().startsWith(name.toLowerCase()),
        );
  const running = found.filter(({ isOpen, session }) => isOpen || session);
  const [only, ...others] = running.length > 0 ? running : found;
  if (!only)
    throw new Error(
      `There is no terminal "${name}", and it is not the first ${SHORTEST_ID} or more characters of a session's id. "ai-workspace workspaces" lists them.`,
    );
  if (others.length > 0) {
    const ids = [only, ...others].map(({ saved, id }) => saved?.terminal.id ?? id);
    throw new Error(`"${name}" could mean ${ids.length} agents. Give an id: ${shortList(ids)}`);
  }
  return only;
}

export async function findTerminalId(machine: Machine, name: string): Promise<string> {
  const { saved, title } = await findAgent(machine, name);
  if (!saved) throw new Error(`"${title}" is in no workspace.`);
  return saved.terminal.id;
}
