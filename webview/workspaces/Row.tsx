import * as l10n from '@vscode/l10n';
import type { MouseEvent, ReactNode } from 'react';
import type { TerminalRow } from '../../shared/view';
import { run } from '../bridge';
import { dragSource } from '../moving/dragging';
import { moveOrSelectByArrow, selectByClick } from '../moving/gestures';
import { rowsCarriedWith, useMoving } from '../moving/store';
import { usePreviewTrigger } from '../preview/trigger';
import { useAgentMenu } from '../rows/agentMenu';
import { RowMarks } from '../rows/RowMarks';
import { lookOf } from '../rows/statusLook';
import { TerminalSummary } from '../rows/TerminalSummary';
import { IconButton, LinkButton, MenuButton } from '../ui/plainButtons';

interface Props {
  readonly row: TerminalRow;
  readonly workspace: string;
  readonly readOnly: boolean;
}

export function Row({ row, workspace, readOnly }: Props): ReactNode {
  const { id, status, detail, remedy, menu } = row;
  const context = useAgentMenu(menu);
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

  return (
    <li
      className="row"
      data-terminal-id={id}
      data-status={status}
      data-session-id={row.sessionId}
      data-selected={isSelected}
      data-dragged={isDragged}
      data-drop={isDropTarget ? 'before' : undefined}
      data-vscode-context={context}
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
          <TerminalSummary row={row} />
        </button>
        <span className="actions">
          {menu.conditions.canReply && (
            <IconButton
              icon="reply"
              label={isSelected ? l10n.t('Reply to Selected') : l10n.t('Reply')}
              onClick={() => run('reply', { terminals: rowsCarriedWith(id) })}
            />
          )}
          {remedy === 'resume' && (
            <IconButton icon="debug-restart" label={l10n.t('Resume Conversation')} onClick={launch} />
          )}
          <MenuButton label={l10n.t('More Actions')} />
        </span>
      </div>
      {detail && status !== 'limited' && (
        <p className="detail" {...detailHandlers}>
          {detail} {remedy === 'retry' && <LinkButton onClick={launch}>{l10n.t('Retry')}</LinkButton>}
          {remedy === 'start' && <LinkButton onClick={launch}>{l10n.t('Start')}</LinkButton>}
        </p>
      )}
      <RowMarks sessionId={row.sessionId} />
    </li>
  );
}

function captionOf(row: TerminalRow): string[] {
  const status = [row.agent?.label, lookOf(row).words, row.hint].filter(Boolean).join(' · ');
  return [...new Set([row.title, row.name]), status, row.role, row.startCommand, row.cwd, row.branch].flatMap(
    (text) => text ?? [],
  );
}
