import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import { run } from '../bridge';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { FilterButton, Filters } from './Filters';
import { History } from './History';
import { HostTroubles } from './HostTroubles';
import { LiveList } from './LiveList';
import { SearchBox, SearchResults } from './Search';
import './sessions.css';

export function Sessions(): ReactNode {
  const isSearching = usePage(({ searchText, filters: { file = '' } }) => (searchText + file).trim() !== '');
  return (
    <div className="sessions">
      <div className="toolbar">
        <SearchBox />
        <FilterButton />
        <NewSessionButtons />
      </div>
      <Filters />
      {isSearching ? (
        <SearchResults />
      ) : (
        <>
          <HostTroubles />
          <LiveList />
          <History />
        </>
      )}
    </div>
  );
}

/** For the agents that New Agent cannot start, since they run in an app of their own. */
function NewSessionButtons(): ReactNode {
  const agents = usePage((page) => page.agents);
  return agents
    ?.filter(({ installed, inTerminal }) => installed && !inTerminal)
    .map(({ id, label, icon, command }) => {
      const name = l10n.t('New {0} Session', label);
      return (
        <button
          key={id}
          type="button"
          className="icon-button new-session"
          aria-label={name}
          title={name}
          onClick={() => run(command)}
        >
          <Icon name="add" />
          <Icon name={icon} />
        </button>
      );
    });
}
