import * as l10n from '@vscode/l10n';
import { type Mode, type TerminalAgent, terminalAgentOf } from '../agents';
import { hasWorkLeft, type SleeperParts } from '../attention/putToSleep';
import type { Opener } from '../launch/opener';
import { isContinue } from '../messages/cutOff';
import { isUnderway } from '../messages/messageFile';
import { MAX_MESSAGE_LENGTH, plainText } from '../messages/wording';
import type { SessionIdentifier } from '../sessions/identifier';
import type { Outcomes } from '../terminals/outcomes';
import { holdersOf, savedSessionIdOf } from '../workspaces/lookup';
import { reportingLine } from './brief/write';
import { type Standing, standingOf } from './briefing';
import type { Draft } from './drafts';
import { handoverOf } from './links';
import { goesBeyond, leewayOf, modeWithin, type PermissionParts } from './permissions';
import { bringUpToDate, closeTabs, currentText, isEdited, type ReviewParts, showDraft } from './review';
import { settle, type SettlingParts } from './settling';
import { findSource, isInTurn, type Source, type SourceParts } from './source';
import { isHeld, planStop, type Stop, stop, type StoppingParts } from './stopping';
import { assertCanTakeOver, makeSuccessor, type SuccessorParts } from './successor';
import { emptyInbox, switchOver, type SwitchingParts } from './switching';

export type SendingParts = SourceParts &
  ReviewParts &
  StoppingParts &
  SuccessorParts &
  SwitchingParts &
  SettlingParts &
  PermissionParts &
  SleeperParts & {
    readonly identifier: SessionIdentifier;
    readonly opener: Opener;
    readonly outcomes: Outcomes;
  };

/** All that the user is asked to agree to. */
interface Plan extends Standing {
  readonly source: Source;
  readonly agent: TerminalAgent;
  readonly executable: string;
  readonly mode: Mode;
  /** That mode allows more than the source had. */
  readonly isWider: boolean;
  readonly stopping: Stop;
}

/** Why this text could not arrive as it is. */
export function problemOfBrief(text: string): string | undefined {
  if (text.trim() === '') return l10n.t('The brief is empty.');
  if (text.length > MAX_MESSAGE_LENGTH)
    return l10n.t(
      'The brief has {0} characters, and only {1} are sure to arrive whole. Shorten it.',
      text.length,
      MAX_MESSAGE_LENGTH,
    );
  const line = text.split('\n').findIndex((each) => plainText(each) !== each);
  return line < 0
    ? undefined
    : l10n.t('Line {0} of the brief has a control character, which would drive the terminal.', line + 1);
}

/** Nothing is stopped or changed before the user has said yes. */
export async function sendDraft(draft: Draft, parts: SendingParts): Promise<void> {
  const { drafts, store, opener, outcomes, ui } = parts;
  const text = (await currentText(draft, parts)) ?? '';
  const asked = await planFor(draft, parts);
  const problem = problemOfBrief(text);
  if (problem !== undefined) throw new Error(problem);
  // One that works is behind at any moment, and is compared once it has stopped.
  if (!isInTurn(asked.source) && (await showsNews(draft, text, asked, parts))) return;
  const { agent, source } = asked;
  const question = l10n.t('Continue "{0}" in {1}?', source.title, agent.label);
  if (!(await ui.confirm(question, await consequencesOf(asked, parts), l10n.t('Send to {0}', agent.label))))
    return;

  const loading: string[] = [];
  const showAsLoading = (terminalId: string): void => {
    loading.push(terminalId);
    outcomes.set(terminalId, { kind: 'pending', isNew: true });
  };
  let sessionId: string | undefined;
  try {
    sessionId = await ui.progress(l10n.t('Handing over to {0}', agent.label), () =>
      drafts.locked(draft.session, () => handOver(draft, text, asked, showAsLoading, parts)),
    );
    if (sessionId !== undefined) await closeTabs(draft, parts);
  } finally {
    // A restore leaves a pending terminal to whoever made it so.
    outcomes.dismiss(loading);
  }
  const [holder] = holdersOf(sessionId ?? '', store.workspaces);
  if (sessionId === undefined || holder?.terminal.kind !== 'agent') return;
  const { workspace, terminal } = holder;
  const start = { kind: terminal.session?.recorded ? 'resume' : 'new', id: sessionId } as const;
  const requests = { [terminal.id]: { start, once: [], onlyConfirmed: true } };
  await opener.open(workspace, [terminal.id], { isNew: true, requests });
}

