import type { AgentSettings } from '../agents/settings';
import {
  type EndedHolder,
  type Holder,
  type Holders,
  HUNG_UP,
  type Parting,
  type Terms,
} from '../holder/port';
import type { LiveSessions } from '../sessions/liveSessions';
import type { HeldOutput } from '../sessions/shownModes';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter, onChangeOf } from '../system/events';
import { ancestorsOf, isAlive, type Processes } from '../system/processes';
import { coalesce, Queue, Throttle } from '../system/scheduling';
import { isUnseen, type OpenTerminal, type RunRef } from '../windows/openTerminal';
import type { OtherWindows } from '../windows/otherWindows';
import type { PresencePublisher } from '../windows/publisher';
import type { Shells, TabShell } from '../windows/shells';
import { isRunning } from '../windows/terminalState';
import type { ThisWindow } from '../windows/thisWindow';
import { savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { tabTitle } from '../workspaces/titles';
import { type ChoiceParts, isToBeKept } from './choice';
import { type EndingParts, isFailure, noteFailure } from './endings';
import { KeptHolder } from './keptHolder';
import { planKeeping, staysOf } from './planKeeping';
import { holdersOfTerminals, Stops } from './stops';

interface Parts extends ChoiceParts, EndingParts {
  readonly holders: Holders;
  readonly isBackground: boolean;
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly presence: PresencePublisher;
  readonly shells: Shells;
  readonly liveSessions: Pick<LiveSessions, 'refresh'>;
  readonly processes: Processes;
  readonly settings: Pick<AgentSettings, 'keepsAlive' | 'onDidChange'>;
  readonly reportError: ReportError;
}

/** A client also goes when its tab is closed, of which the editor tells a moment later. */
const CLIENT_GONE_MS = 2000;

/** Makes the machine's holders this peer's open terminals, as far as no other peer has them. */
export class HeldAgents implements Disposable {
  readonly #printed = new Emitter<HeldOutput>();
  readonly onDidPrint = this.#printed.event;
  readonly #reviewed = new Emitter();
  readonly onDidReview = this.#reviewed.event;
  /** By holder id. */
  readonly #kept = new Map<string, KeptHolder>();
  /** Ids of the runs that wait for a client in a new tab. */
  readonly #attaching = new Set<number>();
  readonly #stops: Stops;
  /** Ids of the terminals whose agents were found stopped on the user's word. */
  readonly #stoppedIds = new Set<string>();
  readonly #turns = new Queue();
  readonly #again = new Throttle(CLIENT_GONE_MS, () => this.#reviewSoon());
  readonly #subscriptions: Disposable;
  #living: readonly Holder[] = [];
  #hasSeenAny = false;
  #disposed = false;

  constructor(private readonly parts: Parts) {
    const { holders, window, otherWindows, shells, store, settings } = parts;
    this.#stops = new Stops(holders, parts.reportError);
    const soon = (): void => this.#reviewSoon();
    const ifAny = (): void => {
      if (this.#living.length > 0) soon();
    };
    const runs = (): unknown =>
      window.terminals.map((open) => [
        open.runId,
        open.run.phase,
        open.shell,
        open.readsTab,
        isToBeKept(open.id, parts),
      ]);
    const isOfInterest = (): boolean =>
      this.#living.length > 0 ||
      window.terminals.some(({ id, unkept }) => unkept === true || isToBeKept(id, parts));
    this.#subscriptions = disposeTogether(
      holders.watch(soon),
      ...[window, store, settings].map(({ onDidChange }) =>
        onChangeOf(runs, onDidChange)(() => isOfInterest() && soon()),
      ),
      otherWindows.onDidChange(ifAny),
      shells.onDidIdentify(ifAny),
      window.onDidClose((open) => this.#stopWith(open)),
    );
  }

  /** A living holder, or one that has ended. */
  get hasSeenAny(): boolean {
    return this.#hasSeenAny;
  }

  /** The terminals that a stop of the editor has not cost: their agents live, or the user has stopped them since. */
  async accountedFor(): Promise<string[]> {
    await this.review();
    return [
      ...this.#living.flatMap(({ terminalId, stopping }) => (stopping ? [] : terminalId)),
      ...this.#stoppedIds,
    ];
  }

  heldElsewhere(): Promise<string[]> {
    return this.parts.holders.heldElsewhere();
  }

  /** The processes between this terminal's shell and its held agent. Empty until its tab shows that. */
  clientLineOf(terminalId: string): readonly number[] {
    return this.#kept.get(this.parts.window.get(terminalId)?.holder?.id ?? '')?.clientLine ?? [];
  }

  readonly review = coalesce(() => this.#turns.run(() => this.#review([])));

  /** Takes these terminals' agents from whichever peer has them without a tab, and waits for any that is stopping. */
  async take(terminalIds: readonly string[]): Promise<void> {
    const { holders } = this.parts;
    await this.#stops.settled;
    const { living } = await holders.read();
    const wanted = holdersOfTerminals(living, terminalIds);
    if (wanted.length === 0) return;
    await Promise.all(wanted.filter(({ stopping }) => stopping).map(({ id }) => holders.stop(id)));
    await this.#turns.run(() => this.#review(this.parts.isBackground ? [] : wanted.map(({ id }) => id)));
  }

  /** Keeps the run's tab for it while `attach` brings a client there. */
  async whileAttaching({ runId }: RunRef, attach: () => Promise<void>): Promise<void> {
    this.#attaching.add(runId);
    try {
      await attach();
    } finally {
      this.#attaching.delete(runId);
      this.#reviewSoon();
    }
  }

  /** Whoever keeps them. Resolves once they have ended. */
  async stop(terminalIds: readonly string[]): Promise<void> {
    const { holders, window, liveSessions } = this.parts;
    for (const id of terminalIds) window.close(window.get(id));
    const { living } = await holders.read();
    const wanted = holdersOfTerminals(living, terminalIds);
    await Promise.all([this.#stops.settled, ...wanted.map(({ id }) => holders.stop(id))]);
    await liveSessions.refresh();
  }

  /** A stop that has begun is seen through, and every other agent runs on. */
  async close(): Promise<void> {
    await this.#stops.settled;
    // In its turn, or a review under way could take a holder after this and keep it from the next window.
    await this.#turns.run(() => {
      for (const { keeper } of this.#kept.values()) keeper.dispose();
      this.#kept.clear();
      return Promise.resolve();
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.#again.cancel();
    this.#subscriptions.dispose();
  }

  #reviewSoon(): void {
    this.review().catch(this.parts.reportError);
  }

  /** `taken` are the holders that the user wants in a tab here. */
  async #review(taken: readonly string[]): Promise<void> {
    const { holders, window, otherWindows, store, presence } = this.parts;
    // A holder is on record before its agent has a session.
    const wereLive = window.terminals.filter(({ run }) => run.phase === 'live');
    const { living, ended } = await holders.read();
    const isNews = living.some(({ id }) => !this.#living.some((known) => known.id === id));
    if (isNews || taken.length > 0) await Promise.all([otherWindows.refresh(), store.reload()]);
    this.#living = living;
    this.#hasSeenAny ||= living.length + ended.length > 0;
    for (const holder of living)
      if (!holder.stopping && !this.#disposed) await this.#seeTo(holder, taken.includes(holder.id));
    if (this.#disposed) return;
    for (const each of ended) await this.#settle(each);
    for (const run of wereLive) {
      const isUnkept = isToBeKept(run.id, this.parts) && !window.current(run)?.holder;
      window.apply(run, { type: 'keepingJudged', isUnkept });
    }
    if (living.length > 0) await presence.publish();
    this.#reviewed.fire();
  }

  async #seeTo(holder: Holder, isTaken: boolean): Promise<void> {
    const { holders, window, otherWindows, store, shells, processes } = this.parts;
    const { id, terminalId, clientPid, process } = holder;
    const clientLine =
      clientPid === undefined ? [] : [clientPid, ...(await ancestorsOf(processes, clientPid))];
    const shownIn = shells.known.find(({ shell }) => clientLine.includes(shell.pid));
    let kept = this.#kept.get(id);
    if (kept?.open) await this.#letGoOfEmptyTab(kept, shownIn);

    if (!kept?.open) {
      const plan = (): ReturnType<typeof planKeeping> =>
        planKeeping({
          holder,
          isSaved: store.locate(terminalId) !== undefined,
          shownIn: shownIn && { ...shownIn, open: window.inTab(shownIn.tab) },
          own: window.get(terminalId),
          isInOtherWindow: !kept && otherWindows.ownerOf([terminalId]) !== undefined,
        });
      if (plan().action === 'leave' || this.#stops.has(id)) return;
      const rank = shownIn || isTaken ? 'tab' : this.#rankWithoutTab;
      const terms: Terms = { rank, watches: false };
      const keeper = kept ? undefined : await holders.keep(id, terms);
      if (keeper) {
        const made = (kept = new KeptHolder(holder, keeper, terms, {
          window,
          store,
          onPrint: (each) => this.#printed.fire(each),
        }));
        this.#kept.set(id, made);
        keeper.onDidPart((parting) => this.#part(made, parting));
      }
      if (!kept) return;
      const keeping = plan();
      if (keeping.action === 'leave' || this.#stops.has(id) || this.#disposed) return;
      if (keeping.action === 'adopt' && keeping.replaces)
        void this.#release(keeping.replaces).catch(this.parts.reportError);
      const open = keeping.action === 'tie' ? keeping.open : this.#adopt(keeping.id, keeping.shownIn);
      window.apply(open, { type: 'holderFound', holder: { id, process } });
      kept.watchAfresh();
    }

    const { open } = kept;
    if (!open) return;
    kept.clientLine = shownIn?.tab === open.tab && open.tab ? clientLine : [];
    kept.setTerms({
      rank: open.tab || isTaken ? 'tab' : this.#rankWithoutTab,
      stays: staysOf(holder, open, shownIn, isToBeKept(terminalId, this.parts)),
      watches: open.readsTab !== true,
    });
  }

  get #rankWithoutTab(): Terms['rank'] {
    return this.parts.isBackground ? 'background' : 'window';
  }

  #adopt(id: string, shownIn: TabShell | undefined): OpenTerminal {
    const { window, store } = this.parts;
    const saved = store.locate(id)?.terminal;
    return window.add({
      id,
      name: saved ? tabTitle(saved) : (shownIn?.tab.name ?? ''),
      ...(shownIn && { tab: shownIn.tab, shell: shownIn.shell }),
      sessionId: savedSessionIdOf(saved),
      run: { phase: 'starting', since: Date.now() },
    });
  }

  /** Its client was killed, or another terminal has attached. */
  async #letGoOfEmptyTab(kept: KeptHolder, shownIn: TabShell | undefined): Promise<void> {
    const { open } = kept;
    const isEmpty = open?.shell && open.tab !== shownIn?.tab && !this.#attaching.has(open.runId);
    kept.unshownSince = isEmpty ? (kept.unshownSince ?? performance.now()) : undefined;
    if (!open?.shell || kept.unshownSince === undefined) return;
    if (performance.now() - kept.unshownSince < CLIENT_GONE_MS) this.#again.request();
    // A shell that has died went with its tab or its editor, and only the editor can say which.
    else if (await isAlive(this.parts.processes, open.shell)) await this.#release(open);
  }

  /** Its tab goes too, unless the user runs something else there. */
  async #release(open: OpenTerminal): Promise<void> {
    const { window, shells } = this.parts;
    window.remove(open);
    if (open.shell && !(await shells.isBusy(open.shell))) open.tab?.close();
  }

  #part(kept: KeptHolder, parting: Parting): void {
    const { window, outcomes, liveSessions, reportError } = this.parts;
    const { open } = kept;
    this.#kept.delete(kept.holder.id);
    this.#reviewSoon();
    if (!open) return;
    if (parting.why === 'displaced') {
      this.#release(open).catch(reportError);
      return;
    }
    const code = parting.why === 'exited' ? parting.code : undefined;
    const said = open.run.phase === 'starting' ? kept.complaint : undefined;
    const outcome = outcomes.all.get(open.id);
    window.apply(open, { type: 'holderEnded', code: code ?? HUNG_UP, said });
    if (isUnseen(open)) {
      // A launch that is being tried again has a new outcome by now.
      const hasFailed = code === undefined || isFailure(code);
      if (hasFailed && outcomes.all.get(open.id) === outcome)
        noteFailure(open.id, { code, said }, this.parts);
      window.remove(open);
    }
    liveSessions.refresh().catch(reportError);
  }

  /** The background peer leaves the news for a window to tell. */
  async #settle({ id, terminalId, exit }: EndedHolder): Promise<void> {
    const { holders, window, store, outcomes, isBackground } = this.parts;
    const isOutdated = !store.locate(terminalId) || window.get(terminalId) !== undefined;
    if (isBackground && !isOutdated) return;
    if (exit?.wasStopped) this.#stoppedIds.add(terminalId);
    const hasFailed = exit && !exit.wasStopped && isFailure(exit.code);
    if (hasFailed && !isOutdated && !outcomes.all.has(terminalId)) noteFailure(terminalId, exit, this.parts);
    await holders.forget(id);
  }

  #stopWith(open: OpenTerminal): void {
    const { id, runId, holder, tab } = open;
    // Its shell has failed before it showed the agent, or the editor has lost it. The user has closed nothing.
    const isBare = tab?.closed === true && !tab.commandRuns && this.clientLineOf(id).length === 0;
    if ((isBare && this.#attaching.has(runId)) || tab?.lost) return;
    if (holder) this.#stops.begin([holder.id]);
    else if (isRunning(open) && (!tab || isToBeKept(id, this.parts))) this.#stops.begin(this.#untiedOf(id));
  }

  /** A holder that has only just started. */
  async #untiedOf(terminalId: string): Promise<string[]> {
    const { living } = await this.parts.holders.read();
    return holdersOfTerminals(living, [terminalId]).flatMap(({ id }) => (this.#kept.get(id)?.open ? [] : id));
  }
}
