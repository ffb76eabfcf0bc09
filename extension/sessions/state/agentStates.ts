import type { Workspace } from '../../../shared/model';
import { agents } from '../../agents';
import { type Disposable, disposeTogether, Emitter, type Event } from '../../system/events';
import { Throttle } from '../../system/scheduling';
import type { Outcomes } from '../../terminals/outcomes';
import type { OtherWindows } from '../../windows/otherWindows';
import type { PresencePublisher } from '../../windows/publisher';
import type { Shells } from '../../windows/shells';
import type { Tabs } from '../../windows/tabs';
import type { ThisWindow } from '../../windows/thisWindow';
import { allTerminals, type Located } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import type { AgentApps } from '../apps';
import type { Checkouts } from '../checkouts';
import type { LiveSessions } from '../liveSessions';
import type { Quotas } from '../quota/quotas';
import type { RunningSession } from '../session';
import { type AgentState, type AllStates, sessionHere } from './agentState';
import { deriveStates, type StateFacts } from './derive';
import type { Place, WindowFacts } from './places';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly presence: Pick<PresencePublisher, 'describe'>;
  readonly otherWindows: OtherWindows;
  readonly shells: Shells;
  readonly tabs: Pick<Tabs, 'allArrivedAt' | 'onDidClose'>;
  readonly liveSessions: LiveSessions;
  readonly outcomes: Outcomes;
  readonly checkouts: Checkouts;
  readonly quotas: Quotas;
  readonly apps: Pick<AgentApps, 'has'>;
}

/** Gathers the facts for `deriveStates`. A reading is never stale, and a burst of changes is told once. */
export class AgentStates implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;

  readonly #notify = new Throttle(0, () => this.#changed.fire());
  readonly #subscriptions: Disposable;
  #states: AllStates | undefined;

  constructor(private readonly parts: Parts) {
    const { store, window, otherWindows, shells, tabs, liveSessions, outcomes, checkouts } = parts;
    const followFolders = (): void => {
      const saved = allTerminals(store.workspaces).map(({ terminal }) => terminal);
      checkouts.follow(new Set([...saved, ...liveSessions.all].flatMap(({ cwd }) => cwd ?? [])));
    };
    followFolders();
    const watched = [store, window, otherWindows, liveSessions, outcomes, checkouts, parts.quotas];
    const changes: Event<unknown>[] = [
      ...watched.map(({ onDidChange }) => onDidChange),
      shells.onDidIdentify,
      tabs.onDidClose,
    ];
    this.#subscriptions = disposeTogether(
      ...changes.map((changed) => changed(() => this.invalidate())),
      store.onDidChange(followFolders),
      liveSessions.onDidChange(followFolders),
    );
  }

  get current(): AllStates {
    return (this.#states ??= deriveStates(this.#facts()));
  }

  ofTerminal(id: string): AgentState | undefined {
    return this.current.byTerminal.get(id);
  }

  ofSession(id: string): AgentState | undefined {
    return this.current.bySession.get(id);
  }

  /** The saved terminals of this window that have a session. */
  get runningHere(): { readonly saved: Located; readonly session: RunningSession }[] {
    return [...this.current.byTerminal.values()].flatMap((state) => {
      const session = sessionHere(state);
      return session && state.saved ? { saved: state.saved, session } : [];
    });
  }

  /** Where each open terminal of a workspace is. */
  placesOf({ terminals }: Workspace): Place[] {
    return terminals.flatMap(({ id }) => {
      const state = this.ofTerminal(id);
      return state?.isOpen ? state.place : [];
    });
  }

  /** Also for time passing, which makes a start slow. */
  invalidate(): void {
    this.#states = undefined;
    this.#notify.request();
  }

  dispose(): void {
    this.#notify.cancel();
    this.#subscriptions.dispose();
  }

  #facts(): StateFacts {
    const { store, presence, otherWindows, tabs, liveSessions, outcomes, checkouts, apps } = this.parts;
    const [own, now] = [presence.describe(), Date.now()];
    const others = otherWindows.all.map(({ held, alive }): WindowFacts => {
      const isReturning = held.scope === own.scope && now < tabs.allArrivedAt;
      return { presence: held, is: alive ? 'living' : isReturning ? 'returning' : 'closed' };
    });
    return {
      workspaces: store.workspaces,
      windows: [{ presence: own, is: 'here' }, ...others],
      sessions: liveSessions,
      outcomes: outcomes.all,
      checkouts: checkouts.byFolder,
      quotas: this.parts.quotas,
      apps: agents.flatMap(({ id }) => (apps.has(id) ? id : [])),
      now,
    };
  }
}
