import * as l10n from '@vscode/l10n';
import { homeVariableFor } from '../../agents';
import { carryConversation } from '../../history/carry';
import { continueAtResetIn, continueAtResetMessage } from '../../messages/atReset';
import { continueMessage } from '../../messages/cutOff';
import { changeMessage, type Message } from '../../messages/messageFile';
import type { MessageQueue } from '../../messages/queue';
import type { RunningSession } from '../../sessions/session';
import { type AgentState, movableSessionOf } from '../../sessions/state/agentState';
import type { ReportError } from '../../system/errors';
import { waitUntil } from '../../system/events';
import { changeAgent } from '../../workspaces/edits';
import { holdersOf, type Located } from '../../workspaces/lookup';
import { type ReopeningParts, resume, stop, untilEnded } from './reopening';
import { assertProfileIn, assertUntied } from './ties';

export interface MoveParts extends ReopeningParts {
  readonly messageQueue: MessageQueue;
  readonly userHome: string;
  readonly dataFolder: string;
  readonly reportError: ReportError;
}

const ARRIVAL_MS = 15_000;

/** The session that would move. It throws why there is none. */
export function sessionToMove({ workspace, terminal }: Located, parts: MoveParts): RunningSession {
  const state = parts.agentStates.ofTerminal(terminal.id);
  const session = movableSessionOf(state);
  if (!session) throw new Error(whyNotMovable(state));
  if (parts.store.isReadOnly(workspace.id)) throw new Error(l10n.t('Its workspace is read-only here.'));
  assertUntied(terminal);
  return session;
}

function whyNotMovable(state: AgentState | undefined): string {
  if (!state?.isOpen || state.place.kind !== 'tab') return l10n.t('Open it in this window first.');
  if (state.phase !== 'resting') return l10n.t('It is not idle.');
  return state.session?.owner?.kind === 'daemon'
    ? l10n.t('Its daemon would go on running it.')
    : l10n.t('Its conversation is still empty. Send it a first prompt.');
}

/**
 * Stops an agent, and resumes its conversation in another account. If that fails, it is resumed where it was.
 * The saved terminal changes only once the copy is whole, so a crash at any point leaves it with all its turns.
 */
export async function moveToAccount(located: Located, folder: string, parts: MoveParts): Promise<void> {
  const { store, messageFiles, liveSessions, userHome, dataFolder, reportError } = parts;
  const { id: terminalId } = located.terminal;
  const { id, home } = sessionToMove(located, parts);
  const setHome = (terminal: string, to: string): Promise<unknown> =>
    store.updateTerminal(terminal, changeAgent({ home: homeVariableFor(home.agent, to, userHome) }));

  await assertProfileIn(folder, located.terminal);
  // Whatever keeps it from being copied shows while the agent still runs.
  await carryConversation(id, home, folder, dataFolder);
  await store.flush();
  // Such a message would stay in the first account's inbox, and arrive whenever the conversation went back there.
  const isSending = (): boolean =>
    messageFiles
      .get(located.workspace.id)
      .messages.some(({ to, state }) => to === terminalId && state === 'sent');
  await waitUntil(() => !isSending(), messageFiles.onDidChange, ARRIVAL_MS);
  await liveSessions.refresh();
  const session = sessionToMove(located, parts);
  if (isSending()) throw new Error(l10n.t('A message is on its way to it. Try again in a moment.'));
  if (session.id !== id) throw new Error(l10n.t('The terminal has another conversation by now.'));
  if (liveSessions.running.filter((each) => each.id === id).length > 1)
    throw new Error(l10n.t('Its conversation also runs somewhere else.'));

  stop(terminalId, parts);
  let takeBack: (() => Promise<unknown>) | undefined;
  try {
    await untilEnded(session, parts);
    await carryConversation(id, home, folder, dataFolder);
    await setHome(terminalId, folder);
    // Before the launch, since the other account may first ask whether to trust the folder.
    takeBack = await queueContinue(located, session, parts);
    await resume(terminalId, id, { inOwnAccount: true }, parts);
  } catch (cause) {
    stop(terminalId, parts);
    await takeBack?.().catch(reportError);
    await setHome(terminalId, home.folder).catch(reportError);
    // Like any restore, in case it has had a turn there after all.
    await resume(terminalId, id, { inOwnAccount: false }, parts).catch(reportError);
    throw cause;
  }
  for (const { terminal } of holdersOf(id, store.workspaces))
    await setHome(terminal.id, folder).catch(reportError);
}

/** For a turn that was left unfinished. Returns what undoes it. */
async function queueContinue(
  { workspace, terminal }: Located,
  { id: sessionId, activity }: RunningSession,
  { messageFiles, messageQueue }: MoveParts,
): Promise<(() => Promise<unknown>) | undefined> {
  const { messages } = await messageFiles.read(workspace.id);
  const cancelling =
    ({ id }: Message) =>
    (): Promise<void> =>
      messageQueue.cancel(workspace.id, id, l10n.t('It stays in its account.'));
  if (activity?.state === 'idle' && activity.cutOffAt !== undefined) {
    const message = continueMessage(terminal, { sessionId, cutOffAt: activity.cutOffAt }, messages);
    return cancelling(await messageQueue.post(workspace.id, message));
  }
  if (activity?.state !== 'limited') return undefined;

  const limit = { hitAt: activity.hitAt, tries: 0, inOtherAccount: true };
  const chosen = continueAtResetIn(messages, terminal.id);
  if (!chosen) {
    const message = continueAtResetMessage(terminal, { ...activity, sessionId }, messages);
    return cancelling(await messageQueue.post(workspace.id, { ...message, limit }));
  }
  const change = (to: Message['limit']): Promise<boolean> =>
    messageFiles.update(workspace.id, changeMessage(chosen.id, 'queued', { limit: to, reason: undefined }));
  await change(limit);
  return () => change(chosen.limit);
}
