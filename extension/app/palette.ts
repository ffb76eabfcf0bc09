import type { LiveEdits } from '../changes/live/liveEdits';
import type { Recovery } from '../snapshots/recovery/recovery';
import type { Situation } from '../system/action';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter, type Event } from '../system/events';
import { Throttle } from '../system/scheduling';
import type { Proposals } from '../teams/proposals';
import type { WindowThreads } from '../threads/windowThreads';
import { situationOf } from '../view/situation';
import type { ViewModel } from '../view/viewModel';
import type { Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { hasTeam } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';

interface Parts {
  readonly viewModel: ViewModel;
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly tabs: Tabs;
  readonly recovery: Recovery;
  readonly proposals: Proposals;
  readonly threads: WindowThreads;
  readonly liveEdits: LiveEdits;
  readonly reportError: ReportError;
}

/** It builds the whole view, also with no dashboard showing, and nobody opens the palette faster. */
const DELAY_MS = 500;

/** Tells which commands make sense now. */
export class Palette implements Disposable {
  readonly #changed = new Emitter<Readonly<Record<Situation, boolean>>>();
  readonly onDidChange = this.#changed.event;
  readonly #later = new Throttle(DELAY_MS, () => this.#changed.fire(this.situation));
  readonly #subscriptions: Disposable;
  #hasThreads = false;

  constructor(private readonly parts: Parts) {
    const { viewModel, recovery, proposals, tabs, threads, liveEdits, reportError } = parts;
    const changes: Event<unknown>[] = [
      viewModel.onDidChange,
      recovery.onDidChange,
      proposals.files.onDidChange,
      tabs.onDidOpen,
      liveEdits.onDidChange,
    ];
    this.#subscriptions = disposeTogether(
      ...changes.map((changed) => changed(() => this.#later.request())),
      threads.onDidChange(() => void this.rescan().catch(reportError)),
    );
  }

  get situation(): Record<Situation, boolean> {
    const { viewModel, store, window, tabs, recovery, proposals } = this.parts;
    return situationOf(viewModel.build(), {
      hasStrayTab: tabs
        .all()
        .some((tab) => tab.origin !== 'hidden' && !store.locate(window.inTab(tab)?.id ?? '')),
      hasRecovery: recovery.state !== null,
      hasProposal: store.workspaces.some(({ id }) => proposals.of(id)),
      hasTeam: store.workspaces.some(hasTeam),
      hasThreads: this.#hasThreads,
      hasEdits: this.parts.liveEdits.tallies.some(([, { files }]) => files > 0),
    });
  }

  /** No folder is watched for threads while their tab is hidden. Once some are found, it looks no more. */
  async rescan(): Promise<void> {
    if (this.#hasThreads) return;
    this.#hasThreads = await this.parts.threads.hasAny();
    if (this.#hasThreads) this.#later.request();
  }

  dispose(): void {
    this.#later.cancel();
    this.#subscriptions.dispose();
  }
}
