import type { KeyboardEvent, MouseEvent } from 'react';
import { setExpanded } from '../store';
import { moveByStep } from './moves';
import { extendBy, extendTo, NO_SELECTION, toggle } from './selection';
import { currentCards, currentRows, requestMove, rowsCarriedWith, select, useMoving } from './store';

const STEPS: Readonly<Record<string, -1 | 1>> = { ArrowUp: -1, ArrowDown: 1 };

export function focusRow(id: string): void {
  document.querySelector<HTMLElement>(`[data-terminal-id="${CSS.escape(id)}"] [data-stop]`)?.focus();
}

/** Returns true if the click only changes the selection, and so should not open the terminal. */
export function selectByClick({ shiftKey, ctrlKey, metaKey }: MouseEvent, id: string): boolean {
  const { selection } = useMoving.getState();
  focusRow(id);
  if (shiftKey) select(extendTo(selection, currentRows(), id));
  else if (ctrlKey || metaKey) select(toggle(selection, id));
  else select({ ids: [], anchor: id });
  return shiftKey || ctrlKey || metaKey;
}

/** Alt+Up and Alt+Down move rows. Shift+Up and Shift+Down extend the selection. */
export function moveOrSelectByArrow(event: KeyboardEvent, id: string): void {
  const step = STEPS[event.key];
  if (!step || event.ctrlKey || event.metaKey || event.altKey === event.shiftKey) return;
  event.preventDefault();
  if (event.shiftKey) {
    const { selection, focus } = extendBy(useMoving.getState().selection, currentRows(), id, step);
    select(selection);
    focusRow(focus);
    return;
  }
  const move = moveByStep(currentCards(), rowsCarriedWith(id), step);
  if (!move) return;
  setExpanded(move.to, true); // the focus cannot follow into a collapsed card
  requestMove(move, id);
}

export function deselectByEscape({ key }: KeyboardEvent): void {
  if (key === 'Escape') select(NO_SELECTION);
}
