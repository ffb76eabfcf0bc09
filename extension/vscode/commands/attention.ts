import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { CommandArgument } from '../../../shared/commands';
import { agents } from '../../agents';
import type { Attention } from '../../attention/attention';
import { assertMaySleep, otherJobsIn, putToSleep, type SleeperParts } from '../../attention/putToSleep';
import type { RunningLaunches } from '../../launch/runningLaunches';
import { canContinue, continueMessage } from '../../messages/cutOff';
import type { MessageQueue } from '../../messages/queue';
import type { SessionIdentifier } from '../../sessions/identifier';
import { sessionHere } from '../../sessions/state/agentState';
import { messageOf } from '../../system/errors';
import type { OtherWindows } from '../../windows/otherWindows';
import { changeWorkspace } from '../../workspaces/edits';
import { holdersOf, type Located } from '../../workspaces/lookup';
import { terminalTitle } from '../../workspaces/titles';
import { confirm } from '../notify';
import { quotedList } from '../text';
import type { Opener } from './opener';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts extends SleeperParts {
  readonly attention: Attention;
  readonly otherWindows: OtherWindows;
  readonly messageQueue: MessageQueue;
  readonly identifier: SessionIdentifier;
  readonly runningLaunches: RunningLaunches;
  readonly targets: Targets;
  readonly opener: Opener;
}

type Names =
  | 'goToNextWaiting'
  | 'muteWorkspace'
  | 'unmuteWorkspace'
  | 'reply'
  | 'markRead'
  | 'sleepAgent'
  | 'continueAgent'
  | 'continueAll';

export function attentionCommands(parts: Parts): Handlers<Names> {
  const { store, attention, messageQueue, agentStates, identifier, targets, opener } = parts;
  let lastVisited: string | undefined;

  async function setMuted(reference: string | undefined, muted: true | undefined): Promise<void> {
    const workspace = await targets.workspace(reference);
    if (workspace) await store.update(workspace.id, changeWorkspace({ muted }));
  }

  async function agentsIn({ session, ...argument }: CommandArgument<'sleepAgent'>): Promise<Located[]> {
    if (session === undefined || argument.terminal !== undefined) return targets.terminals(argument);
    const found = agentStates.ofSession(session)?.saved ?? holdersOf(session, store.workspaces)[0];
    if (!found) throw new Error(l10n.t('Add the session to a workspace first.'));
    return [found];
  }

  async function whyNoReply({ terminal }: Located): Promise<string | undefined> {
    const { id } = terminal;
    const name = terminalTitle(terminal);
    const state = agentStates.ofTerminal(id);
    if (!state?.takesMessages) return state?.obstacle ?? l10n.t('That terminal is no longer in a workspace.');
    // The user would take it for the answer to the prompt.
    if (state.phase === 'waiting') return l10n.t('"{0}" is at a prompt. Answer that first.', name);
    const session = sessionHere(state);
    const lacksKit =
      session && agents[session.agent].inboxNeeds === 'kit' && !(await parts.runningLaunches.of(id));
    return lacksKit
      ? l10n.t('"{0}" was started without our hooks. Restart it from its menu first.', name)
      : undefined;
  }

  async function send({ workspace, terminal }: Located, text: string): Promise<void> {
    await messageQueue.post(workspace.id, { kind: 'reply', from: 'the user', to: terminal, text });
    if (terminal.kind !== 'agent') return;
    const state = agentStates.ofTerminal(terminal.id);
    if (state) await attention.markRead(state);
    if (terminal.asleep)
      await opener.open(workspace, [terminal.id], (restorer) => restorer.restore([terminal.id]));
  }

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

  /** No extension can read an agent's prompt, so there may always be a draft in it. */
  async function confirmSleep(chosen: readonly Located[]): Promise<boolean> {
    const jobs = await Promise.all(chosen.map(({ terminal }) => otherJobsIn(terminal.id, parts)));
    const names = quotedList(chosen.map(({ terminal }) => terminalTitle(terminal)));
    const losses = [l10n.t('Anything typed at the prompt and not sent is lost.')];
    if (jobs.flat().length > 0)
      losses.push(l10n.t('Its shell also runs {0}, which would stop.', quotedList(jobs.flat())));
    return confirm(l10n.t('Put {0} to sleep?', names), losses.join(' '), l10n.t('Sleep'));
  }

  return {
    async goToNextWaiting() {
      const { waiting } = attention;
      const visited = waiting.findIndex(({ id }) => id === lastVisited);
      const from = visited >= 0 ? visited : waiting.findIndex((state) => attention.isLookedAt(state));
      const next = waiting[(from + 1) % waiting.length];
      lastVisited = next?.id;
      if (next?.session)
        await vscode.commands.executeCommand('aiWorkspace.goToSession', { session: next.id });
      else if (next) await vscode.commands.executeCommand('aiWorkspace.focusTerminal', { terminal: next.id });
      else vscode.window.setStatusBarMessage(l10n.t('No agent is waiting'), 3000);
    },

    muteWorkspace: ({ workspace }) => setMuted(workspace, true),
    unmuteWorkspace: ({ workspace }) => setMuted(workspace, undefined),

    async markRead({ session }) {
      for (const state of agentStates.current.bySession.values())
        if (state.id === (session ?? state.id)) await attention.markRead(state);
    },

    async reply({ text: given, ...argument }) {
      const recipients = await agentsIn(argument);
      const problems = (await Promise.all(recipients.map(whyNoReply))).filter(Boolean);
      if (problems.length > 0) throw new Error(l10n.t('Nothing was sent. {0}', problems.join(' ')));
      if (recipients.length === 0) return;
      const title = l10n.t(
        'Reply to {0}',
        quotedList(recipients.map(({ terminal }) => terminalTitle(terminal))),
      );
      const text = (given ?? (await vscode.window.showInputBox({ title, ignoreFocusOut: true })))?.trim();
      if (text) for (const recipient of recipients) await send(recipient, text);
    },

    continueAgent: async (argument) => continueTurns(await agentsIn(argument)),

    continueAll: () =>
      continueTurns(
        [...agentStates.current.byTerminal.values()].filter(canContinue).flatMap(({ saved }) => saved ?? []),
      ),

    async sleepAgent(argument) {
      const chosen = await agentsIn(argument);
      await identifier.sweep(chosen.map(({ terminal }) => terminal.id));
      const refusals: string[] = [];
      const able = await tryEach(chosen, (each) => assertMaySleep(each, parts), refusals);
      if (able.length > 0 && (await confirmSleep(able)))
        await tryEach(able, (each) => putToSleep(each, parts), refusals);
      if (refusals.length > 0) throw new Error(refusals.join(' '));
    },
  };
}

/** One agent's refusal stops no other. Returns those that did not refuse. */
async function tryEach(
  chosen: readonly Located[],
  act: (located: Located) => Promise<void>,
  refusals: string[],
): Promise<Located[]> {
  const done: Located[] = [];
  for (const located of chosen) {
    await act(located).then(
      () => done.push(located),
      (error: unknown) => refusals.push(messageOf(error)),
    );
  }
  return done;
}
