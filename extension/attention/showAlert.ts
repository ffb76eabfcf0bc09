import * as l10n from '@vscode/l10n';
import { percentOf, timeInWords, windowInWords } from '../../shared/quota';
import { labelOfAgent } from '../agents';
import { folderName } from '../agents/defaultNames';
import { canContinueAtReset } from '../messages/atReset';
import { canGoTo } from '../sessions/state/places';
import { printable } from '../system/printable';
import { shortened } from '../system/text';
import type { Button, Ui } from '../system/ui';
import { type AgentAlert, type Alert, type Subject, subjectOf } from './planAlerts';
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
  const { kind } = alert;
  // A toast outlives its prompt and cuts a command short, so it cannot allow anything.
  const dashboard: Button = { title: l10n.t('Show in Dashboard'), action: 'openDashboard' };
  const own: Button[] =
    alert.kind === 'quota'
      ? []
      : 'subject' in alert
        ? [{ title: l10n.t('Go to Terminal'), action: 'goToSession', target: { session: alert.subject.id } }]
        : buttonsFor(alert);
  ui.notify(
    kind === 'finished' || kind === 'limitReset' ? 'info' : 'warning',
    wordsFor(alert).message,
    ...own,
    ...(['waiting', 'limited', 'limitReset', 'quota'].includes(kind) ? [dashboard] : []),
  );
}

function buttonsFor({ kind, state }: AgentAlert): Button[] {
  const { id, session, place } = state;
  const title = canGoTo(place) ? l10n.t('Go to Terminal') : l10n.t('Open Transcript');
  const go: Button = session
    ? { title, action: 'goToSession', target: { session: id } }
    : { title, action: 'focusTerminal', target: { terminal: id } };
  const goOn: Button = {
    title: kind === 'limited' ? l10n.t('Continue at Reset') : l10n.t('Continue'),
    action: 'continueAtReset',
    target: { session: id },
  };
  return (kind === 'limited' || kind === 'limitReset') && canContinueAtReset(state) ? [go, goOn] : [go];
}

export function wordsFor(alert: Alert): Words {
  if (alert.kind === 'quota') return quotaWords(alert);
  const subject = subjectOf(alert);
  const quote = printable(shortened(subject.quote ?? '', LONGEST_QUOTE));
  const sentence = (quoted: string): string => sentenceFor(alert.kind, subject, quoted).trim();
  return { headline: sentence(''), quote, message: sentence(quote) };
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

function sentenceFor(kind: AgentAlert['kind'], subject: Subject, quote: string): string {
  const { title, workspace, cwd, host, agent, uncertain, contextUsed } = subject;
  const named = [title, workspace ?? (cwd && folderName(cwd))]
    .flatMap((name) => (name ? printable(shortened(name, LONGEST_NAME)) : []))
    .join(' · ');
  const who = host === undefined ? named : l10n.t('{0} on {1}', named, host);
  switch (kind) {
    case 'waiting':
      return uncertain
        ? l10n.t('{0} is probably waiting for you. {1}', who, quote)
        : l10n.t('{0} is waiting for you. {1}', who, quote);
    case 'finished':
      return l10n.t('{0} has finished. {1}', who, quote);
    case 'error':
      return l10n.t('{0} has stopped with an error. {1}', who, quote);
    case 'limited':
      return l10n.t('{0} has hit a usage limit. {1}', who, quote);
    case 'limitReset':
      return l10n.t('The usage limit of {0} has reset. {1} can go on.', labelOfAgent(agent ?? '').label, who);
    case 'contextFull':
      return l10n.t('{0} has used {1}% of its context.', who, contextUsed);
  }
}
