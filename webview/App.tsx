import './app.css';
import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { SessionRow } from '../shared/sessions';
import { Notices } from './notices/Notices';
import { PreviewCard } from './preview/PreviewCard';
import { Sessions } from './sessions/Sessions';
import { remember, usePage } from './store';
import { Icon } from './ui/Icon';
import { Tabs } from './ui/Tabs';
import { Workspaces } from './workspaces/Workspaces';

export function App(): ReactNode {
  const tab = usePage((page) => page.tab);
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
    <main className="dashboard">
      <Tabs
        tabs={[
          { id: 'workspaces', label: l10n.t('Workspaces') },
          { id: 'sessions', label: l10n.t('Sessions'), badge: <SessionCount /> },
        ]}
        selected={tab}
        onSelect={(id) => remember({ tab: id })}
      >
        <Notices notices={notices} />
        {tab === 'sessions' ? <Sessions /> : <Workspaces workspaces={workspaces} />}
      </Tabs>
      <PreviewCard />
    </main>
  );
}

function SessionCount(): ReactNode {
  const live = usePage(({ sessions = [] }) => sessions.length);
  const waiting = usePage(({ sessions = [] }) => sessions.filter(isWaiting).length);
  if (waiting > 0) return <span className="tab-note needs-you">{l10n.t('{0} waiting', waiting)}</span>;
  return live > 0 && <span className="tab-note">{live}</span>;
}

function isWaiting({ status, subagents }: SessionRow): boolean {
  return status === 'waiting' || subagents.some(isWaiting);
}
