import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { run } from '../bridge';
import { useHistory } from '../sessions/useHistory';
import { remember, usePage } from '../store';
import { Button } from '../ui/Button';
import { LinkButton } from '../ui/plainButtons';

export function FirstRun(): ReactNode {
  const live = usePage(({ sessions = [] }) => sessions.length);
  const found = live + (useHistory({})?.count ?? 0);
  return (
    <div className="first-run">
      <p>
        {l10n.t('Give an agent a task. Its conversation comes back after a reload, a crash or a reboot.')}
      </p>
      <Button onClick={() => run('newAgent')}>{l10n.t('New Agent')}</Button>
      {found > 0 && (
        <p>
          {found === 1
            ? l10n.t('1 conversation was found on this machine.')
            : l10n.t('{0} conversations were found on this machine.', found.toLocaleString())}{' '}
          <LinkButton onClick={() => remember({ tab: 'sessions', historyShown: true })}>
            {l10n.t('Show')}
          </LinkButton>
        </p>
      )}
      <p className="muted">
        {l10n.t('A workspace keeps agents and other terminals together.')}{' '}
        <LinkButton onClick={() => run('createWorkspace')}>{l10n.t('Create Workspace')}</LinkButton>
      </p>
    </div>
  );
}
