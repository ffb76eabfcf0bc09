import * as l10n from '@vscode/l10n';
import { MAX_TEXT_LENGTH } from '../../../shared/teamTools';
import { resumingAgentOf } from '../../history/knownSession';
import { hasFailed, type Message } from '../../messages/messageFile';
import type { AgentStates } from '../../sessions/state/agentStates';
import type { SessionTarget, SessionTargets } from '../../sessions/targets';
import { action, type Actions } from '../../system/action';
import { digestOf } from '../../system/digest';
import { messageOf, type ReportError } from '../../system/errors';
import { Queue } from '../../system/scheduling';
import { type Button, FailureWithButtons, type Ui } from '../../system/ui';
import { onSession } from '../../workspaces/arguments';
import { holdersOf, type Located, savedSessionIdOf } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { terminalTitle } from '../../workspaces/titles';
import type { Comments } from './comments';
import type { Draft } from './drafts';
import { writeReview } from './message';

interface Parts {
  readonly comments: { load(): Promise<Comments> };
  readonly replier: {
    whyNoReply(located: Located): Promise<string | undefined>;
    send(located: Located, text: string, id?: string): Promise<Message>;
  };
  readonly store: WorkspaceStore;
  readonly agentStates: AgentStates;
  readonly sessionTargets: SessionTargets;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

interface Review {
  readonly session: string;
  readonly drafts: readonly Draft[];
}

/** What is done with all of a session's comments at once. */
export function reviewActions(parts: Parts): Actions {
  const { replier, store, agentStates, sessionTargets, ui } = parts;
  /** A second request finds the drafts gone. */
  const sending = new Queue();

  async function reviewOf(given: string | undefined): Promise<Review | undefined> {
    const all = await (await parts.comments.load()).drafts.read();
    const of = (session: string): Review => ({
      session,
      drafts: all.filter((draft) => draft.session === session),
    });
    const reviews = [...new Set(all.map(({ session }) => session))].map(of);
    if (all.length === 0)
      throw new Error(l10n.t("There are no unsent comments. Add one in the diff of an agent's changes."));
    if (given !== undefined) {
      if (of(given).drafts.length === 0) throw new Error(l10n.t('This session has no unsent comments.'));
      return of(given);
    }
    const items = reviews.map((review) => ({
      ...review,
      label: review.drafts.at(-1)?.title ?? review.session,
      description: l10n.t('Comments: {0}', review.drafts.length),
    }));
    return ui.pick(items, { title: l10n.t('Which review?') });
  }

  /** A reply is addressed to the conversation that its terminal has saved, so that has to be this one. */
  function recipientOf(session: string): Located | undefined {
    const state = agentStates.ofSession(session);
    const saved = state?.saved ?? holdersOf(session, store.workspaces)[0];
    return savedSessionIdOf(saved?.terminal) === session ? saved : undefined;
  }

  function whyUnreachable(target: SessionTarget | undefined): string {
    if (!target) return l10n.t('Its conversation was not found.');
    const state = target.live && agentStates.ofSession(target.live.id);
    if (!state) return l10n.t('The session is not running.');
    return state.place.kind === 'outside'
      ? l10n.t('"{0}" runs outside the editor.', state.title)
      : (state.obstacle ?? l10n.t('The conversation in "{0}" is not identified.', state.title));
  }

  function wayOn(target: SessionTarget | undefined): Button[] {
    if (!target) return [];
    const session = target.known.id;
    const { place, saved, phase } = agentStates.ofSession(session) ?? {};
    const goTo = (title: string): Button[] => [{ title, action: 'goToSession', target: { session } }];
    if (!target.live) return resumingAgentOf(target.known) ? goTo(l10n.t('Resume')) : [];
    if (phase === 'waiting' && place?.kind !== 'outside') return goTo(l10n.t('Go to Session'));
    return !saved && place?.kind === 'tab'
      ? [{ title: l10n.t('Add to Workspace'), action: 'addSessionToWorkspace', target: { session } }]
      : [];
  }

  async function send({ session, drafts }: Review): Promise<void> {
    const comments = await parts.comments.load();
    if (drafts.some(({ id }) => comments.isBeingEdited(id)))
      throw new Error(l10n.t('A comment is being edited. Save or cancel that first.'));
    const target = await sessionTargets.session(session).catch(parts.reportError);
    const recipient = recipientOf(session);
    const text = await writeReview(drafts, target?.known.cwd ?? recipient?.terminal.cwd);

    const copy = async (): Promise<void> => {
      await ui.copy(text);
      ui.status(l10n.t('Copied the review'));
    };
    const refusal = (why: string, ...buttons: Button[]): FailureWithButtons =>
      new FailureWithButtons(l10n.t('The review was not sent, and its comments are kept. {0}', why), [
        ...buttons,
        { title: l10n.t('Copy Review'), run: copy },
      ]);
    const problem = recipient ? await replier.whyNoReply(recipient) : whyUnreachable(target ?? undefined);
    if (!recipient || problem !== undefined) throw refusal(problem ?? '', ...wayOn(target ?? undefined));
    if (text.length > MAX_TEXT_LENGTH)
      throw refusal(l10n.t('It has {0} characters, and a message takes {1}.', text.length, MAX_TEXT_LENGTH));

    await post(recipient, text, drafts).catch((error: unknown) => {
      throw refusal(messageOf(error));
    });
    const title = terminalTitle(recipient.terminal);
    const queued = l10n.t('The review is queued for "{0}".', title);
    // The message is saved, so nothing may say that it failed.
    const hindrance = await comments.drafts.remove(drafts).then(
      () => agentStates.ofTerminal(recipient.terminal.id)?.obstacle,
      (error: unknown) => l10n.t('Its comments could not be cleared: {0}', messageOf(error)),
    );
    ui.notify(hindrance === undefined ? 'info' : 'warning', [queued, hindrance].join(' ').trim());
  }

  /** The same comments make the same message, so neither a crash nor a second window sends them twice. */
  async function post(recipient: Located, text: string, drafts: readonly Draft[]): Promise<void> {
    const id = digestOf(JSON.stringify(drafts.map((draft) => [draft.id, draft.text])), 12);
    if (hasFailed(await replier.send(recipient, text, id))) await replier.send(recipient, text);
  }

  return {
    sendReview: action({
      title: 'Send Review',
      icon: 'send',
      inPalette: 'withComments',
      // Leftmost, so that no other button moves under the mouse when it goes.
      menus: [{ on: 'diff', when: 'aiWorkspace.diffHasComments', group: 'navigation@-3' }],
      argument: onSession,
      async run(argument) {
        const session = (await reviewOf(argument.session))?.session;
        if (session === undefined) return;
        await sending.run(async () => {
          const { drafts } = await parts.comments.load();
          const left = (await drafts.read()).filter((draft) => draft.session === session);
          if (left.length > 0) await send({ session, drafts: left });
        });
      },
    }),

    discardReview: action({
      title: 'Discard Review…',
      inPalette: 'withComments',
      menus: [{ on: 'diff', when: 'aiWorkspace.diffHasComments', group: '1_agent@9' }],
      argument: onSession,
      async run(argument) {
        const drafts = (await reviewOf(argument.session))?.drafts;
        if (!drafts) return;
        const question = l10n.t('Discard your comments on "{0}"?', drafts.at(-1)?.title ?? '');
        const detail = l10n.t('Comments that have not been sent: {0}.', drafts.length);
        if (await ui.confirm(question, detail, l10n.t('Discard')))
          await (await parts.comments.load()).drafts.remove(drafts);
      },
    }),
  };
}
