import * as l10n from '@vscode/l10n';
import type { DOMAttributes, DragEvent } from 'react';
import { shallow } from 'zustand/shallow';
import type { TerminalRow } from '../../shared/view';
import { type Move, moveByDrop, type Pointer } from './moves';
import { currentCards, requestMove, rowsCarriedWith, useMoving } from './store';

/** A custom type, because an editor or a terminal would insert dropped plain text. */
const DATA_TYPE = 'application/vnd.ai-workspace.terminals';

type Handlers = DOMAttributes<HTMLElement>;

export function dragSource({ id, title }: TerminalRow): Handlers & { readonly draggable: true } {
  return {
    draggable: true,
    onDragStart: ({ dataTransfer }) => {
      const dragged = rowsCarriedWith(id);
      dataTransfer.effectAllowed = 'move';
      dataTransfer.setData(DATA_TYPE, dragged.join());
      showUnderPointer(dataTransfer, dragged.length === 1 ? title : l10n.t('{0} terminals', dragged.length));
      useMoving.setState({ dragged });
    },
    onDragEnd: endDrag,
  };
}

export function dropTarget(card: string): Handlers {
  const aim = (event: DragEvent): void => {
    const drop = moveAt(event, card);
    if (!shallow(drop, useMoving.getState().drop)) useMoving.setState({ drop });
    event.dataTransfer.dropEffect = drop ? 'move' : 'none';
    if (drop) event.preventDefault();
  };
  return {
    onDragEnter: aim,
    onDragOver: aim,
    onDragLeave: ({ relatedTarget }) => {
      // `dragenter` fires before `dragleave`, so the card being entered has already set `drop`.
      const isOverCard = relatedTarget instanceof Element && relatedTarget.closest('[data-workspace-id]');
      if (!isOverCard) useMoving.setState({ drop: undefined });
    },
    onDrop: (event) => {
      event.preventDefault();
      const move = moveAt(event, card);
      if (move) requestMove(move);
      endDrag(); // a row that moves to another card may unmount before its `dragend` fires
    },
  };
}

function moveAt(event: DragEvent, card: string): Move | undefined {
  const { dragged } = useMoving.getState();
  if (!dragged || !event.dataTransfer.types.includes(DATA_TYPE)) return undefined;
  return moveByDrop(currentCards(), dragged, { card, row: rowUnder(event) });
}

function rowUnder({ target, clientY }: DragEvent): Pointer['row'] {
  const row = target instanceof Element ? target.closest<HTMLElement>('[data-terminal-id]') : null;
  if (!row?.dataset.terminalId) return undefined;
  const { top, height } = row.getBoundingClientRect();
  return { id: row.dataset.terminalId, depth: (clientY - top) / height };
}

function endDrag(): void {
  useMoving.setState({ dragged: undefined, drop: undefined });
}

/** Sets the drag image. The browser captures it when `dragstart` returns, so the label can then go. */
function showUnderPointer(dataTransfer: DataTransfer, text: string): void {
  const label = document.createElement('div');
  label.className = 'drag-label';
  label.textContent = text;
  document.body.append(label);
  dataTransfer.setDragImage(label, -10, -10);
  setTimeout(() => label.remove());
}
