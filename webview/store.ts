import { create } from 'zustand';
import type { DashboardState } from '../shared/protocol';
import { memory, type Remembered } from './bridge';

interface PageState extends Partial<DashboardState>, Remembered {
  /** The clock that ages are counted by. */
  readonly now: number;
}

export const usePage = create<PageState>(() => ({
  expanded: memory.load()?.expanded ?? {},
  now: Date.now(),
}));

export function isExpanded({ expanded }: Remembered, workspaceId: string): boolean {
  return expanded[workspaceId] ?? true;
}

export function setExpanded(workspaceId: string, value: boolean): void {
  const expanded = { ...usePage.getState().expanded, [workspaceId]: value };
  usePage.setState({ expanded });
  memory.save({ expanded });
}
