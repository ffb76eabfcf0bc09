import * as l10n from '@vscode/l10n';
import { percentOf, timeInWords, windowInWords } from '../../shared/quota';
import { labelOfAgent } from '../agents';
import { folderName } from '../agents/defaultNames';
import { canContinueAtReset } from '../messages/atReset';
import { canGoTo } from '../sessions/state/places';
import { printable } from '../system/printable';
import { shortened } from '../system/text';
import type { Button, Ui } from '../system/ui';
import type { AgentAlert, Alert } from './planAlerts';
import type { QuotaAlert } from './quotaAlerts';

const LONGEST_NAME = 80;
const LONGEST_QUOTE = 160;

interface Words {
  /** Who did what. */
  readonly headline: string;
  /** What the agent asks or has said, if anything. */
  readonly quote: string;
  /** Both, as one line. */
  readonly message: string;
}

export function showAlert(alert: Alert, ui: Ui): void {
  // A toast outlives its prompt and cuts a command short, so it cannot allow anything.
  const dashboard: Button = { title: l10n.t('Show in Dashboard'), action: 'openDashboard' };
  if (alert.kind === 'quota') {
    ui.notify('warning', wordsFor(alert).message, dashboard);
    return;
  }
  const { id, session, place } = alert.state;
  const title = canGoTo(place) ? l10n.t('Go to Terminal') : l10n.t('Open Transcript');
  const go: Button = session
    ? { title, action: 'goToSession', target: { session: id } }
    : { title, action: 'focusTerminal', target: { terminal: id } };
  const isLimit = alert.kind === 'limited' || alert.kind === 'limitReset';
  const goOn: Button = {
    title: alert.kind === 'limited' ? l10n.t('Continue at Reset') : l10n.t('Continue'),
    action: 'continueAtReset',
    target: { session: id },
  };
  const isGoodNews = alert.kind === 'finished' || alert.kind === 'limitReset';
  ui.notify(
    isGoodNews ? 'info' : 'warning',
    wordsFor(alert).message,
    go,
    ...(isLimit && canContinueAtReset(alert.state) ? [goOn] : []),
    ...(alert.kind === 'waiting' || isLimit ? [dashboard] : []),
  );
}

export function wordsFor(alert: Alert): Words {
  if (alert.kind === 'quota') return quotaWords(alert);
  const quote = printable(shortened(quoteOf(alert) ?? '', LONGEST_QUOTE));
  return { headline: sentenceFor(alert, '').trim(), quote, message: sentenceFor(alert, quote).trim() };
}

function quotaWords({ account, window }: QuotaAlert): Words {
  const { resetsAt } = window;
  const headline = l10n.t(
    '{0} has used {1}% of its {2} quota.',
    account.label,
    percentOf(window),
    windowInWords(window),
  );
  const quote = resetsAt === null ? '' : l10n.t('Next reset: {0}.', timeInWords(resetsAt, Date.now()));
  return { headline, quote, message: `${headline} ${quote}`.trim() };
}

function quoteOf({ kind, state: { session, finished, detail } }: AgentAlert): string | undefined {
  if (kind === 'waiting') return session?.doing ?? detail;
  if (kind === 'finished') return finished?.text;
  return kind === 'error' || kind === 'limited' ? detail : undefined;
}

function sentenceFor({ kind, state, contextUsed }: AgentAlert, quote: string): string {
  const { title, saved, cwd, session } = state;
  const who = [title, saved?.workspace.name ?? (cwd && folderName(cwd))]
    .flatMap((name) => (name ? printable(shortened(name, LONGEST_NAME)) : []))
    .join(' · ');
  switch (kind) {
    case 'waiting':
      return state.uncertain
        ? l10n.t('{0} is probably waiting for you. {1}', who, quote)
        : l10n.t('{0} is waiting for you. {1}', who, quote);
    case 'finished':
      return l10n.t('{0} has finished. {1}', who, quote);
    case 'error':
      return l10n.t('{0} has stopped with an error. {1}', who, quote);
    case 'limited':
      return l10n.t('{0} has hit a usage limit. {1}', who, quote);
    case 'limitReset':
      return l10n.t(
        'The usage limit of {0} has reset. {1} can go on.',
        session ? labelOfAgent(session.home.agent).label : '',
        who,
      );
    case 'contextFull':
      return l10n.t('{0} has used {1}% of its context.', who, contextUsed);
  }
}
