import type { Label } from '../agents';
import type { Note, Notes } from './notes';
import type { History, StoredSession } from './port';

/** The name that the user gave a conversation in History, unless it has been renamed in its agent since. */
export function nameInForce(note: Note | undefined, { name }: Pick<Label, 'name'>): string | undefined {
  return name === undefined || name === note?.name?.replaces ? note?.name?.text : undefined;
}

/**
 * Such a name stands in for the agent's own. So a terminal follows it as it follows a rename in its agent, and no
 * launch finds a name to write into the agent's files.
 */
export function withGivenNames(history: History, notes: { readonly all: Notes }): History {
  function named(session: StoredSession): StoredSession {
    const name = nameInForce(notes.all.get(session.transcript.id), session);
    return name === undefined ? session : { ...session, name, title: name };
  }

  return {
    ...history,
    async list(home) {
      const { sessions, problems } = await history.list(home);
      return { sessions: sessions.map(named), problems };
    },
    async find(id, home) {
      const session = await history.find(id, home);
      return session && named(session);
    },
  };
}
