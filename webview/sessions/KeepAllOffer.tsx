import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { sizeInWords } from '../../shared/sizeInWords';
import { run } from '../bridge';
import { usePage } from '../store';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';

export function KeepAllOffer(): ReactNode {
  const offer = usePage((page) => page.keepAllOffer);
  if (!offer) return null;
  const { agentLabel, expiring, count, bytes } = offer;
  return (
    <div className="notice offer" role="status">
      <Icon name="archive" />
      <div>
        <p>
          {l10n.t(
            '{0} will soon delete {1} of its conversations. Keep copies of all {2} ({3}), and of new ones?',
            agentLabel,
            expiring.toLocaleString(),
            count.toLocaleString(),
            sizeInWords(bytes),
          )}
        </p>
        <div className="notice-actions">
          <Button onClick={() => run('keepAllConversations')}>{l10n.t('Keep all')}</Button>
          <Button secondary onClick={() => run('dismissKeepAll')}>
            {l10n.t('No, thanks')}
          </Button>
        </div>
      </div>
    </div>
  );
}
