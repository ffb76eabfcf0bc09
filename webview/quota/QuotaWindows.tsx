import './quota.css';
import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { percentOf, type QuotaWindow, timeInWords, windowInWords } from '../../shared/quota';
import { usePage } from '../store';
import { Age } from '../ui/Age';
import { Icon } from '../ui/Icon';

/** Every account's windows in full. Nothing, where no account has a quota. */
export function QuotaWindows(): ReactNode {
  const accounts = usePage(({ quotas }) => quotas);
  if (!accounts?.length) return null;
  return (
    <ul className="quota-accounts" aria-label={l10n.t('Quota')}>
      {accounts.map(({ agent, configFolder, label, windows }) => (
        <li key={`${agent} ${configFolder}`}>
          <p className="quota-account">
            <strong title={configFolder}>{label}</strong>
            <Reading at={Math.max(...windows.map(({ seenAt }) => seenAt))} />
          </p>
          <ul>
            {windows.map((window, index) => (
              <Window
                key={index}
                account={label}
                window={window}
                isOlder={windows.some(({ seenAt }) => seenAt > window.seenAt)}
              />
            ))}
          </ul>
        </li>
      ))}
    </ul>
  );
}

function Reading({ at }: { readonly at: number }): ReactNode {
  const [before, after] = l10n.t('read {0}', '\n').split('\n');
  return (
    <span className="quota-note">
      {before}
      <Age since={at} ago />
      {after}
    </span>
  );
}

interface WindowProps {
  readonly account: string;
  readonly window: QuotaWindow;
  /** Its reading is not the account's newest. */
  readonly isOlder: boolean;
}

function Window({ account, window, isOlder }: WindowProps): ReactNode {
  const { resetsAt, seenAt } = window;
  const [name, percent] = [windowInWords(window), percentOf(window)];
  const isMarked = usePage(({ quotaMark = 100 }) => percent >= quotaMark);
  const today = usePage(({ now }) => new Date(now).setHours(12, 0, 0, 0));
  return (
    <li className="quota-window" data-marked={isMarked || undefined}>
      <span>
        {name} {isMarked && <Icon name="warning" label={l10n.t('Running low')} />}
      </span>
      <span className="quota-note">
        {resetsAt !== null && l10n.t('resets {0}', timeInWords(resetsAt, today))}
        {isOlder && resetsAt !== null && ' · '}
        {isOlder && <Reading at={seenAt} />}
      </span>
      <span className="quota-percent">{percent}%</span>
      <progress max={100} value={percent} aria-label={`${account}, ${name}`} />
    </li>
  );
}
