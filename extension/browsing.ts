import { join } from 'node:path';
import type { AgentSettings } from './agents/settings';
import type { KeptHistory } from './history/kept/keptHistory';
import type { History } from './history/port';
import { openSearch, type Search } from './history/search';
import { InstalledAgents } from './launch/installed';
import { diagnose, formatDiagnosis } from './sessions/diagnostics';
import { Dismissals } from './sessions/dismissals';
import type { LiveSessions } from './sessions/liveSessions';
import { type AgentApps, SessionNavigator } from './sessions/navigator';
import type { AgentStates } from './sessions/state/agentStates';
import { TitleSync } from './sessions/titleSync';
import type { ReportError } from './system/errors';
import { type Disposable, disposeTogether } from './system/events';
import type { Shells } from './windows/shells';
import type { WorkspaceStore } from './workspaces/store';

interface Parts {
  readonly storage: string;
  readonly sharedHome: string;
  readonly userHome: string;
  readonly settings: AgentSettings;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
  readonly history: History;
  readonly keptHistory: KeptHistory;
  readonly shells: Shells;
  readonly apps: AgentApps;
  readonly reportError: ReportError;
}

export interface Browsing extends Disposable {
  readonly history: History;
  readonly keptHistory: KeptHistory;
  readonly search: Search;

  readonly titleSync: TitleSync;
  readonly dismissals: Dismissals;
  readonly navigator: SessionNavigator;
  readonly installed: InstalledAgents;

  readonly refresh: () => Promise<void>;
  readonly diagnosis: () => Promise<string>;
}

/** Wires up the view of every session on the machine, live and past. */
export function createBrowsing(parts: Parts): Browsing {
  const { sharedHome, liveSessions, history, keptHistory } = parts;
  const cacheFolder = join(sharedHome, 'cache');
  const titleSync = new TitleSync(parts);
  const dismissals = new Dismissals();
  const installed = new InstalledAgents(parts);
  const refresh = async (): Promise<void> => {
    await Promise.all([liveSessions.rescan(), installed.refresh()]);
  };

  return {
    ...disposeTogether(
      liveSessions.onDidChange(() => dismissals.review(liveSessions.all)),
      titleSync,
    ),
    history,
    keptHistory,
    titleSync,
    dismissals,
    installed,
    refresh,
    search: openSearch({ history, cacheFolder }),
    navigator: new SessionNavigator(parts),

    async diagnosis() {
      await refresh();
      const { executableOf } = installed;
      return formatDiagnosis(
        await diagnose({
          history,
          live: liveSessions,
          executableOf,
        }),
      );
    },
  };
}
