import * as l10n from '@vscode/l10n';
import type { Workspace } from '../../shared/model';
import { terminalAgentOf } from '../agents';
import type { Opener } from '../launch/opener';
import type { RunningLaunches } from '../launch/runningLaunches';
import { canWake, limitOf, sessionHere } from '../sessions/state/agentState';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { Throttle } from '../system/scheduling';
import { memberOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import { continueAgain, type PacedDelivery, planAroundLimit } from './atReset';
import { type DeliveryParts, DeliverySteps } from './deliverySteps';
import { asFailedForGood, isChecking, isOpen, isUnderway, type Message, withoutWaiting } from './messageFile';
import { type Delivery, isReserved } from './planDelivery';
import type { NewMessage } from './queue';

interface Parts extends DeliveryParts {
  readonly store: WorkspaceStore;
  readonly runningLaunches: RunningLaunches;
  readonly reportError: ReportError;
  readonly opener: Pick<Opener, 'open'>;
}

const TICK_MS = 500;
/** For a wait that can take days. No timer is set for its end, since timers stand still while the machine sleeps. */
const SLOW_TICK_MS = 10_000;
/** Rescans bring a round more often than this, so a longer gap was a sleep. */
const SLEEP_MS = 45_000;

/** Takes the next step for each of this window's agents that has a message under way. */
export class DeliveryLoop implements Disposable {
  readonly #soon = new Throttle(0, () => this.#round());
  readonly #tick = new Throttle(TICK_MS, () => this.#round());
  readonly #slowTick = new Throttle(SLOW_TICK_MS, () => this.#round());
  readonly #subscriptions: Disposable;
  /** Ids of the terminals that a step is under way for. */
  readonly #busy = new Set<string>();
  #disposed = false;
  #awake = { since: Date.now(), until: Date.now() };

  constructor(private readonly parts: Parts) {
    this.#followFiles();
    const soon = (): void => this.#soon.request();
    this.#subscriptions = disposeTogether(
      parts.messageFiles.onDidChange(soon),
      parts.agentStates.onDidChange(soon),
    );
  }

  dispose(): void {
    this.#disposed = true;
    this.#slowTick.cancel();
    this.#subscriptions.dispose();
  }

  #round(): void {
    const { messageFiles, reportError } = this.parts;
    if (this.#disposed) return;
    this.#awakeSince();
    this.#followFiles();
    for (const workspaceId of messageFiles.followed) {
      const open = messageFiles
        .get(workspaceId)
        .messages.filter((each) => isOpen(each) || (each.limit && this.#continueAgain(workspaceId, each.to)));
      for (const to of new Set(open.map((message) => message.to))) {
        if (this.#busy.has(to)) {
          this.#tick.request();
          continue;
        }
        this.#busy.add(to);
        this.#serve(workspaceId, to)
          .catch(reportError)
          .finally(() => this.#busy.delete(to));
      }
    }
  }

  #awakeSince(): number {
    const [{ since, until }, now] = [this.#awake, Date.now()];
    this.#awake = { since: now - until > SLEEP_MS ? now : Math.min(since, now), until: now };
    return this.#awake.since;
  }

  #continueAgain(workspaceId: string, terminalId: string): NewMessage | undefined {
    const state = this.parts.agentStates.ofTerminal(terminalId);
    return state && sessionHere(state) && continueAgain(state, this.#allTo(workspaceId, terminalId));
  }

  /** A message is followed to its end, whichever window delivers it. */
  #followFiles(): void {
    const { store, agentStates, messageFiles } = this.parts;
    const isFollowed = (workspace: Workspace): boolean =>
      workspace.roles !== undefined ||
      agentStates.placesOf(workspace).length > 0 ||
      messageFiles.get(workspace.id).messages.some(isUnderway);
    messageFiles.follow(store.workspaces.filter(isFollowed).map(({ id }) => id));
  }

  async #serve(workspaceId: string, terminalId: string): Promise<void> {
    const { agentStates, liveSessions, messageQueue } = this.parts;
    await this.#cancelOrphans(workspaceId, terminalId);
    await this.#wake(workspaceId, terminalId);
    const again = this.#continueAgain(workspaceId, terminalId);
    if (again) await messageQueue.post(workspaceId, again);
    const session = sessionHere(agentStates.ofTerminal(terminalId));
    if (!session || !this.#messagesTo(workspaceId, terminalId).some(isUnderway)) return;
    let tick = this.#tick;
    try {
      const sent = this.#messagesTo(workspaceId, terminalId).find(({ state }) => state === 'sent');
      if (sent?.sent && (await new DeliverySteps(workspaceId, sent, this.parts).confirm(sent.sent))) return;
      if ((await this.#plan(workspaceId, terminalId))?.action === 'send') await liveSessions.refresh();
      const delivery = await this.#plan(workspaceId, terminalId);
      if (delivery?.isLong) tick = this.#slowTick;
      if (delivery) await this.#carryOut(workspaceId, delivery);
    } finally {
      tick.request();
    }
  }

  /** A message wakes a sleeper in a window that has its workspace open or, if none has, where it was sent. */
  async #wake(workspaceId: string, terminalId: string): Promise<void> {
    const { agentStates, messageQueue, opener } = this.parts;
    const waiting = this.#messagesTo(workspaceId, terminalId).filter(isUnderway);
    const state = agentStates.ofTerminal(terminalId);
    if (!state?.saved || !canWake(state) || waiting.every((each) => isReserved(each, state))) return;
    const { workspace } = state.saved;
    const places = agentStates.placesOf(workspace).map(({ kind }) => kind);
    const isOurs =
      places.includes('tab') ||
      (!places.includes('window') && waiting.some((each) => messageQueue.wasPostedHere(each)));
    if (isOurs) await opener.open(workspace, [terminalId], { mayRunElsewhere: true });
  }

  #messagesTo(workspaceId: string, terminalId: string): Message[] {
    return withoutWaiting(this.#allTo(workspaceId, terminalId));
  }

  #allTo(workspaceId: string, terminalId: string): Message[] {
    return this.parts.messageFiles.get(workspaceId).messages.filter(({ to }) => to === terminalId);
  }

  async #plan(workspaceId: string, terminalId: string): Promise<PacedDelivery | undefined> {
    const { agentStates, runningLaunches, store } = this.parts;
    const launch = await runningLaunches.of(terminalId);
    const state = agentStates.ofTerminal(terminalId);
    const session = sessionHere(state);
    if (!state || !session) return undefined;
    const needs = terminalAgentOf(session.agent).inbox?.needs;
    const recipient = {
      ...state,
      sessionId: session.id,
      limit: limitOf(state),
      awakeSince: this.#awakeSince(),
      lacks: (needs === 'extras' ? launch : session.conversation) ? undefined : needs,
      hasItsTools: launch?.kind === memberOf(store.locate(terminalId))?.role.kind,
    };
    return planAroundLimit(this.#messagesTo(workspaceId, terminalId), recipient, Date.now());
  }

  async #carryOut(workspaceId: string, delivery: Delivery): Promise<void> {
    const { id, to, sent } = delivery.message;
    const steps = new DeliverySteps(workspaceId, delivery.message, this.parts);
    if (delivery.action === 'send') await steps.send();
    else if (delivery.action === 'drop')
      await this.parts.messageQueue.end(workspaceId, delivery.message, 'undelivered', delivery.reason);
    else if (!sent) await steps.hold(delivery.action === 'hold' ? delivery.reason : undefined);
    else if (delivery.action === 'recall') await steps.recall(sent);
    else if (delivery.action === 'remind')
      await (await this.parts.messageQueue.inboxOf(to, sent)).remind?.(id);
  }

  /** Nothing follows a terminal into another workspace, or out of its role. */
  async #cancelOrphans(workspaceId: string, terminalId: string): Promise<void> {
    const { store, messageFiles, messageQueue } = this.parts;
    const orphans = (): Message[] => {
      const located = store.locate(terminalId);
      const isHere = located?.workspace.id === workspaceId;
      const takes = ({ kind }: Message): boolean =>
        isHere && (kind !== 'dispatch' || memberOf(located)?.role.kind === 'worker');
      // A report that is being checked needs its worker no more.
      return this.#allTo(workspaceId, terminalId).filter(
        (message) => isOpen(message) && !isChecking(message) && !takes(message),
      );
    };
    if (orphans().length === 0) return;
    // Another window may have just added it.
    await store.reload();
    if (!store.get(workspaceId)) return;
    const ids = orphans().map(({ id }) => id);
    await messageFiles.update(workspaceId, (file) => ({
      ...file,
      messages: file.messages.map((each) =>
        ids.includes(each.id) ? (asFailedForGood(each, file.messages) ?? each) : each,
      ),
    }));
    for (const { id } of orphans())
      await messageQueue.cancel(workspaceId, id, l10n.t('The agent has left the team.'));
  }
}
