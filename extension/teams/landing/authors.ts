import * as l10n from '@vscode/l10n';
import type { z } from 'zod';
import type { AgentState } from '../../sessions/state/agentState';
import type { AgentStates } from '../../sessions/state/agentStates';
import type { Ui } from '../../system/ui';
import type { onAgents } from '../../workspaces/arguments';
import { allTerminals, holdersOf, type Located } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import type { Targets } from '../../workspaces/targets';
import { terminalTitle } from '../../workspaces/titles';

/** The agent whose work is to land. */
export interface Author {
  readonly title: string;
  readonly folder: string;
  readonly baseBranch?: string;
  /** Absent for a session that is in no workspace. */
  readonly saved?: Located;
  readonly isWorking: boolean;
}

export interface AuthorParts {
  readonly store: WorkspaceStore;
  readonly agentStates: AgentStates;
  readonly targets: Targets;
  readonly ui: Ui;
}

/** A session can have moved into a worktree since its terminal was opened. */
export function workFolderOf({ terminal }: Located, state: AgentState | undefined): string {
  return (state?.inWorktree ? state.cwd : undefined) ?? terminal.cwd;
}

/** Those that an argument names, or the user's pick. Empty if the user backs out. */
export async function chosenAuthors(
  { session, ...argument }: z.infer<typeof onAgents>,
  parts: AuthorParts,
): Promise<Author[]> {
  const { store, agentStates, targets, ui } = parts;
  const ofSaved = (saved: Located): Author => authorOf(saved, agentStates.ofTerminal(saved.terminal.id));
  const namesTerminals = argument.terminal !== undefined || argument.terminals !== undefined;
  if (session !== undefined && !namesTerminals) {
    const state = agentStates.ofSession(session);
    const saved = state ? state.saved : holdersOf(session, store.workspaces)[0];
    if (saved) return [ofSaved(saved)];
    if (!state) throw new Error(l10n.t('There is no session {0}.', session));
    return [unsavedAuthorOf(state)];
  }
  const unsaved = [...agentStates.current.bySession.values()].filter(
    ({ saved, inWorktree, isSubagent }) => !saved && inWorktree && !isSubagent,
  );
  if (namesTerminals || argument.workspace !== undefined || unsaved.length === 0)
    return (await targets.terminals(argument)).map(ofSaved);

  const saved = allTerminals(store.workspaces).filter(({ terminal }) => {
    const state = agentStates.ofTerminal(terminal.id);
    return state?.inWorktree && state.agent !== undefined;
  });
  const items = [...saved.map(ofSaved), ...unsaved.map(unsavedAuthorOf)].map((author) => ({
    author,
    label: author.title,
    description: author.folder,
  }));
  const picked = await ui.pick(items, { title: l10n.t('Which agent?'), matchOnDescription: true });
  return picked ? [picked.author] : [];
}

function authorOf(saved: Located, state: AgentState | undefined): Author {
  const { terminal } = saved;
  const title = terminalTitle(terminal);
  if (terminal.kind !== 'agent' && !state?.session) throw new Error(l10n.t('"{0}" runs no agent.', title));
  const baseBranch = terminal.kind === 'agent' ? terminal.baseBranch : undefined;
  return { title, folder: workFolderOf(saved, state), baseBranch, saved, isWorking: isAtWork(state) };
}

function unsavedAuthorOf(state: AgentState): Author {
  const { title, cwd } = state;
  if (cwd === undefined) throw new Error(l10n.t('The folder of "{0}" is not known.', title));
  return { title, folder: cwd, isWorking: isAtWork(state) };
}

function isAtWork(state: AgentState | undefined): boolean {
  return state?.phase === 'working' || state?.phase === 'waiting';
}
