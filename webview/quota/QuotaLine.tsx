import './quota.css';
import * as l10n from '@vscode/l10n';
import { Fragment, type ReactNode, useState } from 'react';
import { accountInWords, fullestPercentOf } from '../../shared/quota';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { QuotaWindows } from './QuotaWindows';

/** One line for all accounts, which unfolds into their windows. */
export function QuotaLine(): ReactNode {
  const accounts = usePage(({ quotas }) => quotas);
  const mark = usePage(({ quotaMark = 100 }) => quotaMark);
  const [isOpen, setOpen] = useState(false);
  if (!accounts?.length) return null;
  return (
    <div className="quota">
      <button
        type="button"
        className="quota-line"
        title={l10n.t('Quota used')}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
        <span>
          {accounts.map((account, index) => (
            <Fragment key={`${account.agent} ${account.configFolder}`}>
              {index > 0 && ' · '}
              <span className="quota-summary" data-marked={fullestPercentOf(account) >= mark || undefined}>
                {fullestPercentOf(account) >= mark && <Icon name="warning" label={l10n.t('Running low')} />}
                {accountInWords(account)}
              </span>
            </Fragment>
          ))}
        </span>
      </button>
      {isOpen && <QuotaWindows />}
    </div>
  );
}
