import * as l10n from '@vscode/l10n';
import type { KeyboardEvent, ReactNode } from 'react';
import { lookOf } from '../../shared/statusLook';
import type { TerminalRow } from '../../shared/view';
import { run } from '../bridge';
import { dragSource } from '../moving/dragging';
import { moveOrSelectByArrow, selectByClick } from '../moving/gestures';
import { rowsCarriedWith, useMoving } from '../moving/store';
import { AgentRow } from '../rows/AgentRow';
import type { RowFacts } from '../rows/sameFacts';
import { IconButton } from '../ui/plainButtons';

interface Props {
  readonly row: TerminalRow;
  readonly same: RowFacts;
  readonly workspace: string;
  readonly readOnly: boolean;
  readonly isFolded: boolean;
}

export function Row({ row, same, workspace, readOnly, isFolded }: Props): ReactNode {
  const { id, name, title, role, hint, remedy, menu } = row;
  const isSelected = useMoving(({ selection }) => selection.ids.includes(id));
  const isDragged = useMoving(({ dragged }) => dragged?.includes(id));
  const isDropTarget = useMoving(({ drop }) => drop?.before === id);
  const target = { workspace, terminal: id };
  const own = {
    hidden: isFolded,
    'data-terminal-id': id,
    'data-selected': isSelected,
    'data-dragged': isDragged,
    'data-drop': isDropTarget ? 'before' : undefined,
  };
  const movable = {
    'aria-pressed': isSelected || undefined,
    'aria-keyshortcuts': 'Alt+ArrowUp Alt+ArrowDown',
    onKeyDown: (event: KeyboardEvent) => moveOrSelectByArrow(event, id),
  };

  return (
    <AgentRow
      row={row}
      same={same}
      notes={[row.sharesTitle && name !== title ? name : undefined, hint, role === title ? undefined : role]}
      caption={captionOf(row)}
      open={() => run('focusTerminal', target)}
      takeClick={(event) => !readOnly && selectByClick(event, id)}
      attributes={{ row: own, ...(!readOnly && { lines: dragSource(row), button: movable }) }}
      actions={
        <>
          {menu.conditions.canReply && (
            <IconButton
              icon="reply"
              label={isSelected ? l10n.t('Reply to Selected') : l10n.t('Reply')}
              onClick={() => run('reply', { terminals: rowsCarriedWith(id) })}
            />
          )}
          {menu.conditions.canContinueAtReset && (
            <IconButton
              icon="debug-continue"
              label={isSelected ? l10n.t('Continue Selected at Reset') : l10n.t('Continue at Reset')}
              onClick={() => run('continueAtReset', { terminals: rowsCarriedWith(id) })}
            />
          )}
          {remedy === 'resume' && (
            <IconButton
              icon="debug-restart"
              label={l10n.t('Resume Conversation')}
              onClick={() => run('activateTerminal', target)}
            />
          )}
        </>
      }
    />
  );
}

export function captionOf(row: TerminalRow): (string | undefined)[] {
  const status = [row.agent?.label, lookOf(row).words, row.hint].filter(Boolean).join(' · ');
  return [...new Set([row.title, row.name]), status, row.role, row.startCommand, row.cwd, row.branch];
}
