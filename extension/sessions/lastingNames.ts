import type { SavedTerminal } from '../../shared/model';
import { findTerminalAgent, homeFolderOf } from '../agents';
import { nameInForce } from '../history/givenNames';
import type { ConversationNotes } from '../history/notes';
import type { KeptHistory } from '../history/kept/keptHistory';
import type { LiveSessions } from './liveSessions';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { allTerminals, holdersOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { conversationTitle, followNames, givenName } from '../workspaces/titles';

interface Parts {
  readonly store: WorkspaceStore;
  readonly notes: ConversationNotes;
  readonly keptHistory: KeptHistory;
  readonly liveSessions: Pick<LiveSessions, 'refresh'>;
  readonly userHome: string;
  readonly reportError: ReportError;
}

/** Brings a conversation's new name to its live row, and lets it keep the name of a terminal that is removed. */
export function followGivenNames(parts: Parts): Disposable {
  const { store, notes, liveSessions, reportError } = parts;
  const namedNow = (): SavedTerminal[] =>
    allTerminals(store.workspaces).flatMap(({ terminal }) => (givenName(terminal) ? terminal : []));
  let named = namedNow();
  return disposeTogether(
    notes.onDidChange(() => void liveSessions.refresh().catch(reportError)),
    store.onDidChange(() => {
      const [before, now] = [named, (named = namedNow())];
      const ids = new Set(now.map(({ id }) => id));
      for (const terminal of before)
        if (!ids.has(terminal.id) && !store.locate(terminal.id)) bequeath(terminal, parts).catch(reportError);
    }),
  );
}

async function bequeath(terminal: SavedTerminal, parts: Parts): Promise<void> {
  const { store, notes, keptHistory, userHome } = parts;
  if (terminal.kind !== 'agent' || !terminal.session?.recorded || !findTerminalAgent(terminal.agent)) return;
  const sessionId = terminal.session.id;
  // Another terminal has it, and would take this for a newer name than its own.
  if (holdersOf(sessionId, store.workspaces).length > 0) return;
  const home = { agent: terminal.agent, folder: homeFolderOf(terminal, userHome) };
  const stored = await keptHistory.history.find(sessionId, home);
  if (!stored) return;
  const name = nameInForce(notes.all.get(sessionId), stored) ?? stored.name;
  const title = conversationTitle(followNames(terminal, { ...stored, name, sessionId }));
  if (title === terminal.name && title !== name) await notes.rename(stored, title);
}
