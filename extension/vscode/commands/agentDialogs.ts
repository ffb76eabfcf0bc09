import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Agent } from '../../agents';
import { findRepository } from '../../worktrees/create';
import { worktreeNameProblem } from '../../worktrees/names';
import { GitMissing } from '../../worktrees/git';

/** A terminal needs no Git. */
async function canHaveWorktrees(folder: string): Promise<boolean> {
  try {
    return (await findRepository(folder)) !== undefined;
  } catch (error) {
    if (error instanceof GitMissing) return false;
    throw error;
  }
}

/** Empty for the folder itself, which is also the answer outside a repository. Undefined on Escape. */
export async function askWorktree(folder: string): Promise<string | undefined> {
  if (!vscode.workspace.isTrusted || !(await canHaveWorktrees(folder))) return '';
  const name = await vscode.window.showInputBox({
    title: l10n.t('Worktree'),
    prompt: l10n.t('Name a worktree and its branch, or leave this empty to work in the folder itself.'),
    validateInput: (text) => (text.trim() === '' ? undefined : worktreeNameProblem(text.trim())),
  });
  return name?.trim();
}

/** The arguments of the way that the user wants to start the agent. */
export async function askVariant(agent: Agent): Promise<string[] | undefined> {
  const starts = [
    ['new', l10n.t('New conversation')],
    ['last', l10n.t('Continue the last conversation')],
    ['pick', l10n.t('Pick a conversation')],
  ] as const;
  const items = [false, true].flatMap((fullAccess) =>
    starts.map(([kind, label]) => {
      const args = agent.plainArguments({ kind }, fullAccess);
      return {
        args,
        label: fullAccess ? `$(unlock) ${l10n.t('{0}, with full access', label)}` : label,
        description: [agent.executable, ...args].join(' '),
      };
    }),
  );
  const title = l10n.t('How should {0} start?', agent.label);
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.args;
}
