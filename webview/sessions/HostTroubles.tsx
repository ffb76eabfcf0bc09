import * as l10n from '@vscode/l10n';
import { type ReactNode, useState } from 'react';
import type { HostTrouble } from '../../shared/hosts';
import { run } from '../bridge';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { LinkButton } from '../ui/plainButtons';

const SHOWN = 2;

/** A line for each host that is not connected. Away from a network that is all of them, so the rest are folded. */
export function HostTroubles(): ReactNode {
  const all = usePage((page) => page.hostTroubles) ?? [];
  const [showsAll, setShowsAll] = useState(false);
  if (all.length === 0) return null;
  const shown = showsAll || all.length <= SHOWN + 1 ? all : all.slice(0, SHOWN);
  return (
    <ul className="host-troubles" aria-label={l10n.t('Hosts')}>
      {shown.map((trouble) => (
        <Trouble key={trouble.host} {...trouble} />
      ))}
      {all.length > SHOWN + 1 && (
        <li>
          <LinkButton onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? l10n.t('Show fewer') : l10n.t('{0} more', all.length - SHOWN)}
          </LinkButton>
        </li>
      )}
    </ul>
  );
}

function Trouble({ host, problem, isTrying, takesCopy }: HostTrouble): ReactNode {
  return (
    <li data-host={host}>
      <Icon name={isTrying ? 'loading' : 'warning'} spin={isTrying} />
      <p>
        {problem ?? l10n.t('Connecting to {0}', host)}{' '}
        {takesCopy && (
          <LinkButton onClick={() => run('copyToHost', { host })}>{l10n.t('Copy Command There…')}</LinkButton>
        )}{' '}
        {problem !== undefined && (
          <LinkButton onClick={() => run('retryHost', { host })}>{l10n.t('Retry')}</LinkButton>
        )}
      </p>
    </li>
  );
}
