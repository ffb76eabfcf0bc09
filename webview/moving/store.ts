import * as l10n from '@vscode/l10n';
import { create } from 'zustand';
import type { WorkspaceCard } from '../../shared/view';
import { run } from '../bridge';
import { isExpanded, usePage } from '../store';
import { movableRows, type Move } from './moves';
import { carriedWith, NO_SELECTION, type Selection } from './selection';

interface MovingState {
  readonly selection: Selection;
  readonly dragged?: string[];
  /** What letting go of the dragged rows would do. */
  readonly drop?: Move;
  /** Sent to the host and not on screen yet, with the row that is to keep the focus. */
  readonly requested?: { readonly move: Move; readonly focus?: string };
  /** For screen readers. */
  readonly announcement: string;
}

export const useMoving = create<MovingState>(() => ({ selection: NO_SELECTION, announcement: '' }));

export function currentCards(): readonly WorkspaceCard[] {
  return usePage.getState().workspaces ?? [];
}

export function currentRows(): string[] {
  return movableRows(currentCards(), (id) => isExpanded(usePage.getState(), id));
}

export function rowsCarriedWith(id: string): string[] {
  return carriedWith(useMoving.getState().selection, currentRows(), id);
}

export function select(selection: Selection): void {
  const { length } = selection.ids;
  const wasEmpty = useMoving.getState().selection.ids.length === 0;
  useMoving.setState({
    selection,
    announcement: wasEmpty && length === 0 ? '' : l10n.t('{0} selected', length),
  });
}

export function requestMove(move: Move, focus?: string): void {
  useMoving.setState({ requested: { move, focus } });
  run('moveTerminal', move);
}
