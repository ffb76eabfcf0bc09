import type { SavedTerminal } from '../../shared/model';
import type { History, StoredSession } from '../history/port';
import { holdersBySession } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { conversationTitle, followNames } from '../workspaces/titles';

/** Gives a conversation the title of the terminal that has it saved, whose name the agent's files may lack. */
export function withTerminalTitles(history: History, store: Pick<WorkspaceStore, 'workspaces'>): History {
  function titler(): (session: StoredSession) => StoredSession {
    const holders = holdersBySession(store.workspaces);
    return (session) => {
      const holder = holders.get(session.transcript.id)?.terminal;
      return holder?.namedBy ? { ...session, title: titleIn(holder, session) } : session;
    };
  }

  return {
    ...history,
    async list(home) {
      const { sessions, problems } = await history.list(home);
      return { sessions: sessions.map(titler()), problems };
    },
    async find(id, home) {
      const session = await history.find(id, home);
      return session && titler()(session);
    },
  };
}

function titleIn(terminal: SavedTerminal, session: StoredSession): string | undefined {
  return conversationTitle(followNames(terminal, { ...session, sessionId: session.transcript.id }));
}
