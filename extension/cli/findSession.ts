import type { History, StoredSession } from '../history/port';
import type { Session } from '../sessions/session';
import { shortList } from '../system/text';
import { allTerminals, findByReference, holdersBySession } from '../workspaces/lookup';
import type { LiveNow, Machine } from './machine';
import { warn } from './output';
import { pastRow, type SessionJson } from './rows';

/** By a terminal's name or id, or else by the start of a session's id. */
export function findNamed(machine: Machine, live: LiveNow, name: string): ReturnType<typeof findSession> {
  const terminals = findByReference(
    allTerminals(machine.workspaces).map(({ terminal }) => terminal),
    name,
  );
  const ids = new Set(terminals.flatMap(({ id }) => live.states.byTerminal.get(id)?.sessionId ?? []));
  const [id = name, other] = ids;
  if (other !== undefined)
    throw new Error(
      `${terminals.length} terminals are named "${name}". Give an id: ${shortList(terminals.map((each) => each.id))}`,
    );
  if (terminals.length > 0 && ids.size === 0) throw new Error(`The terminal "${name}" has no conversation.`);
  return findSession(machine, live, id);
}

export async function findSession(
  machine: Machine,
  { all, rows }: LiveNow,
  typed: string,
): Promise<{ row: SessionJson; stored?: StoredSession }> {
  const lookUp = async (id: string): Promise<{ row: SessionJson; stored?: StoredSession } | undefined> => {
    const live = all.find((session) => session.id === id);
    const stored = await machine.history.find(id, live?.home);
    const row = rows.find((each) => each.id === id);
    if (row) return { row, stored };
    return stored && { row: pastRow(stored, holdersBySession(machine.workspaces).get(id)), stored };
  };
  // A folder that cannot be read must not keep a shortened id from being completed.
  const exact = await lookUp(typed).catch(() => undefined);
  const found = exact ?? (await lookUp(await completeId(machine.history, all, typed)));
  if (!found) throw new Error(`No session has the id "${typed}". "ai-workspace sessions --all" lists them.`);
  return found;
}

/** An id may be cut short, or typed in another letter case. */
async function completeId(history: History, live: readonly Session[], typed: string): Promise<string> {
  const { sessions, problems } = await history.list();
  const known = new Set([...live, ...sessions.map(({ transcript }) => transcript)].map(({ id }) => id));
  const [only, ...others] = [...known].filter((id) => id.toLowerCase().startsWith(typed.toLowerCase()));
  if (others.length > 0) {
    throw new Error(
      `${others.length + 1} sessions have an id that starts with "${typed}". Give more of it: ${shortList([only ?? '', ...others])}`,
    );
  }
  if (only === undefined) problems.forEach(warn);
  return only ?? typed;
}
