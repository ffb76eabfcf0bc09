import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { sources } from '../agents';
import { folderName } from '../agents/defaultNames';
import type { Alerter } from '../attention/alerts';
import type { Alert } from '../attention/planAlerts';
import { canGoTo } from '../sessions/state/places';
import { printable } from '../system/printable';
import { shortened } from '../system/text';
import { runCommand } from './commands/run';
import { notify } from './notify';

const LONGEST_QUOTE = 160;

export const alerter: Alerter = {
  isFocused: () => vscode.window.state.focused,
  wants: (kind) => vscode.workspace.getConfiguration().get(`aiWorkspace.notify.${kind}`) !== false,
  alert(alert) {
    const { id, session, place } = alert.state;
    const go = {
      title: canGoTo(place) ? l10n.t('Go to Terminal') : l10n.t('Open Transcript'),
      run: () =>
        session ? runCommand('goToSession', { session: id }) : runCommand('focusTerminal', { terminal: id }),
    };
    // A toast outlives its prompt and cuts a command short, so it cannot allow anything.
    const answer = { title: l10n.t('Show in Dashboard'), run: () => runCommand('openDashboard', {}) };
    const isGoodNews = alert.kind === 'finished' || alert.kind === 'limitReset';
    notify(
      isGoodNews ? 'info' : 'warning',
      wordsFor(alert),
      go,
      ...(alert.kind === 'waiting' ? [answer] : []),
    );
  },
};

function wordsFor({ kind, state, contextUsed }: Alert): string {
  const { title, saved, cwd, session, finished, detail } = state;
  const who = [title, saved?.workspace.name ?? (cwd && folderName(cwd))].filter(Boolean).join(' · ');
  const quote = (text = ''): string => printable(shortened(text, LONGEST_QUOTE));
  switch (kind) {
    case 'waiting':
      return state.uncertain
        ? l10n.t('{0} is probably waiting for you. {1}', who, quote(session?.doing ?? detail))
        : l10n.t('{0} is waiting for you. {1}', who, quote(session?.doing ?? detail));
    case 'finished':
      return l10n.t('{0} has finished. {1}', who, quote(finished?.text));
    case 'error':
      return l10n.t('{0} has stopped with an error. {1}', who, quote(detail));
    case 'limited':
      return l10n.t('{0} has hit a usage limit. {1}', who, quote(detail));
    case 'limitReset':
      return l10n.t(
        'The usage limit of {0} has reset. {1} can go on.',
        session ? sources[session.home.agent].label : '',
        who,
      );
    case 'contextFull':
      return l10n.t('{0} has used {1}% of its context.', who, contextUsed);
  }
}
