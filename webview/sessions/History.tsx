import * as l10n from '@vscode/l10n';
import { type ReactNode, useState } from 'react';
import type { Heading, HistoryLine, HistoryList, ListedRow } from '../../shared/sessions';
import { remember, usePage } from '../store';
import { Icon } from '../ui/Icon';
import { Loading } from '../ui/Loading';
import { VirtualList } from '../ui/VirtualList';
import { dayInWords } from '../../shared/days';
import { useFilter } from './Filters';
import { KeepAllOffer } from './KeepAllOffer';
import { Problems } from './Problems';
import { StoredRow } from './StoredRow';
import { Toggle } from './Toggle';
import { useHistory } from './useHistory';

/** The host sends 400 lines. They are asked for in steps, from at least one step above those in sight. */
const STEP = 100;

export function History(): ReactNode {
  const shown = usePage((page) => page.historyShown);
  const groupBy = usePage((page) => page.groupBy);
  const folded = [...usePage((page) => page.foldedGroups)];
  const withHidden = usePage((page) => page.areHiddenShown === true);
  const filter = useFilter();
  const [start, setStart] = useState(0);
  const history = useHistory(shown ? { filter, groupBy, folded, withHidden, start } : undefined);
  const loaded = shown && history && !history.loading;
  return (
    <section className="history" data-shown={shown}>
      <div className="history-bar">
        <button
          type="button"
          className="heading"
          aria-expanded={shown}
          onClick={() => remember({ historyShown: !shown })}
        >
          <Icon name={shown ? 'chevron-down' : 'chevron-right'} />
          {l10n.t('History')}
          {loaded && <span className="badge">{history.count}</span>}
        </button>
        {loaded && history.hiddenCount > 0 && (
          <Toggle
            icon="eye-closed"
            label={l10n.t('Show Hidden ({0})', history.hiddenCount)}
            pressed={withHidden}
            onClick={() => usePage.setState({ areHiddenShown: !withHidden })}
          />
        )}
        {shown && (
          <Toggle
            icon="repo"
            label={l10n.t('Group by Repository')}
            pressed={groupBy === 'project'}
            onClick={() => remember({ groupBy: groupBy === 'day' ? 'project' : 'day' })}
          />
        )}
      </div>
      {loaded && (
        <>
          <KeepAllOffer />
          <Problems problems={history.problems} />
          {history.length === 0 && (
            <p className="placeholder">
              {Object.values(filter).some(Boolean)
                ? l10n.t('No past conversation passes the filters.')
                : l10n.t('No past conversations.')}
            </p>
          )}
          <Lines
            key={JSON.stringify([filter, groupBy, withHidden])}
            history={history}
            onScrollTo={(index) => setStart(Math.max(0, Math.floor(index / STEP) - 1) * STEP)}
          />
        </>
      )}
      {shown && !loaded && <Loading>{l10n.t('Reading past conversations…')}</Loading>}
    </section>
  );
}

interface LinesProps {
  readonly history: HistoryList;
  readonly onScrollTo: (index: number) => void;
}

function Lines({ history: { lines, start, length }, onScrollTo }: LinesProps): ReactNode {
  const isByRepository = usePage((page) => page.groupBy === 'project');
  const pinned = usePage((page) => page.pinned);
  const isUnderRepository = ({ id, hidden }: ListedRow): boolean =>
    isByRepository && !hidden && !pinned?.includes(id);
  return (
    <VirtualList
      label={l10n.t('Past conversations')}
      items={lines}
      part={{ start, length, onScrollTo }}
      keyOf={(line: HistoryLine) => ('row' in line ? `row ${line.row.id}` : line.heading.id)}
    >
      {(line) =>
        'row' in line ? (
          <StoredRow row={line.row} underRepository={isUnderRepository(line.row)} />
        ) : (
          <Group heading={line.heading} />
        )
      }
    </VirtualList>
  );
}

function Group({ heading }: { readonly heading: Heading }): ReactNode {
  const { id, count, folded } = heading;
  // Midnight stands for the day, so that it is not worked out again each second.
  const today = usePage(({ now }) => new Date(now).setHours(0, 0, 0, 0));
  const toggle = (): void => {
    const others = usePage.getState().foldedGroups.filter((each) => each !== id);
    remember({ foldedGroups: folded ? others : [...others, id] });
  };
  return (
    <div className="line group">
      <button type="button" className="line-main" data-stop aria-expanded={!folded} onClick={toggle}>
        <Icon name={folded ? 'chevron-right' : 'chevron-down'} />
        <span className="name">{nameOf(heading, today)}</span>
        <span className="since">{count}</span>
      </button>
    </div>
  );
}

function nameOf({ kind, name }: Heading, today: number): string {
  switch (kind) {
    case 'pinned':
      return l10n.t('Pinned');
    case 'hidden':
      return l10n.t('Hidden');
    case 'day':
      return dayInWords(name, today, document.documentElement.lang);
    case 'project':
      return name || l10n.t('No folder');
  }
}
