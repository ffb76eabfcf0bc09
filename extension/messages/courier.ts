import * as l10n from '@vscode/l10n';
import { agents } from '../agents';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { Deferred } from '../system/scheduling';
import { memberOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import { planAroundCutOff } from './cutOff';
import { Handover, type HandoverParts } from './handover';
import { isOpen, isUnderway, type Message } from './ledger';
import type { Delivery } from './planDelivery';

interface Parts extends HandoverParts {
  readonly store: WorkspaceStore;
  readonly reportError: ReportError;
}

const TICK_MS = 500;

/** Takes the next step for each of this window's agents that has a message under way. */
export class Courier implements Disposable {
  readonly #soon = new Deferred(0, () => this.#round());
  readonly #tick = new Deferred(TICK_MS, () => this.#round());
  readonly #subscriptions: Disposable;
  /** Ids of the terminals that a step is under way for. */
  readonly #busy = new Set<string>();
  #disposed = false;

  constructor(private readonly parts: Parts) {
    const soon = (): void => this.#soon.request();
    this.#subscriptions = disposeTogether(
      parts.ledgers.onDidChange(soon),
      parts.recipients.onDidChange(soon),
    );
  }

  dispose(): void {
    this.#disposed = true;
    this.#subscriptions.dispose();
  }

  #round(): void {
    const { ledgers, reportError } = this.parts;
    if (this.#disposed) return;
    for (const workspaceId of ledgers.followed) {
      const open = ledgers.get(workspaceId).messages.filter(isOpen);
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

  async #serve(workspaceId: string, terminalId: string): Promise<void> {
    const { recipients, liveSessions } = this.parts;
    await this.#cancelOrphans(workspaceId, terminalId);
    const session = recipients.sessionIn(terminalId);
    if (!session || !this.#messagesTo(workspaceId, terminalId).some(isUnderway)) return;
    try {
      const sent = this.#messagesTo(workspaceId, terminalId).find(({ state }) => state === 'sent');
      if (sent?.sent && (await new Handover(workspaceId, sent, this.parts).confirm(sent.sent))) return;
      if ((await this.#plan(workspaceId, terminalId))?.action === 'send') await liveSessions.refresh();
      const delivery = await this.#plan(workspaceId, terminalId);
      if (delivery) await this.#carryOut(workspaceId, delivery);
    } finally {
      this.#tick.request();
    }
  }

  #messagesTo(workspaceId: string, terminalId: string): Message[] {
    return this.parts.ledgers.get(workspaceId).messages.filter(({ to }) => to === terminalId);
  }

  async #plan(workspaceId: string, terminalId: string): Promise<Delivery | undefined> {
    const { recipients, store } = this.parts;
    const launch = await recipients.launchOf(terminalId);
    const session = recipients.sessionIn(terminalId);
    if (!session) return undefined;
    const needs = agents[session.agent].inboxNeeds;
    const recipient = {
      standing: recipients.standingOf(terminalId),
      sessionId: session.id,
      lacks: (needs === 'kit' ? launch : session.conversation) ? undefined : needs,
      hasItsTools: launch?.kind === memberOf(store.locate(terminalId))?.role.kind,
    };
    return planAroundCutOff(this.#messagesTo(workspaceId, terminalId), recipient, Date.now());
  }

  async #carryOut(workspaceId: string, delivery: Delivery): Promise<void> {
    const { id, to, sent } = delivery.message;
    const handover = new Handover(workspaceId, delivery.message, this.parts);
    if (delivery.action === 'send') await handover.send();
    else if (delivery.action === 'drop')
      await this.parts.postOffice.end(workspaceId, delivery.message, 'undelivered', delivery.reason);
    else if (!sent) await handover.hold(delivery.action === 'hold' ? delivery.reason : undefined);
    else if (delivery.action === 'recall') await handover.recall(sent);
    else if (delivery.action === 'remind') await (await this.parts.inboxOf(to, sent)).remind?.(id);
  }

  /** Nothing follows a terminal into another workspace, or out of its role. */
  async #cancelOrphans(workspaceId: string, terminalId: string): Promise<void> {
    const { store, postOffice } = this.parts;
    const orphans = (): Message[] => {
      const located = store.locate(terminalId);
      const isHere = located?.workspace.id === workspaceId;
      const takes = ({ kind }: Message): boolean =>
        isHere && (kind !== 'dispatch' || memberOf(located)?.role.kind === 'worker');
      return this.#messagesTo(workspaceId, terminalId).filter(
        (message) => isOpen(message) && !takes(message),
      );
    };
    if (orphans().length === 0) return;
    // Another window may have just added it.
    await store.reload();
    if (!store.get(workspaceId)) return;
    for (const { id } of orphans())
      await postOffice.cancel(workspaceId, id, l10n.t('The agent has left the team.'));
  }
}
