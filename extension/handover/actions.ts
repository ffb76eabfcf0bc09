import * as l10n from '@vscode/l10n';
import type { z } from 'zod';
import { AgentId } from '../../shared/model';
import { agentIdFor, labelOfAgent } from '../agents';
import { briefFor } from '../messages/briefMessage';
import { hasFailed } from '../messages/messageFile';
import type { SessionTargets } from '../sessions/targets';
import { action, type Actions } from '../system/action';
import { FilePath, onSession, onTerminal } from '../workspaces/arguments';
import { holdersOf, savedSessionIdOf } from '../workspaces/lookup';
import { standingOf } from './briefing';
import { type Draft, draftNameOf, Drafts } from './drafts';
import { handoverOf } from './links';
import { bringUpToDate, currentText, isEdited, showDraft } from './review';
import { sendDraft, type SendingParts } from './sending';
import { queueBrief } from './settling';
import { findSource, type Source } from './source';
import { assertCanTakeOver, chooseAgent } from './successor';

type Parts = Omit<SendingParts, 'drafts'> & { readonly sessionTargets: SessionTargets };

const Argument = onTerminal.extend({ ...onSession.shape, agent: AgentId.transform(agentIdFor).optional() });

export function handoverActions(given: Parts): Actions {
  const drafts = new Drafts(given.dataFolder);
  const parts = { ...given, drafts };
  const { store, notes, targets, sessionTargets, identifier, editor, ui } = parts;
  /** The conversations whose brief is being sent. A toast's button and the tab's pass different arguments. */
  const sending = new Set<string>();

  /** A terminal outranks a session, since its row may be behind a `/clear`. */
  async function sourceOf({
    session,
    terminal,
    workspace,
  }: z.infer<typeof Argument>): Promise<Source | undefined> {
    if (terminal === undefined) {
      const id = session ?? (await sessionTargets.session(undefined))?.known.id;
      return id === undefined ? undefined : findSource(id, undefined, parts);
    }
    const id = (await targets.terminal({ workspace, terminal }))?.terminal.id;
    if (id === undefined) return undefined;
    if (parts.window.get(id)) await identifier.sweep([id]);
    const sessionId = savedSessionIdOf(store.locate(id)?.terminal);
    if (sessionId === undefined) throw new Error(l10n.t('Nothing has been said in this session yet.'));
    return findSource(sessionId, id, parts);
  }

  async function mayRepeat({ id, title }: Source): Promise<boolean> {
    await notes.reload();
    const earlier = handoverOf(id, notes.all, store.workspaces);
    if (!earlier) return true;
    const { label } = labelOfAgent(earlier.from.to);
    return ui.confirm(
      l10n.t('"{0}" has been handed over already.', title),
      l10n.t('The conversation in {0} is not stopped, so the task could be done twice.', label),
      l10n.t('Write a Brief Anyway'),
    );
  }

  /** The user's earlier edits, if they want them. Undefined if they back out. */
  async function editsToKeep(draft: Draft | undefined): Promise<{ text?: string } | undefined> {
    const text = draft && (await currentText(draft, parts));
    if (!draft || !isEdited(draft, text)) return {};
    const answer = await ui.choose(
      l10n.t('You have edited a brief of this conversation before.'),
      l10n.t('Starting over discards those edits.'),
      { keep: l10n.t('Keep My Edits'), anew: l10n.t('Start Over') },
    );
    return answer && { text: answer === 'keep' ? text : undefined };
  }

  return {
    continueInAgent: action({
      title: 'Continue in Another Agent…',
      inPalette: false,
      menus: [{ on: 'agent', when: 'hasSession', group: '4_edit@7' }],
      argument: Argument,
      async run(argument) {
        const source = await sourceOf(argument);
        if (!source) return;
        const standing = await ui.progress(l10n.t('Writing the brief'), () => standingOf(source, parts));
        const agent = await chooseAgent(source, argument.agent, parts);
        if (!agent) return;
        await assertCanTakeOver(agent, source, parts);
        if (!(await mayRepeat(source))) return;
        await drafts.removeOld();
        const earlier = await drafts.find(source.id);
        const edits = await editsToKeep(earlier);
        if (!edits) return;
        const draft: Draft = {
          ...(earlier ?? {
            version: 1,
            session: source.id,
            name: draftNameOf(source.title),
            digest: '',
            stamp: '',
          }),
          ...{ terminal: source.slot?.terminal.id, agent: agent.id, askedAt: Date.now() },
        };
        await showDraft(await bringUpToDate(draft, edits.text, { ...standing, source }, parts), parts);
      },
    }),

    sendBrief: action({
      title: 'Send Brief…',
      icon: 'send',
      inPalette: 'withBrief',
      menus: [{ on: 'brief', group: 'navigation@-1' }],
      argument: onSession.extend({ file: FilePath.optional() }),
      async run({ session, file = editor.activeFile() ?? '' }) {
        const draft = await (session === undefined ? drafts.ofFile(file) : drafts.find(session));
        if (!draft) throw new Error(l10n.t('There is no such brief. It may have been sent already.'));
        if (sending.has(draft.session)) return;
        sending.add(draft.session);
        await sendDraft(draft, parts).finally(() => sending.delete(draft.session));
      },
    }),

    resendBrief: action({
      title: 'Send Brief Again',
      inPalette: false,
      argument: onSession,
      async run({ session = '' }) {
        const from = notes.all.get(session)?.handedFrom;
        const [holder] = holdersOf(session, store.workspaces);
        if (!from || !holder) throw new Error(l10n.t('The brief is gone. Hand the conversation over again.'));
        const brief = briefFor(session, (await parts.messageFiles.read(from.workspace)).messages);
        if (from.hasArrived ?? (brief && !hasFailed(brief))) return;
        // Its terminal may have been moved.
        await notes.change(session, { handedFrom: { ...from, workspace: holder.workspace.id } });
        await queueBrief(session, from, holder, parts, brief);
      },
    }),
  };
}
