import { create } from 'zustand';
import type { PageState } from '../shared/protocol';
import { memory, type Remembered } from './bridge';

interface Page extends Partial<PageState>, Remembered {
  /** The clock that ages are counted by. */
  readonly now: number;
  /** There is room for a list and a detail. */
  readonly isWide?: boolean;
  /** The search box is to take the keyboard, as soon as it is on screen. */
  readonly isSearchWanted?: boolean;
  readonly areFiltersShown?: boolean;
  readonly areHiddenShown?: boolean;
}

export const usePage = create<Page>(() => ({
  tab: 'workspaces',
  expanded: {},
  closedShown: {},
  selected: {},
  viewerPlace: {},
  usageView: { days: 7, by: 'session' },
  drafts: {},
  historyShown: false,
  filters: {},
  groupBy: 'day',
  foldedGroups: [],
  searchText: '',
  auditFilter: { text: '', event: '' },
  ...memory.load(),
  now: Date.now(),
}));

export function remember(change: Partial<Remembered>): void {
  usePage.setState(change);
  memory.save({ ...memory.load(), ...change });
}

export function isExpanded({ expanded }: Pick<Remembered, 'expanded'>, workspaceId: string): boolean {
  return expanded[workspaceId] ?? true;
}

export function setExpanded(id: string, value: boolean): void {
  remember({ expanded: { ...usePage.getState().expanded, [id]: value } });
}
