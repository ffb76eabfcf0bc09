import type { TerminalEdit } from '../../extension/workspaces/edits';
import type { SavedTerminal } from '../../shared/model';

export const changeTerminal =
  (change: Partial<Pick<SavedTerminal, 'name' | 'cwd'>>): TerminalEdit =>
  (terminal) => ({ ...terminal, ...change });
