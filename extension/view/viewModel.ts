import type { DashboardState } from '../../shared/protocol';
import type { Outcomes } from '../restore/outcomes';
import type { LiveSessions } from '../sessions/liveSessions';
import type { SessionTracker } from '../sessions/tracker';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { Deferred } from '../system/scheduling';
import type { OtherWindows } from '../windows/otherWindows';
import type { ThisWindow } from '../windows/thisWindow';
import { allTerminals } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Branches } from './branches';
import { buildView } from './buildView';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly liveSessions: LiveSessions;
  readonly tracker: SessionTracker;
  readonly outcomes: Outcomes;
  readonly branches: Branches;
}

/** Says when the dashboard's state may have changed, once for a burst, and builds it on request. */
export class ViewModel implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #notify = new Deferred(0, () => this.#changed.fire());
  readonly #subscriptions: Disposable;

  constructor(private readonly parts: Parts) {
    const { store, otherWindows, tracker, outcomes, branches } = parts;
    const followFolders = (): void =>
      branches.follow(new Set(allTerminals(store.workspaces).map(({ terminal }) => terminal.cwd)));
    followFolders();
    // The tracker speaks for the store, the window and the live sessions, once it has matched them up.
    const sources = [tracker, otherWindows, outcomes, branches];
    this.#subscriptions = disposeTogether(
      store.onDidChange(followFolders),
      ...sources.map(({ onDidChange }) => onDidChange(() => this.#notify.request())),
    );
  }

  build(): DashboardState {
    const { store, window, otherWindows, liveSessions, tracker, outcomes, branches } = this.parts;
    return buildView({
      workspaces: store.workspaces,
      isReadOnly: (id) => store.isReadOnly(id),
      storeProblems: store.problems,
      activeWorkspaceId: window.activeWorkspaceId,
      open: new Map(window.terminals.map((terminal) => [terminal.id, terminal])),
      elsewhere: otherWindows.holdings,
      matches: tracker.matches,
      live: liveSessions.all,
      agentProblems: liveSessions.problems,
      outcomes: outcomes.all,
      branches: branches.byFolder,
      now: Date.now(),
    });
  }

  dispose(): void {
    this.#notify.cancel();
    this.#subscriptions.dispose();
  }
}
