import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { findTerminalAgent } from '../agents';
import type { LiveSessions } from '../sessions/liveSessions';
import { sessionHere } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { messageOf } from '../system/errors';
import type { AuditLog } from './auditLog';
import {
  changeMessage,
  markArrived,
  markSent,
  type Message,
  type MessageFiles,
  type Sent,
} from './messageFile';
import type { MessageQueue } from './queue';
import { envelopeOf, markerOf } from './wording';

export interface DeliveryParts {
  readonly messageFiles: MessageFiles;
  readonly audit: AuditLog;
  readonly messageQueue: MessageQueue;
  readonly liveSessions: LiveSessions;
  readonly agentStates: AgentStates;
}

/** An agent writes a message down a moment after it has taken it. */
const WRITING_MS = 3000;

/** The steps of one message's delivery. It arrives once, and counts as delivered only when the transcript has it. */
export class DeliverySteps {
  constructor(
    private readonly workspaceId: string,
    private readonly message: Message,
    private readonly parts: DeliveryParts,
  ) {}

  async send(): Promise<void> {
    const { agentStates, messageFiles, messageQueue } = this.parts;
    const { id, to } = this.message;
    const session = sessionHere(agentStates.ofTerminal(to));
    if (!session) return;
    const { agent, homeFolder, id: sessionId } = session;
    const sent = { at: Date.now(), agent, homeFolder, sessionId, inInbox: false };
    const inbox = await messageQueue.inboxOf(to, sent);
    const change = { state: 'sent', sent, reason: undefined, untakenAt: undefined } as const;
    if (!(await messageFiles.update(this.workspaceId, markSent(this.message, change)))) return;
    // A failure may come after the inbox has the message, so it too is left to the transcript to settle.
    const reason = await inbox.put(id, envelopeOf(this.message)).then(() => undefined, messageOf);
    const isStillWanted = await this.#change('sent', { sent: { ...sent, inInbox: true }, reason });
    if (!isStillWanted) await inbox.withdraw(id);
  }

  /** It is queued again only if it never left the inbox, or never got there. */
  async recall(sent: Sent): Promise<void> {
    const { agentStates, messageQueue } = this.parts;
    const { id, to, reason } = this.message;
    const withdrawn = await (await messageQueue.inboxOf(to, sent)).withdraw(id).catch(() => undefined);
    if (!withdrawn) {
      await delay(WRITING_MS);
      // A busy agent may have taken it, and keep it in mind until its turn ends.
      if ((await this.confirm(sent)) || agentStates.ofTerminal(to)?.phase !== 'resting') return;
      if (withdrawn === false && sent.inInbox && this.message.mayResend) {
        await this.#change('sent', { state: 'queued', sent: undefined, mayResend: undefined });
        return;
      }
      if (sent.inInbox || withdrawn === undefined) {
        const fate =
          withdrawn === undefined
            ? l10n.t('It is not in the transcript and could not be taken back, so it may still arrive.')
            : l10n.t('It never showed up in the transcript, and was not sent again.');
        return messageQueue.end(
          this.workspaceId,
          this.message,
          'undelivered',
          [fate, reason].filter(Boolean).join(' '),
        );
      }
    }
    // After the clock is set back, there is no telling how long it lay there.
    const wasIgnored =
      sent.inInbox && sent.at <= Date.now() && sent.sessionId === sessionHere(agentStates.ofTerminal(to))?.id;
    const held = wasIgnored
      ? { untakenAt: Date.now(), reason: findTerminalAgent(sent.agent)?.inbox?.whyNotTaken() }
      : {};
    await this.#change('sent', { state: 'queued', sent: undefined, ...held });
  }

  /** The conversation may have changed since it was sent, as by `/clear`. */
  async confirm(sent: Sent): Promise<boolean> {
    const { messageFiles, audit, agentStates, liveSessions } = this.parts;
    const { workspaceId, message } = this;
    const home = liveSessions.homeIn(sent.agent, sent.homeFolder);
    const since = Math.min(sent.at, Date.now());
    for (const sessionId of new Set([
      sent.sessionId,
      sessionHere(agentStates.ofTerminal(message.to))?.id ?? sent.sessionId,
    ])) {
      if ((await home.findInput(sessionId, markerOf(message), since)) === undefined) continue;
      const arrive = markArrived(message, { state: 'delivered', deliveredAt: Date.now() });
      const entry = { event: 'delivered', to: message.toName, id: message.id, text: '' };
      if (await messageFiles.update(workspaceId, arrive)) await audit.record(workspaceId, entry);
      return true;
    }
    return false;
  }

  /** Without a reason, nothing holds it back any more. */
  async hold(reason: string | undefined): Promise<void> {
    if (reason !== this.message.reason) await this.#change('queued', { reason });
  }

  #change(from: Message['state'], change: Partial<Message>): Promise<boolean> {
    return this.parts.messageFiles.update(this.workspaceId, changeMessage(this.message.id, from, change));
  }
}
