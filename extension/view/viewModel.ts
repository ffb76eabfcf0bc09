import type { DashboardState } from '../../shared/protocol';
import type { TerminalRow } from '../../shared/view';
import type { InstalledAgents } from '../launch/installed';
import type { Outcomes } from '../terminals/outcomes';
import type { Discovery } from '../sessions/discovery';
import type { Dismissals } from '../sessions/dismissals';
import type { LiveSessions } from '../sessions/liveSessions';
import type { SessionNavigator } from '../sessions/navigator';
import type { SessionTracker } from '../sessions/tracker';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { Throttle } from '../system/scheduling';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import { allTerminals } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Checkouts } from '../sessions/checkouts';
import { buildSessions } from './buildSessions';
import { buildView, rowOf, type ViewFacts } from './buildView';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly tracker: SessionTracker;
  readonly outcomes: Outcomes;
  readonly branches: Checkouts;
  readonly discovery: Discovery;
  readonly dismissals: Dismissals;
  readonly navigator: SessionNavigator;
  readonly installed: InstalledAgents;
  readonly homeProblems: () => readonly string[];
}

/** Says when the dashboard's state may have changed, once for a burst, and builds it on request. */
export class ViewModel implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #notify = new Throttle(0, () => this.#changed.fire());
  readonly #subscriptions: Disposable;

  constructor(private readonly parts: Parts) {
    const { store, otherWindows, tracker, outcomes, branches, discovery, dismissals, installed } = parts;
    const followFolders = (): void => {
      const saved = allTerminals(store.workspaces).map(({ terminal }) => terminal);
      branches.follow(new Set([...saved, ...discovery.all].flatMap(({ cwd }) => cwd ?? [])));
    };
    followFolders();
    // The tracker speaks for the store, the window and the live sessions, once it has matched them up.
    const sources = [tracker, otherWindows, outcomes, branches, discovery, dismissals, installed];
    this.#subscriptions = disposeTogether(
      store.onDidChange(followFolders),
      discovery.onDidChange(followFolders),
      ...sources.map(({ onDidChange }) => onDidChange(() => this.#notify.request())),
    );
  }

  rowOf(terminalId: string): TerminalRow | undefined {
    const located = this.parts.store.locate(terminalId);
    return located && rowOf(located, this.#facts());
  }

  build(): DashboardState {
    const { branches, discovery, dismissals, navigator, installed } = this.parts;
    const { workspaces, notices } = buildView(this.#facts());
    const sessions = buildSessions({
      found: discovery.all,
      placeOf: (session) => navigator.placeOf(session),
      isDismissed: (id) => dismissals.has(id),
      terminals: workspaces.flatMap(({ terminals }) => terminals),
      branches: branches.byFolder,
    });
    return { workspaces, notices, sessions, installed: installed.all };
  }

  dispose(): void {
    this.#notify.cancel();
    this.#subscriptions.dispose();
  }

  #facts(): ViewFacts {
    const { store, window, otherWindows, liveSessions, tracker, outcomes, branches } = this.parts;
    const { discovery, homeProblems } = this.parts;
    return {
      workspaces: store.workspaces,
      isReadOnly: (id) => store.isReadOnly(id),
      storeProblems: store.problems,
      activeWorkspaceId: window.activeWorkspaceId,
      open: new Map(window.terminals.map((terminal) => [terminal.id, terminal])),
      elsewhere: otherWindows.holdings,
      matches: tracker.matches,
      live: liveSessions.all,
      agentProblems: [...new Set([...liveSessions.problems, ...discovery.problems, ...homeProblems()])],
      outcomes: outcomes.all,
      branches: branches.byFolder,
      now: Date.now(),
    };
  }
}