/** Returns the new conversation's id, unless the brief has to be read again. */
async function handOver(
  draft: Draft,
  text: string,
  asked: Plan,
  showAsLoading: (terminalId: string) => void,
  parts: SendingParts,
): Promise<string | undefined> {
  // The question may have been up for long.
  const plan = await planFor(draft, parts);
  const { source, agent, stopping } = plan;
  if (!isInTurn(asked.source) && (await showsNews(draft, text, plan, parts))) return undefined;
  const isMore = stopping.way !== asked.stopping.way && stopping.way !== 'none';
  if (isMore || plan.mode.id !== asked.mode.id || (isInTurn(source) && !isInTurn(asked.source)))
    throw new Error(
      l10n.t('"{0}" has changed meanwhile, and nothing was sent. Send the brief again.', source.title),
    );

  // While the source still runs, since this can fail. A brief that is out of date gets no conversation.
  const successor = plan.stamp === draft.stamp ? await makeSuccessor(agent, plan, parts) : undefined;
  // Or a click could open it, and an orchestrator be told that it has exited and give its task to another.
  if (source.slot) showAsLoading(source.slot.terminal.id);
  await stop(source, stopping, parts);
  await emptyInbox(source, parts);
  const ended = await findSource(source.id, source.slot?.terminal.id, parts);
  const standing = await standingOf(ended, parts);
  const facts = { ...standing.facts, isInTurn: plan.facts.isInTurn };
  if (!successor || standing.stamp !== draft.stamp) {
    const news = l10n.t(
      '"{0}" has stopped. It had gone on, so read the updated brief and send it again.',
      source.title,
    );
    await showAgain(draft, text, { ...standing, facts, source: ended }, news, parts);
    return undefined;
  }
  if (isHeld(ended, parts))
    throw new Error(
      l10n.t('"{0}" has not ended, so nothing else was started. Your brief is kept.', source.title),
    );

  // Without its id, a worker could not report.
  const reminder = facts.task && !text.includes(facts.task.id) ? `\n\n${reportingLine(facts.task.id)}` : '';
  const approved = text.trimEnd() + reminder;
  await parts.drafts.save({ ...draft, approved });
  await switchOver(ended, successor, parts);
  await settle(successor.session.id, parts);
  return successor.session.id;
}

async function planFor(draft: Draft, parts: SendingParts): Promise<Plan> {
  const { store, notes, agentStates, identifier } = parts;
  await Promise.all([notes.reload(), parts.otherWindows.refresh()]);
  if (draft.terminal !== undefined && parts.window.get(draft.terminal))
    await identifier.sweep([draft.terminal]);
  const source = await findSource(draft.session, draft.terminal, parts);
  if ((handoverOf(source.id, notes.all, store.workspaces)?.from.at ?? 0) >= draft.askedAt)
    throw new Error(l10n.t('"{0}" has been handed over already.', source.title));
  const before = draft.terminal === undefined ? undefined : store.locate(draft.terminal);
  if (before && savedSessionIdOf(before.terminal) !== source.id)
    throw new Error(l10n.t('The terminal has another conversation by now.'));

  const agent = terminalAgentOf(draft.agent);
  const executable = await assertCanTakeOver(agent, source, parts);
  const stopping = planStop(source, source.slot && agentStates.ofTerminal(source.slot.terminal.id));
  if (stopping.way === 'refuse') throw new Error(stopping.reason);
  const leeway = await leewayOf(source, parts);
  const mode = modeWithin(agent, leeway);
  if (!mode) throw new Error(l10n.t('{0} cannot be sent messages.', agent.label));
  const isWider = goesBeyond(agent, mode, leeway);
  return { ...(await standingOf(source, parts)), source, agent, executable, mode, isWider, stopping };
}

async function showsNews(draft: Draft, text: string, plan: Plan, parts: SendingParts): Promise<boolean> {
  if (plan.stamp === draft.stamp) return false;
  const news = l10n.t(
    '"{0}" has gone on, and nothing was sent. Read the updated brief and send it again.',
    plan.source.title,
  );
  await showAgain(draft, text, plan, news, parts);
  return true;
}

async function showAgain(
  draft: Draft,
  text: string,
  now: Standing & { readonly source: Source },
  news: string,
  parts: SendingParts,
): Promise<void> {
  const latest = (await currentText(draft, parts)) ?? text;
  await showDraft(
    await bringUpToDate(draft, isEdited(draft, latest) ? latest : undefined, now, parts),
    parts,
    news,
  );
}

async function consequencesOf(
  { source, agent, mode, isWider, stopping }: Plan,
  parts: SendingParts,
): Promise<string> {
  const { agentLabel, slot, id } = source;
  const lines = [
    l10n.t(
      'The brief goes to {0}, and so to another provider. Its permissions: {1}.',
      agent.label,
      mode.label,
    ),
  ];
  if (isWider)
    lines.push(
      l10n.t('That is more than {0} had: {1} may run any command without asking.', agentLabel, agent.label),
    );
  if (stopping.way === 'trust')
    lines.push(
      l10n.t('This editor cannot stop {0}. Make sure that it does not go on with the task.', agentLabel),
    );
  else if (isInTurn(source))
    lines.push(
      l10n.t(
        '{0} will be stopped in the middle of its turn. If it has done more, you see the brief again.',
        agentLabel,
      ),
    );
  else if (stopping.way !== 'none')
    lines.push(l10n.t('{0} will be stopped. Its conversation is kept.', agentLabel));
  if (slot && parts.window.get(slot.terminal.id) && (!source.live || (await hasWorkLeft(slot, parts))))
    lines.push(l10n.t('Whatever else runs in its terminal stops too.'));

  const waiting = [];
  for (const { workspace, terminal } of holdersOf(id, parts.store.workspaces)) {
    const { messages } = await parts.messageFiles.read(workspace.id);
    waiting.push(...messages.filter((each) => each.to === terminal.id && isUnderway(each)));
  }
  const asked = waiting.filter(
    (each) => !isContinue(each) && (each.kind === 'reply' || each.kind === 'dispatch'),
  );
  const following = asked.filter(({ to }) => to === slot?.terminal.id).length;
  const dropped = asked.filter(({ to, kind }) => to !== slot?.terminal.id && kind === 'reply').length;
  if (waiting.some(isContinue)) lines.push(l10n.t('Its pending Continue is cancelled.'));
  if (following > 0) lines.push(l10n.t('Queued replies and tasks that follow the brief: {0}.', following));
  if (dropped > 0) lines.push(l10n.t('Replies to its other terminals that are cancelled: {0}.', dropped));
  return lines.join('\n');
}
