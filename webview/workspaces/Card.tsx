import * as l10n from '@vscode/l10n';
import { memo, type ReactNode } from 'react';
import type { Status } from '../../shared/status';
import type { WorkspaceCard } from '../../shared/view';
import { menuContext, run } from '../bridge';
import { dropTarget } from '../moving/dragging';
import { useMoving } from '../moving/store';
import { Place } from '../rows/Place';
import { sameFactsIn } from '../rows/sameFacts';
import { isExpanded, setExpanded, usePage } from '../store';
import { Age } from '../ui/Age';
import { Icon } from '../ui/Icon';
import { IconButton, LinkButton, MenuButton } from '../ui/plainButtons';
import { ClosedRows } from './ClosedRows';
import { foldableIn, withoutFolded } from './folding';
import { RestoreReport } from './RestoreReport';
import { Row } from './Row';

/** Every state message brings all cards anew, and most of them are as they were. */
export const Card = memo(WholeCard, (before, after) => JSON.stringify(before) === JSON.stringify(after));

function WholeCard({ card }: { readonly card: WorkspaceCard }): ReactNode {
  const { id, name, active, readOnly, muted = false, terminals, restore } = card;
  const target = { workspace: id };
  const expanded = usePage((page) => isExpanded(page, id));
  const isDropTarget = useMoving(({ drop }) => drop?.to === id && drop.before === undefined);
  const isOpen = active || terminals.some(({ menu }) => menu.conditions.isHere || menu.conditions.unseen);
  const hasUnstarted = terminals.some(({ status, remedy }) => status === 'open' && remedy === 'start');
  const shown = withoutFolded(
    card,
    usePage(({ closedShown }) => closedShown[id]),
  ).terminals;
  const same = sameFactsIn(shown);
  const { length: closed } = foldableIn(card);
  const canActivate =
    !active ||
    hasUnstarted ||
    terminals.some(({ menu }) => menu.conditions.unseen) ||
    terminals.some(({ menu: { conditions }, asleep }) => conditions.canOpen && !conditions.isOpen && !asleep);

  return (
    <section
      className="card"
      aria-label={name}
      data-workspace-id={id}
      data-drop={isDropTarget ? 'end' : undefined}
      data-vscode-context={menuContext('workspace', target, {
        isOpen,
        canActivate,
        readOnly,
        muted,
        hasFolded: closed > 0,
      })}
      {...dropTarget(id)}
    >
      <header className="line">
        <button
          type="button"
          className="line-main"
          data-stop
          aria-expanded={expanded}
          onClick={() => setExpanded(id, !expanded)}
        >
          <Icon name={expanded ? 'chevron-down' : 'chevron-right'} />
          <span className="name" title={name}>
            {name}
          </span>
          {active && <span className="badge">{l10n.t('active')}</span>}
          {readOnly && <Icon name="lock" label={l10n.t('Read-only')} />}
          {muted && <Icon name="bell-slash" label={l10n.t('Muted')} />}
          <span className="aside">
            <Counts card={card} isOpen={isOpen} />
          </span>
          <Place title={name} project={same.project} branch={same.branch} />
        </button>
        <span className="actions">
          {!readOnly && (
            <IconButton icon="add" label={l10n.t('New Agent')} onClick={() => run('newAgent', target)} />
          )}
          <MenuButton label={l10n.t('More Actions')} />
        </span>
        {canActivate && (
          <IconButton
            icon="play"
            label={l10n.t('Activate Workspace')}
            onClick={() => run('activateWorkspace', target)}
          />
        )}
      </header>
      {expanded && terminals.length > 0 && (
        <ul>
          {terminals.map((row) => (
            <Row
              key={row.id}
              row={row}
              same={same}
              workspace={id}
              readOnly={readOnly}
              isFolded={!shown.includes(row)}
            />
          ))}
        </ul>
      )}
      {expanded && closed > 0 && <ClosedRows workspace={id} count={closed} readOnly={readOnly} />}
      {expanded && terminals.length === 0 && !readOnly && <NoTerminals workspace={id} />}
      {restore && <RestoreReport summary={restore} workspace={id} />}
    </section>
  );
}

function Counts({ card, isOpen }: { readonly card: WorkspaceCard; readonly isOpen: boolean }): ReactNode {
  const { terminals, lastActiveAt } = card;
  const count = (wanted: Status): number => terminals.filter(({ status }) => status === wanted).length;
  const atLimit = usePage(
    ({ needs = [] }) =>
      needs.filter(({ limit, menu }) => limit && terminals.some(({ id }) => id === menu.target.terminal))
        .length,
  );
  const [waiting, working] = [count('waiting') + atLimit, count('working')];
  if (waiting + working > 0) {
    return (
      <span className="counts">
        {waiting > 0 && <span className="needs-you">{l10n.t('{0} waiting', waiting)}</span>}
        {waiting > 0 && working > 0 && ' · '}
        {working > 0 && l10n.t('{0} working', working)}
      </span>
    );
  }
  return (
    <span className="counts">
      {terminals.length === 1 ? l10n.t('1 terminal') : l10n.t('{0} terminals', terminals.length)}
      {!isOpen && (
        <>
          {' · '}
          <Age since={lastActiveAt} ago />
        </>
      )}
    </span>
  );
}

function NoTerminals({ workspace }: { readonly workspace: string }): ReactNode {
  return (
    <div className="no-terminals">
      <LinkButton onClick={() => run('newAgent', { workspace })}>
        <Icon name="sparkle" /> {l10n.t('New agent')}
      </LinkButton>
      <LinkButton onClick={() => run('newPlainTerminal', { workspace })}>
        <Icon name="terminal" /> {l10n.t('New plain terminal')}
      </LinkButton>
    </div>
  );
}
