import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import type { Start, TerminalAgent } from '../agents';
import type { PickItem, Ui } from '../system/ui';
import { savedSessionIdOf } from '../workspaces/lookup';
import { terminalTitle } from '../workspaces/titles';
import { findRepository } from '../worktrees/create';
import { GitMissing } from '../worktrees/git';
import { worktreeNameProblem } from '../worktrees/names';
import type { RestoreQuestion } from './planRestore';

/** A terminal needs no Git. */
export async function canHaveWorktrees(folder: string): Promise<boolean> {
  try {
    return (await findRepository(folder)) !== undefined;
  } catch (error) {
    if (error instanceof GitMissing) return false;
    throw error;
  }
}

/** Empty for the folder itself, which is also the answer outside a repository. Undefined on Escape. */
export async function askWorktree(folder: string, ui: Ui): Promise<string | undefined> {
  if (!(await canHaveWorktrees(folder))) return '';
  const name = await ui.input({
    title: l10n.t('Worktree'),
    prompt: l10n.t('Name a worktree and its branch, or leave this empty to work in the folder itself.'),
    problemOf: (text) => (text.trim() === '' ? undefined : worktreeNameProblem(text.trim())),
  });
  return name?.trim();
}

/** The arguments of the way that the user wants to start the agent. */
export async function askVariant(agent: TerminalAgent, ui: Ui): Promise<string[] | undefined> {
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
        icon: fullAccess ? 'unlock' : undefined,
        label: fullAccess ? l10n.t('{0}, with full access', label) : label,
        description: [agent.executable, ...args].join(' '),
      };
    }),
  );
  // An agent may have no flag for one of them.
  const distinct = items.filter(
    (item) => item === items.find((each) => each.description === item.description),
  );
  const title = l10n.t('How should {0} start?', agent.label);
  return (await ui.pick(distinct, { title, matchOnDescription: true }))?.args;
}

interface StartItem extends PickItem {
  readonly start: Start;
}

/** Which conversation a terminal should open, where a restore cannot tell. */
export async function askStart(
  terminal: SavedTerminal,
  question: RestoreQuestion,
  ui: Ui,
): Promise<Start | undefined> {
  const id = savedSessionIdOf(terminal);
  const saved: StartItem[] =
    question === 'confirm-conversation' && id
      ? [
          {
            label: l10n.t('Resume the saved conversation'),
            description: id,
            start: { kind: 'resume', id },
          },
        ]
      : [];
  const others: StartItem[] = [
    {
      label: l10n.t('Resume the last conversation in this folder'),
      description: terminal.cwd,
      start: { kind: 'last' },
    },
    { label: l10n.t('Pick a conversation'), start: { kind: 'pick' } },
    { label: l10n.t('Start a new conversation'), start: { kind: 'new' } },
  ];
  const lost = question === 'lost-conversation';
  const chosen = await ui.pick([...saved, ...(lost ? others.toReversed() : others)], {
    title: lost
      ? l10n.t('The transcript of "{0}" is gone', terminalTitle(terminal))
      : l10n.t('Which conversation should "{0}" open?', terminalTitle(terminal)),
    placeholder: l10n.t('Press Escape to skip this terminal'),
    // Terminals that open meanwhile take the focus.
    staysOpen: true,
  });
  return chosen?.start;
}
