import type { AgentSettings } from '../agents/settings';
import type { Editor } from '../windows/editor';
import type { WorkspaceStore } from '../workspaces/store';

export interface ChoiceParts {
  readonly store: Pick<WorkspaceStore, 'locate'>;
  readonly settings: Pick<AgentSettings, 'keepsAlive'>;
  readonly editor: Pick<Editor, 'isTrusted'>;
}

/** Whether the user wants this terminal's agent to outlive the editor. Nothing of Restricted Mode goes on unwatched. */
export function isToBeKept(terminalId: string, { store, settings, editor }: ChoiceParts): boolean {
  const found = store.locate(terminalId);
  if (found?.terminal.kind !== 'agent' || !editor.isTrusted()) return false;
  return found.workspace.keepAlive ?? settings.keepsAlive();
}
