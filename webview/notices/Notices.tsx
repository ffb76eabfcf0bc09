import './notices.css';
import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Notice } from '../../shared/view';
import { run } from '../bridge';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';

export function Notices({ notices }: { readonly notices: readonly Notice[] }): ReactNode {
  return notices.map(({ message, recoverable: workspace }) => (
    <div key={workspace ?? message} className="notice" role="alert">
      <Icon name="warning" />
      <div>
        <p>{message}</p>
        {workspace && (
          <div className="notice-actions">
            <Button onClick={() => run('recoverWorkspace', { workspace })}>{l10n.t('Restore')}</Button>
            <Button secondary onClick={() => run('discardDamagedWorkspace', { workspace })}>
              {l10n.t('Discard')}
            </Button>
          </div>
        )}
      </div>
    </div>
  ));
}
