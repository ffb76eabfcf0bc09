import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { Notices } from './notices/Notices';
import { usePage } from './store';
import { Icon } from './ui/Icon';
import { Workspaces } from './workspaces/Workspaces';

export function App(): ReactNode {
  const workspaces = usePage((page) => page.workspaces);
  const notices = usePage((page) => page.notices);
  if (!workspaces || !notices) {
    return (
      <p className="placeholder" role="status">
        <Icon name="loading" spin /> {l10n.t('Loading workspaces…')}
      </p>
    );
  }
  return (
    <main>
      <Notices notices={notices} />
      <Workspaces workspaces={workspaces} />
    </main>
  );
}
