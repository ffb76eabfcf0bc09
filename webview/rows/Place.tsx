import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { Icon } from '../ui/Icon';

interface Props {
  readonly title: string;
  readonly host?: string | undefined;
  readonly project: string | undefined;
  readonly branch: string | undefined;
}

/** A row's host, repository and branch, without what its title has just said. */
export function Place({ title, host, project, branch }: Props): ReactNode {
  return (
    <span className="place">
      {host !== undefined && (
        <span className="host">
          <Icon name="remote" label={l10n.t('Host')} />
          {host}
        </span>
      )}
      {project !== undefined && project !== title && <span className="repository">{project}</span>}
      {branch !== undefined && <span className="branch">{branch}</span>}
    </span>
  );
}
