import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { Decision } from '../../shared/attention';
import { MAX_SEARCH_LENGTH } from '../../shared/inputLimits';
import { Id } from '../../shared/model';
import { SessionId } from '../../shared/sessions';
import { action, type Action, type Actions } from '../system/action';
import { messageOf } from '../system/errors';
import { FailureWithButtons, type Ui } from '../system/ui';
import { LongText } from '../workspaces/arguments';
import type { Hosts } from './hosts';
import type { HostTabs } from './tabs';

interface Parts {
  readonly hosts: Hosts;
  readonly hostTabs: HostTabs;
  readonly ui: Ui;
}

const onAgent = z.strictObject({ session: SessionId });

/** What the actions of these names do when their id is a host's. The others cannot be done from here. */
export function hostAgentActions({ hosts, hostTabs, ui }: Parts): Actions {
  const asking = (name: 'markRead' | 'join' | 'continue'): Action =>
    action({
      argument: onAgent,
      async run({ session }) {
        const { host, agent } = hosts.find(session);
        await host.connected().ask(name, { agent });
      },
    });

  const goTo = action({ argument: onAgent, run: ({ session }) => hostTabs.goTo(session) });

  return {
    goToSession: goTo,
    attachAgent: goTo,
    markRead: asking('markRead'),
    joinSession: asking('join'),
    continueAgent: asking('continue'),

    openTranscript: action({
      argument: onAgent.extend({
        position: z.number().optional(),
        find: z.string().max(MAX_SEARCH_LENGTH).optional(),
      }),
      run: (argument) => ui.open({ page: 'transcript', ...argument }),
    }),

    answerPrompt: action({
      argument: z.strictObject({ request: z.string(), decision: Decision }),
      async run({ request, decision }) {
        const { host, agent: id, title } = hosts.find(request);
        const subject = l10n.t('Your answer to "{0}"', title);
        await host.doOnce({ name: 'answer', argument: { request: id, decision }, subject });
      },
    }),

    reply: action({
      argument: onAgent.extend({ text: LongText.optional() }),
      async run({ session, text: given }) {
        const { host, agent, title } = hosts.find(session);
        // Before anything is typed.
        if (given === undefined) host.connected();
        const text = (given ?? (await ui.input({ title: l10n.t('Reply to {0}', `"${title}"`) })))?.trim();
        if (!text) return;
        const subject = l10n.t('Your reply to "{0}"', title);
        await host
          .doOnce({ name: 'reply', argument: { agent, text }, subject, text })
          .catch((error: unknown) => {
            const copy = { title: l10n.t('Copy Text'), run: () => ui.copy(text) };
            throw new FailureWithButtons(messageOf(error), given === undefined ? [copy] : []);
          });
      },
    }),

    cancelDispatch: action({
      argument: onAgent.extend({ dispatch: Id }),
      async run({ session, dispatch }) {
        const { host, agent } = hosts.find(session);
        await host.connected().ask('cancelReply', { agent, reply: dispatch });
      },
    }),

    stopAgent: action({
      argument: onAgent,
      async run({ session }) {
        const { host, agent, title, isBusy } = hosts.find(session);
        const question = l10n.t('Stop "{0}" in the middle of its turn?', title);
        const detail = l10n.t('The conversation stays in the history.');
        if (isBusy && !(await ui.confirm(question, detail, l10n.t('Stop')))) return;
        await host.connected().ask('stop', { agent });
      },
    }),
  };
}
