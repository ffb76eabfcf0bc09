import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import './app.css';
import { run } from './bridge';
import { Detail } from './detail/Detail';
import { useHasDetail } from './detail/selecting';
import { NeedsYou } from './needs/NeedsYou';
import { Notices } from './notices/Notices';
import { PreviewCard } from './preview/PreviewCard';
import { QuotaLine } from './quota/QuotaLine';
import { Sessions } from './sessions/Sessions';
import { RecoveryOffer } from './snapshots/RecoveryOffer';
import { remember, usePage } from './store';
import { Teams } from './teams/Teams';
import { QuickResume } from './threads/QuickResume';
import { Threads } from './threads/Threads';
import { Loading } from './ui/Loading';
import { IconButton } from './ui/plainButtons';
import { Tabs } from './ui/Tabs';
import { useShowsUsage, useUsageFeed } from './usage/showing';
import { UsageAlone } from './usage/Usage';
import { Workspaces } from './workspaces/Workspaces';

export function App(): ReactNode {
  const tab = usePage((page) => page.tab);
  const workspaces = usePage((page) => page.workspaces);
  const notices = usePage((page) => page.notices);
  const isTab = usePage((page) => page.isTab);
  const hasDetail = useHasDetail();
  const isAllUsage = useShowsUsage() && !hasDetail;
  useUsageFeed();
  if (!workspaces || !notices) {
    return <Loading>{l10n.t('Loading workspaces…')}</Loading>;
  }
  // A narrow tab has no room for the list beside it.
  if (isAllUsage) {
    return (
      <main className="transcript-page" data-tab>
        <UsageAlone />
      </main>
    );
  }
  return (
    <main data-tab={isTab || undefined} data-detail={hasDetail || undefined}>
      <h1 className="offscreen">{l10n.t('AI Workspace')}</h1>
      <div className="dashboard">
        <Tabs
          tabs={[
            { id: 'workspaces', icon: 'layers', label: l10n.t('Workspaces') },
            { id: 'sessions', icon: 'pulse', label: l10n.t('Sessions'), badge: <SessionCount /> },
            { id: 'teams', icon: 'organization', label: l10n.t('Teams') },
            { id: 'threads', icon: 'notebook', label: l10n.t('Threads') },
          ]}
          selected={tab}
          onSelect={(id) => remember({ tab: id })}
          // The sidebar has it in its title bar.
          aside={
            isTab && <IconButton icon="add" label={l10n.t('New Agent')} onClick={() => run('newAgent')} />
          }
        >
          <QuotaLine />
          <NeedsYou />
          <RecoveryOffer />
          <Notices notices={notices} />
          {tab === 'workspaces' && <Workspaces workspaces={workspaces} />}
          {tab === 'sessions' && <Sessions />}
          {tab === 'teams' && <Teams workspaces={workspaces} />}
          {tab === 'threads' && <Threads />}
        </Tabs>
      </div>
      {hasDetail && <Detail />}
      <PreviewCard />
      <QuickResume />
    </main>
  );
}

function SessionCount(): ReactNode {
  const live = usePage(({ sessions = [] }) => sessions.length);
  return live > 0 && <span className="tab-note">{live}</span>;
}
