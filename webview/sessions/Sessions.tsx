import './sessions.css';
import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { CommandName } from '../../shared/commands';
import type { SourceId } from '../../shared/sessions';
import { run } from '../bridge';
import { AGENT_ICONS } from '../rows/AgentIcon';
import { usePage } from '../store';
import { Icon } from '../ui/Icon';
import { History } from './History';
import { LiveList } from './LiveList';
import { SearchBox, SearchResults } from './Search';

const NEW_SESSION: Readonly<Record<SourceId, CommandName>> = {
  claude: 'newClaudeTerminal',
  codex: 'newCodexTerminal',
  bob: 'newBobSession',
};

export function Sessions(): ReactNode {
  const isSearching = usePage(({ searchText }) => searchText.trim() !== '');
  return (
    <div className="sessions">
      <div className="toolbar">
        <SearchBox />
        <NewSessionButtons />
      </div>
      {isSearching ? (
        <SearchResults />
      ) : (
        <>
          <LiveList />
          <History />
        </>
      )}
    </div>
  );
}

function NewSessionButtons(): ReactNode {
  const installed = usePage((page) => page.installed);
  return installed?.map(({ id, label }) => {
    const name = l10n.t('New {0} Session', label);
    return (
      <button
        key={id}
        type="button"
        className="icon-button new-session"
        aria-label={name}
        title={name}
        onClick={() => run(NEW_SESSION[id])}
      >
        <Icon name="add" />
        <Icon name={AGENT_ICONS[id]} />
      </button>
    );
  });
}
