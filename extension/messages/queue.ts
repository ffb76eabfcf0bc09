import { randomBytes } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import { findTerminalAgent, type Inbox, terminalAgentOf } from '../agents';
import type { InstalledAgents } from '../launch/installed';
import type { LaunchFiles } from '../launch/launchFiles';
import { savedSessionIdOf } from '../workspaces/lookup';
import type { AuditLog } from './auditLog';
import {
  addMessage,
  changeMessage,
  isOpen,
  type Message,
  type MessageFiles,
  putFirst,
  type Sent,
} from './messageFile';
import { plainText } from './wording';

interface Parts {
  readonly messageFiles: MessageFiles;
  readonly audit: AuditLog;
  readonly launchFiles: Pick<LaunchFiles, 'runningFolderOf'>;
  readonly installed: Pick<InstalledAgents, 'executableOf'>;
  readonly platform: NodeJS.Platform;
}

export interface NewMessage {
  readonly id?: string;
  readonly kind: Message['kind'];
  readonly from?: string;
  readonly to: SavedTerminal;
  readonly text: string;
  readonly after?: string[];
  readonly limit?: Message['limit'];
  /** The new conversation that it is to be the first message of. It passes all that is queued, and no limit stops it. */
  readonly opens?: string;
}

const MAX_OPEN = 50;
/** Half of what their file may hold, so that there is room to settle them. */
const MAX_OPEN_MB = 2;

/** Takes messages in and ends them. Delivering them is left to the window that has their agent. */
export class MessageQueue {
  readonly #posted = new Set<string>();

  constructor(private readonly parts: Parts) {}

  wasPostedHere({ id }: Message): boolean {
    return this.#posted.has(id);
  }

  async inboxOf(terminalId: string, sent: Sent): Promise<Inbox> {
    const { installed, launchFiles, platform } = this.parts;
    const agent = terminalAgentOf(sent.agent);
    if (!agent.inbox) throw new Error(l10n.t('{0} cannot be sent messages.', agent.label));
    const executable = (await installed.executableOf(agent.id)) ?? agent.executable;
    return agent.inbox.open({
      ...sent,
      executable,
      platform,
      extrasFolder: await launchFiles.runningFolderOf(terminalId),
    });
  }

  /** The message is on disk when this resolves. */
  async post(workspaceId: string, newMessage: NewMessage): Promise<Message> {
    const { messageFiles, audit } = this.parts;
    const { id = randomBytes(6).toString('hex'), kind, from = 'AI Workspace', to, after, opens } = newMessage;
    const text = plainText(newMessage.text);
    const message: Message = {
      id,
      kind,
      from,
      to: to.id,
      toName: to.name,
      text,
      answers: kind === 'reply' ? savedSessionIdOf(to) : opens,
      ...(after && { after }),
      ...(newMessage.limit && { limit: newMessage.limit }),
      createdAt: Date.now(),
      state: 'queued',
    };
    this.#posted.add(id);
    const isNew = await messageFiles.update(workspaceId, (file) => {
      const added = addMessage(message)(file);
      if (opens !== undefined) return added === file ? file : putFirst(message)(added);
      const open = added.messages.filter(isOpen);
      if (open.length > MAX_OPEN)
        throw new Error(l10n.t('{0} messages are open already, which is the limit.', MAX_OPEN));
      if (Buffer.byteLength(JSON.stringify(open)) > MAX_OPEN_MB * 1024 * 1024)
        throw new Error(
          l10n.t('With this one, the open messages are over the limit of {0} MB.', MAX_OPEN_MB),
        );
      return added;
    });
    if (isNew) await audit.record(workspaceId, { event: kind, from, to: to.name, id, text, after });
    return messageFiles.get(workspaceId).messages.find((each) => each.id === id) ?? message;
  }

  /** One that the agent has taken already cannot be unsaid, and the record says so. */
  async cancel(workspaceId: string, id: string, why: string): Promise<void> {
    const { messageFiles } = this.parts;
    const find = (): Message | undefined =>
      messageFiles.get(workspaceId).messages.find((each) => each.id === id);
    for (let message = find(); message && isOpen(message); message = find()) {
      const { state, sent, to } = message;
      const unseen =
        state === 'queued' ||
        (state === 'sent' &&
          sent &&
          findTerminalAgent(sent.agent) &&
          (await (await this.inboxOf(to, sent)).withdraw(id)));
      const remark =
        state === 'delivered'
          ? l10n.t('The agent had it already.')
          : l10n.t('The agent may have it already.');
      await this.end(workspaceId, message, 'cancelled', unseen ? why : `${why} ${remark}`);
    }
  }

  async end(
    workspaceId: string,
    message: Message,
    state: 'cancelled' | 'undelivered',
    reason: string,
  ): Promise<void> {
    const { messageFiles, audit } = this.parts;
    const { id, toName: to } = message;
    const ending = changeMessage(id, message.state, { state, reason, endedAt: Date.now() });
    if (await messageFiles.update(workspaceId, ending)) {
      await audit.record(workspaceId, { event: state, to, id, text: reason });
    }
  }
}
