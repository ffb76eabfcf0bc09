import { join } from 'node:path';
import { type Home, keyOfHome } from './agents';
import type { AgentSettings } from './agents/settings';
import { openHistory } from './history/history';
import type { History } from './history/port';
import { openSearch, type Search } from './history/search';
import { EditorStorages } from './history/kept/editorStorages';
import { KeptHistory } from './history/kept/keptHistory';
import { InstalledAgents } from './launch/installed';
import { diagnose, formatDiagnosis } from './sessions/diagnostics';
import { Discovery } from './sessions/discovery';
import { Dismissals } from './sessions/dismissals';
import { findHomes } from './sessions/homes';
import type { LiveSessions } from './sessions/liveSessions';
import { type AgentApps, SessionNavigator } from './sessions/navigator';
import { withTerminalTitles } from './sessions/titledHistory';
import { TitleSync } from './sessions/titleSync';
import type { ReportError } from './system/errors';
import { type Disposable, disposeTogether } from './system/events';
import type { OtherWindows } from './windows/otherWindows';
import type { PresencePublisher } from './windows/publisher';
import type { Shells } from './windows/shells';
import type { WorkspaceStore } from './workspaces/store';

interface Parts {
  readonly storage: string;
  readonly sharedHome: string;
  readonly userHome: string;
  readonly settings: AgentSettings;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly otherWindows: OtherWindows;
  readonly presence: PresencePublisher;
  readonly shells: Shells;
  readonly apps: AgentApps;
  readonly reportError: ReportError;
}

export interface Browsing extends Disposable {
  readonly history: History;
  readonly keptHistory: KeptHistory;
  readonly search: Search;
  readonly discovery: Discovery;
  readonly titleSync: TitleSync;
  readonly dismissals: Dismissals;
  readonly navigator: SessionNavigator;
  readonly installed: InstalledAgents;
  readonly homeProblems: () => readonly string[];
  readonly refresh: () => Promise<void>;
  readonly diagnosis: () => Promise<string>;
}

/** Wires up the view of every session on the machine, live and past. */
export async function createBrowsing(parts: Parts): Promise<Browsing> {
  const { storage, sharedHome, userHome, settings, liveSessions } = parts;
  const lookForHomes = (): ReturnType<typeof findHomes> =>
    findHomes({ userHome, env: process.env, further: settings.furtherHomes() });
  let configured = await lookForHomes();
  // Saved terminals and shells bring config folders of their own.
  const homes = (): Home[] => [
    ...new Map(
      [...configured.homes, ...liveSessions.observedHomes].map((home) => [keyOfHome(home), home]),
    ).values(),
  ];

  liveSessions.alsoWatch(configured.homes);

  const cacheFolder = join(sharedHome, 'cache');
  const editorStorages = new EditorStorages(sharedHome, storage);
  const keptHistory = new KeptHistory(openHistory({ homes, cacheFolder }), editorStorages, userHome);
  const history = withTerminalTitles(keptHistory.history, parts.store);
  const discovery = new Discovery({ ...parts, history });
  const titleSync = new TitleSync({ ...parts, history, discovery });
  const dismissals = new Dismissals();
  const installed = new InstalledAgents(parts);
  const refresh = async (): Promise<void> => {
    configured = await lookForHomes();
    liveSessions.alsoWatch(configured.homes);
    await Promise.all([discovery.refresh(), installed.refresh()]);
  };

  return {
    ...disposeTogether(
      discovery.onDidChange(() => dismissals.review(discovery.all)),
      discovery,
      titleSync,
    ),
    history,
    keptHistory,
    titleSync,
    discovery,
    dismissals,
    installed,
    refresh,
    search: openSearch({ history, cacheFolder }),
    navigator: new SessionNavigator({ ...parts, discovery }),
    homeProblems: () => configured.problems,
    async diagnosis() {
      await refresh();
      const { executableOf } = installed;
      return formatDiagnosis(
        await diagnose({
          homeProblems: configured.problems,
          history,
          live: discovery,
          executableOf,
        }),
      );
    },
  };
}
