import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import type { HeldAgents } from '../keepAlive/heldAgents';
import type { SessionTracker } from '../sessions/tracker';
import { messageOf, type ReportError } from '../system/errors';
import { isFolder } from '../system/files';
import { Queue } from '../system/scheduling';
import { notifyFailure, type Ui } from '../system/ui';
import type { Leftovers } from '../terminals/leftovers';
import type { Origin, Outcomes } from '../terminals/outcomes';
import { busyMessage } from '../terminals/progress';
import type { Reattacher } from '../terminals/reattacher';
import type { StartCommandRunner } from '../terminals/startCommands/runner';
import { isUnseen, type OpenTerminal, type RunRef } from '../windows/openTerminal';
import type { Shells } from '../windows/shells';
import type { TabSpec } from '../windows/tabs';
import { type Unstarted, unstartedOf } from '../windows/terminalState';
import type { ThisWindow } from '../windows/thisWindow';
import { changePlain } from '../workspaces/edits';
import { launchFolderOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';
import { settleAccount } from './accountQuestion';
import { askStart } from './agentQuestions';
import type { Claim, ClaimedPlan, LaunchExecutor } from './executor';
import type { Launches } from './launcher';
import type { AccountDoubt, RestoreQuestion } from './planRestore';
import { mayRepeat, mayRetryPlain, requestAgain, whenEndsUnstarted } from './plainRetry';
import { type LaunchOptions, type Prepared, tabSpecOf } from './prepareLaunch';
import type { RefusedFlags } from './refusedFlags';
import { type LaunchRequest, LaunchRequests } from './requests';
import { type RestoreRequest } from './restoreFacts';
import { askDespiteRunning } from './runningQuestion';
import { outcomeOf, outcomeOfDeclining } from './stepOutcomes';

interface Parts {
  readonly store: WorkspaceStore;
  readonly window: ThisWindow;
  readonly shells: Shells;
  readonly tracker: SessionTracker;
  readonly reattacher: Reattacher;
  readonly leftovers: Leftovers;
  readonly executor: LaunchExecutor;
  readonly launcher: Launches;
  readonly heldAgents: Pick<HeldAgents, 'take'>;
  readonly refusedFlags: RefusedFlags;
  readonly outcomes: Outcomes;
  readonly startCommands: StartCommandRunner;
  readonly reportError: ReportError;
  readonly targets: Pick<Targets, 'pickFolder'>;
  readonly userHome: string;
  readonly ui: Ui;
}

/** Restores saved terminals into this window's tabs: launches what it can, then asks about what is left. */
export class Restorer {
  readonly #requests: LaunchRequests;
  /** The editor shows one picker at a time, and a second would cancel the first. */
  readonly #asking = new Queue();

  constructor(private readonly parts: Parts) {
    this.#requests = new LaunchRequests(parts.store);
  }

  /** For the terminal's next launch. */
  request(terminalId: string, request: LaunchRequest): void {
    this.#requests.set(terminalId, request);
  }

  /** Like `relaunch`, and a line that has been waiting for a prompt is typed now. It is the row's Start. */
  async start(terminalIds: readonly string[]): Promise<void> {
    const overdue = terminalIds.filter((id) => this.#unstarted(id) === 'overdue');
    for (const id of overdue) this.parts.window.get(id)?.tab?.assumeReady();
    await this.relaunch(terminalIds.filter((id) => !overdue.includes(id)));
  }

  /** Like `restore`, but a terminal that is open with no agent left in it is replaced. */
  async relaunch(terminalIds: readonly string[]): Promise<void> {
    const { window, store, shells } = this.parts;
    const busy: OpenTerminal[] = [];
    for (const id of terminalIds) {
      const open = window.get(id);
      const stopped = open?.run.phase === 'exited' || open?.run.phase === 'shell';
      // `restore` replaces one that was never started, and a busy one then holds up no other.
      if (!stopped || !open.shell || unstartedOf(open) || store.locate(id)?.terminal.kind !== 'agent')
        continue;
      if (await shells.isBusy(open.shell)) busy.push(open);
      // Typing into the old shell could complete a half-written command.
      else window.close(open);
    }
    const free = terminalIds.filter((id) => !busy.some((open) => open.id === id));
    await this.restore(free);
    if (busy.length > 0) throw new Error(busy.map(busyMessage).join(' '));
  }

  /**
   * Resolves when every question is answered, and every command is typed or overdue. `outcomes` has the results.
   * A terminal that an earlier call is still planning or asking about is left to that call.
   */
  async restore(terminalIds: readonly string[], origin: Origin = {}): Promise<void> {
    const free = terminalIds.filter((id) => this.parts.outcomes.all.get(id)?.kind !== 'pending');
    if (free.length > 0) await this.#restore(free, origin);
  }

  async #restore(
    terminalIds: readonly string[],
    origin: Origin,
    plain?: LaunchOptions['plain'],
  ): Promise<void> {
    const { executor, outcomes, reattacher, tracker, leftovers, startCommands, reportError } = this.parts;
    for (const id of terminalIds) outcomes.set(id, { ...origin, kind: 'pending' });
    let plan: ClaimedPlan;
    try {
      await reattacher.whenSettled(terminalIds);
      await this.parts.heldAgents.take(terminalIds);
      await this.#closeAbandoned(terminalIds);
      await tracker.whenClosedSessionsEnd();
      plan = await executor.claim(() => this.#requestsFor(terminalIds), 'tab');
    } catch (error) {
      for (const id of terminalIds) outcomes.set(id, { kind: 'failed', reason: messageOf(error) });
      return;
    }

    outcomes.dismiss(terminalIds.filter((id) => !plan.steps.some(({ terminal }) => terminal.id === id)));
    for (const step of plan.steps) outcomes.set(step.terminal.id, { ...origin, ...outcomeOf(step) });
    const ready: (() => Promise<void>)[] = [];
    const opening: string[] = [];
    for (const step of plan.steps) {
      const held = step.action === 'reattach' ? this.parts.window.get(step.terminal.id) : undefined;
      if (held && isUnseen(held)) {
        const spec = await this.#specToAttach(step.terminal);
        ready.push(() => this.#untilOverdue(held.id, this.#attach(held, spec)));
        opening.push(held.id);
      }
      const claim = plan.claims.find((each) => each.step === step);
      if (!claim) continue;
      const { run } = claim;
      const fail = this.#failureOf(run);
      const prepared = await this.#prepare(claim, plain).catch(fail);
      if (!prepared) continue;
      ready.push(() => this.#untilOverdue(run.id, this.#launch(run, prepared, origin).catch(fail)));
      opening.push(run.id);
    }
    await leftovers.clearFor(opening);
    const launched = Promise.all(ready.map((launch) => launch()));
    // Nothing waits for the user to trust a command.
    startCommands.runIn(opening).catch(reportError);
    await Promise.all([
      launched,
      ...plan.steps.flatMap((step) =>
        step.action === 'ask' ? [this.#ask(step.terminal, step.question)] : [],
      ),
    ]);
  }

  /** Gives an agent that runs without a tab one, even if no workspace has it any more. It starts nothing. */
  async attach(terminalId: string, name: string): Promise<void> {
    const { heldAgents, window, store, launcher, userHome } = this.parts;
    await heldAgents.take([terminalId]);
    const [open, saved] = [window.get(terminalId), store.locate(terminalId)?.terminal];
    if (!open?.holder) throw new Error(l10n.t('"{0}" no longer runs without a tab.', name));
    await launcher.attach(open, saved ? await this.#specToAttach(saved) : { name, cwd: userHome, env: {} });
    window.current(open)?.tab?.focus();
  }

  /** Its folder may have gone while it ran. */
  async #specToAttach(terminal: SavedTerminal): Promise<TabSpec> {
    const spec = tabSpecOf(terminal, this.parts.store);
    return (await isFolder(spec.cwd)) ? spec : { ...spec, cwd: this.parts.userHome };
  }

  async #attach(run: RunRef, spec: TabSpec): Promise<void> {
    const { launcher, ui } = this.parts;
    await launcher.attach(run, spec).catch((error: unknown) => notifyFailure(ui, error));
  }

  /** The user may have half written a command in such a shell, so a new one takes its place. */
  async #closeAbandoned(terminalIds: readonly string[]): Promise<void> {
    const { window, shells } = this.parts;
    for (const id of terminalIds) {
      const open = window.get(id);
      if (open?.shell && unstartedOf(open) === 'abandoned' && !(await shells.isBusy(open.shell)))
        window.close(open);
    }
  }

  /** The launch goes on waiting for its prompt, and holds up no caller. */
  #untilOverdue(terminalId: string, launched: Promise<void>): Promise<void> {
    return new Promise((resolve) => {
      const watch = this.parts.window.onDidChange(() => {
        if (this.parts.window.get(terminalId)?.unstarted === 'overdue') resolve();
      });
      void launched.then(resolve).finally(() => watch.dispose());
    });
  }

  #unstarted(terminalId: string): Unstarted | undefined {
    const open = this.parts.window.get(terminalId);
    return open && unstartedOf(open);
  }

  #requestsFor(terminalIds: readonly string[]): RestoreRequest[] {
    return terminalIds.flatMap((id) => {
      const terminal = this.parts.store.locate(id)?.terminal;
      const { start: chosen, onlyConfirmed, inOwnAccount, evenIfRunning } = this.#requests.get(id) ?? {};
      return terminal ? [{ terminal, chosen, onlyConfirmed, inOwnAccount, evenIfRunning }] : [];
    });
  }

  async #prepare(claim: Claim, plain: LaunchOptions['plain']): Promise<Prepared> {
    const request = this.#requests.get(claim.run.id);
    const prepared = await this.parts.executor.prepare(claim, { once: request?.once, plain });
    // The id that a new conversation has just been given must not make its own request lapse.
    if (request) this.request(claim.run.id, request);
    return this.parts.launcher.fit(claim.run, prepared);
  }

  async #launch(run: RunRef, prepared: Prepared, origin: Origin): Promise<void> {
    const { window, launcher, refusedFlags, outcomes, reportError } = this.parts;
    const request = this.#requests.get(run.id);
    whenEndsUnstarted(window, run, (plain) => {
      // For the next try, be that ours or the user's Retry.
      if (request && mayRepeat(request)) this.request(run.id, requestAgain(request, prepared));
      if (!plain) return;
      refusedFlags.forget();
      if (!mayRetryPlain(prepared, request, plain.said)) return;
      // Before anyone sees the failure. Typing into the old shell could complete what the user has typed ahead.
      outcomes.set(run.id, { ...origin, kind: 'pending' });
      window.close(run);
      this.#restore([run.id], origin, plain).catch(reportError);
    });
    if (await launcher.launch(run, prepared)) this.#requests.delete(run.id);
  }

  async #ask(terminal: SavedTerminal, question: RestoreQuestion | AccountDoubt): Promise<void> {
    const { outcomes, window } = this.parts;
    try {
      const answered = await this.#asking.run(
        async () => !window.get(terminal.id) && this.#takeAnswer(terminal, question),
      );
      if (answered) await this.#restore([terminal.id], {});
      else outcomes.set(terminal.id, outcomeOfDeclining(terminal, question));
    } catch (error) {
      outcomes.set(terminal.id, { kind: 'failed', reason: messageOf(error) });
    }
  }

  async #takeAnswer(terminal: SavedTerminal, question: RestoreQuestion | AccountDoubt): Promise<boolean> {
    const { targets, ui, store } = this.parts;
    if (typeof question === 'object' || question === 'may-run') {
      const earlier = this.#requests.get(terminal.id);
      const request = await (question === 'may-run'
        ? askDespiteRunning(terminal, earlier, ui)
        : settleAccount(terminal, question, earlier, this.parts));
      if (request) this.request(terminal.id, request);
      return request !== undefined;
    }
    if (question === 'folder') {
      const cwd = await targets.pickFolder(
        l10n.t('The folder of "{0}" is gone: {1}', terminalTitle(terminal), launchFolderOf(terminal)),
      );
      if (cwd === undefined) return false;
      await store.updateTerminal(terminal.id, (saved) =>
        changePlain({ startFolder: undefined })({ ...saved, cwd }),
      );
      return true;
    }
    const start = await askStart(terminal, question, ui);
    if (!start) return false;
    const once = this.#requests.get(terminal.id)?.once ?? [];
    this.request(terminal.id, { start, once, onlyConfirmed: question === 'confirm-conversation' });
    return true;
  }

  /** One terminal's failure frees its claim and stops no other. It is not told once the user has moved on. */
  #failureOf(run: RunRef): (error: unknown) => undefined {
    const { window, outcomes } = this.parts;
    const outcome = outcomes.all.get(run.id);
    return (error) => {
      const isWanted = window.current(run) !== undefined || outcomes.all.get(run.id) === outcome;
      window.close(run);
      if (isWanted) outcomes.set(run.id, { kind: 'failed', reason: messageOf(error) });
    };
  }
}
