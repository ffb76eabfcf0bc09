import * as l10n from '@vscode/l10n';
import type { MouseEvent, ReactNode } from 'react';
import type { TerminalRow } from '../../shared/view';
import { menuContext, run } from '../bridge';
import { dragSource } from '../moving/dragging';
import { moveOrSelectByArrow, selectByClick } from '../moving/gestures';
import { useMoving } from '../moving/store';
import { usePreviewTrigger } from '../preview/trigger';
import { AgentIcon } from '../rows/AgentIcon';
import { lookOf } from '../rows/statusLook';
import { Age } from '../ui/Age';
import { IconButton, LinkButton, MenuButton } from '../ui/Button';
import { Icon } from '../ui/Icon';

interface Props {
  readonly row: TerminalRow;
  readonly workspace: string;
  readonly readOnly: boolean;
}

export function Row({ row, workspace, readOnly }: Props): ReactNode {
  const { id, agent, status, detail, remedy, place } = row;
  const isSelected = useMoving(({ selection }) => selection.ids.includes(id));
  const isDragged = useMoving(({ dragged }) => dragged?.includes(id));
  const isDropTarget = useMoving(({ drop }) => drop?.before === id);
  const caption = captionOf(row);
  const preview = usePreviewTrigger(row.sessionId, caption);
  const target = { workspace, terminal: id };
  const launch = (): void => run('activateTerminal', target);
  const click = (event: MouseEvent): void => {
    if (readOnly || !selectByClick(event, id)) run('focusTerminal', target);
  };
  const drag = readOnly ? {} : dragSource(row);
  // The reason for an error is there to be copied. Any other detail acts as the line above it does.
  const detailHandlers = status === 'error' ? {} : { ...drag, onClick: click };
  // The editor lays these over the card's conditions, so a false one must be given too.
  const conditions = {
    isOpen: place === 'here',
    canLaunch: place === 'nowhere' || remedy !== undefined,
    takesStartCommand: agent === undefined || remedy === 'resume',
    readOnly,
  };

  return (
    <li
      className="row"
      data-terminal-id={id}
      data-status={status}
      data-session-id={row.sessionId}
      data-selected={isSelected}
      data-dragged={isDragged}
      data-drop={isDropTarget ? 'before' : undefined}
      data-vscode-context={menuContext('terminal', target, conditions)}
      {...preview}
    >
      <div className="line" {...drag}>
        <button
          type="button"
          className="line-main"
          data-stop
          title={row.sessionId === undefined ? caption.join('\n') : undefined}
          aria-pressed={isSelected || undefined}
          aria-keyshortcuts={readOnly ? undefined : 'Alt+ArrowUp Alt+ArrowDown'}
          onClick={click}
          onKeyDown={readOnly ? undefined : (event) => moveOrSelectByArrow(event, id)}
        >
          <Summary row={row} />
        </button>
        <span className="actions">
          {remedy === 'resume' && (
            <IconButton icon="debug-restart" label={l10n.t('Resume Conversation')} onClick={launch} />
          )}
          <MenuButton label={l10n.t('More Actions')} />
        </span>
      </div>
      {detail && (
        <p className="detail" {...detailHandlers}>
          {detail} {remedy === 'retry' && <LinkButton onClick={launch}>{l10n.t('Retry')}</LinkButton>}
        </p>
      )}
    </li>
  );
}

function Summary({ row }: { readonly row: TerminalRow }): ReactNode {
  const { name, agent, status, hint, startCommand, fullAccess, branch, since } = row;
  const { icon, spin, words } = lookOf(row);
  const note = hint ?? startCommand;
  const commandSaysItAll = status === 'open' && !hint && Boolean(startCommand);
  return (
    <>
      <Icon name={icon} spin={spin} />
      <span className="name">{name}</span>
      <span className={commandSaysItAll ? 'offscreen' : 'status'}>{words}</span>
      <span className="aside">
        {note && <span className="note">{commandSaysItAll ? note : ` · ${note}`}</span>}
        <span className="branch">{branch}</span>
      </span>
      {fullAccess && <Icon name="unlock" label={l10n.t('Full access: runs commands without asking')} />}
      <AgentIcon agent={agent} />
      <span className="since">{since !== undefined && <Age since={since} />}</span>
    </>
  );
}

function captionOf(row: TerminalRow): string[] {
  const status = [row.agent?.label, lookOf(row).words, row.hint].filter(Boolean).join(' · ');
  return [row.name, status, row.startCommand, row.cwd, row.branch].flatMap((text) => text ?? []);
}
