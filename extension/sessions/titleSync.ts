import { isDeepStrictEqual } from 'node:util';
import type { AgentTerminal, SavedTerminal } from '../../shared/model';
import { findTerminalAgent, homeFolderOf, type Label, type Start } from '../agents';
import type { History } from '../history/port';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { paced } from '../system/pace';
import { coalesce } from '../system/scheduling';
import { allTerminals, savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { followNames, launchName, type NameReading, withNameOrigin } from '../workspaces/titles';
import type { LiveSessions } from './liveSessions';

interface Parts {
  readonly store: WorkspaceStore;
  readonly history: Pick<History, 'find'>;
  /** Without them it follows nothing, and only names launches. */
  readonly liveSessions?: Pick<LiveSessions, 'all' | 'onDidChange'>;
  readonly userHome: string;
  readonly reportError: ReportError;
}

/** By terminal id. Undefined for a terminal that has no conversation to read. */
type Readings = ReadonlyMap<string, NameReading | undefined>;

/** Saves what each terminal's conversation is called, so that its row and its tab have a title while it is closed too. */
export class TitleSync implements Disposable {
  readonly #subscriptions: Disposable;
  /** By terminal id, what was last acted on. Two windows that saved every disagreement would undo each other. */
  #handled = new Map<string, unknown>();

  constructor(private readonly parts: Parts) {
    const sync = (): void => void this.sync().catch(parts.reportError);
    const { store, liveSessions } = parts;
    this.#subscriptions = disposeTogether(
      ...(liveSessions ? [store.onDidChange(sync), liveSessions.onDidChange(sync)] : []),
    );
    if (liveSessions) sync();
  }

  /** Follows live conversations. Any other is read once, and again after it has run. */
  readonly sync = coalesce(async () => {
    const { store, liveSessions } = this.parts;
    const live = new Map(liveSessions?.all.map((found) => [found.id, found]));
    const handled = new Map<string, unknown>();
    const readings = new Map<string, NameReading | undefined>();
    for (const { terminal } of allTerminals(store.workspaces)) {
      const sessionId = savedSessionIdOf(terminal);
      const found = live.get(sessionId ?? '');
      const reading = found && { ...readingOf(found.id, found), nameWasTaken: found.nameWasTaken };
      const state = { sessionId, reading };
      handled.set(terminal.id, state);
      if (isDeepStrictEqual(state, this.#handled.get(terminal.id))) continue;
      try {
        readings.set(terminal.id, reading ?? (await this.#read(terminal)));
      } catch {
        // History says why a transcript cannot be read. The terminal keeps its title meanwhile.
      }
    }
    this.#handled = handled;
    await this.#save(readings);
  });

  /** The name to give the agent, if any. The conversation is read again, since it can be renamed anywhere. */
  async nameForLaunch(terminal: AgentTerminal, start: Start): Promise<string | undefined> {
    let reading: NameReading | undefined;
    try {
      reading = await this.#read(terminal);
    } catch {
      // A conversation that cannot be read may have a newer name.
      if (start.kind !== 'new') return undefined;
    }
    await this.#save(new Map([[terminal.id, reading]]));
    const saved = this.parts.store.locate(terminal.id)?.terminal;
    return saved?.kind === 'agent' ? launchName(saved, start) : undefined;
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #read(terminal: SavedTerminal): Promise<NameReading | undefined> {
    if (terminal.kind === 'plain' || !terminal.session || !findTerminalAgent(terminal.agent))
      return undefined;
    const { history, userHome } = this.parts;
    const home = { agent: terminal.agent, folder: homeFolderOf(terminal, userHome) };
    const stored = await history.find(terminal.session.id, home);
    return stored && readingOf(terminal.session.id, stored);
  }

  /** One edit for each workspace, since the first start after an upgrade changes every terminal. */
  async #save(readings: Readings): Promise<void> {
    const { store } = this.parts;
    const pace = paced();
    for (const { id, name, terminals } of store.workspaces) {
      const follow = (terminal: SavedTerminal): SavedTerminal => {
        if (!readings.has(terminal.id)) return terminal;
        const reading = readings.get(terminal.id);
        const marked = withNameOrigin(terminal, name, reading);
        return reading ? followNames(marked, reading) : marked;
      };
      if (isDeepStrictEqual(terminals.map(follow), terminals)) continue;
      store.updateSoon(id, (workspace) => ({ ...workspace, terminals: workspace.terminals.map(follow) }));
      await pace();
    }
  }
}

function readingOf(sessionId: string, { name, autoTitle, cwd }: Label): NameReading {
  return { sessionId, name, autoTitle, cwd };
}
