import * as l10n from '@vscode/l10n';
import { terminalAgentOf } from '../agents';
import type { RunningLaunches } from '../launch/runningLaunches';
import { canContinue, continueMessage } from '../messages/cutOff';
import type { Message, MessageFiles } from '../messages/messageFile';
import type { MessageQueue } from '../messages/queue';
import { type AgentState, sessionHere } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { action, type Actions } from '../system/action';
import type { ReportError } from '../system/errors';
import { quotedList } from '../system/text';
import type { Ui } from '../system/ui';
import { LongText, nothing, onAgents } from '../workspaces/arguments';
import type { Located } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';
import type { Attention } from './attention';
import { chosenAgents, tryEach } from './chosenAgents';

interface Parts {
  readonly store: WorkspaceStore;
  readonly agentStates: AgentStates;
  readonly attention: Attention;
  readonly messageQueue: MessageQueue;
  readonly messageFiles: MessageFiles;
  readonly runningLaunches: RunningLaunches;
  readonly targets: Targets;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

export function refusalOfReply({
  takesMessages,
  obstacle = '',
  phase,
  title,
}: AgentState): string | undefined {
  if (!takesMessages) return obstacle;
  // The user would take it for the answer to the prompt.
  return phase === 'waiting' ? l10n.t('"{0}" is at a prompt. Answer that first.', title) : undefined;
}

interface Replier {
  readonly whyNoReply: (located: Located) => Promise<string | undefined>;
  /** With the id of a message that is saved already, it returns that one. */
  readonly send: (located: Located, text: string, id?: string) => Promise<Message>;
}

export function replierOf(parts: Parts): Replier {
  const { agentStates, attention, messageQueue } = parts;

  async function whyNoReply({ terminal }: Located): Promise<string | undefined> {
    const { id } = terminal;
    const name = terminalTitle(terminal);
    const state = agentStates.ofTerminal(id);
    const refusal = state ? refusalOfReply(state) : l10n.t('That terminal is no longer in a workspace.');
    if (refusal !== undefined) return refusal;
    const session = sessionHere(state);
    const lacksExtras =
      session &&
      terminalAgentOf(session.agent).inbox?.needs === 'extras' &&
      !(await parts.runningLaunches.of(id));
    return lacksExtras
      ? l10n.t('"{0}" was started without our hooks. Restart it from its menu first.', name)
      : undefined;
  }

  async function send({ workspace, terminal }: Located, text: string, id?: string): Promise<Message> {
    const reply = { id, kind: 'reply', from: 'the user', to: terminal, text } as const;
    const message = await messageQueue.post(workspace.id, reply);

    const state = agentStates.ofTerminal(terminal.id);
    // The reply is saved, so nothing may say that it failed.
    if (state) await attention.markRead(state).catch(parts.reportError);
    return message;
  }

  return { whyNoReply, send };
}

export function replyActions(parts: Parts): Actions {
  const { agentStates, messageQueue, ui } = parts;
  const { whyNoReply, send } = replierOf(parts);

  /** Does nothing to an agent that has gone on, so a late second click is harmless. */
  async function continueTurn(located: Located): Promise<void> {
    const { workspace, terminal } = located;
    const problem = await whyNoReply(located);
    const { sessionId = '', status, session } = agentStates.ofTerminal(terminal.id) ?? {};
    if (status === 'waiting') return;
    if (problem !== undefined) throw new Error(problem);
    const activity = session?.activity;
    if (activity?.state !== 'idle' || activity.cutOffAt === undefined) return;
    const { messages } = await parts.messageFiles.read(workspace.id);
    const turn = { sessionId, cutOffAt: activity.cutOffAt };
    await messageQueue.post(workspace.id, continueMessage(terminal, turn, messages));
  }

  async function continueTurns(chosen: readonly Located[]): Promise<void> {
    const refusals: string[] = [];
    await tryEach(chosen, continueTurn, refusals);
    if (refusals.length > 0) throw new Error(refusals.join(' '));
  }

  return {
    reply: action({
      title: 'Reply…',
      inPalette: 'canReply',
      menus: [{ on: 'agent', when: 'canReply', group: '2_run@1' }],
      argument: onAgents.extend({ text: LongText.optional() }),
      async run({ text: given, ...argument }) {
        const recipients = await chosenAgents(argument, parts);
        const problems = (await Promise.all(recipients.map(whyNoReply))).filter(Boolean);
        if (problems.length > 0) throw new Error(l10n.t('Nothing was sent. {0}', problems.join(' ')));
        if (recipients.length === 0) return;
        const title = l10n.t(
          'Reply to {0}',
          quotedList(recipients.map(({ terminal }) => terminalTitle(terminal))),
        );
        const text = (given ?? (await ui.input({ title })))?.trim();
        if (text) for (const recipient of recipients) await send(recipient, text);
      },
    }),

    continueAgent: action({
      title: 'Continue Interrupted Agent',
      inPalette: false,
      argument: onAgents,
      run: async (argument) => continueTurns(await chosenAgents(argument, parts)),
    }),

    continueAll: action({
      title: 'Continue All Interrupted Agents',
      inPalette: 'hasInterrupted',
      argument: nothing,
      run: () =>
        continueTurns(
          [...agentStates.current.byTerminal.values()]
            .filter(canContinue)
            .flatMap(({ saved }) => saved ?? []),
        ),
    }),
  };
}
