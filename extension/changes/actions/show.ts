import { basename, isAbsolute } from 'node:path';
import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import type { AgentTerminal } from '../../../shared/model';
import { titleOfSession } from '../../history/knownSession';
import type { StoredSession } from '../../history/port';
import { action, type Actions } from '../../system/action';
import { shortList } from '../../system/text';
import type { Ui } from '../../system/ui';
import { FilePath, onSession } from '../../workspaces/arguments';
import { terminalTitle } from '../../workspaces/titles';
import { readChanges } from '../../worktrees/changes';
import { diffOf } from '../../worktrees/diff';
import type { WorktreePreparer } from '../../worktrees/preparer';
import type { Changes } from '../sessionChanges';
import { commandsInWords, commandsOf } from '../words';
import { agentIn, isTerminalNamed, onTurn, sessionOf, type TargetParts } from './targets';

interface Parts extends TargetParts {
  readonly changes: Changes;
  readonly worktrees: WorktreePreparer;
  readonly ui: Ui;
}

export function showActions(parts: Parts): Actions {
  const { changes, agentStates, sessionTargets, worktrees, ui } = parts;

  /** All that a merge would bring. */
  async function showBranch(terminal: AgentTerminal): Promise<void> {
    worktrees.refuseRestricted();
    const [name, found] = [terminalTitle(terminal), await readChanges(terminal.cwd, terminal.baseBranch)];
    if (found.files.length === 0) {
      ui.notify('info', l10n.t('"{0}" has nothing that {1} lacks.', name, found.base));
      return;
    }
    const session = agentStates.ofTerminal(terminal.id)?.sessionId;
    await ui.open({ title: l10n.t('{0} against {1}', name, found.base), diff: await diffOf(found), session });
  }

  async function showOthers(stored: StoredSession): Promise<void> {
    worktrees.refuseRestricted();
    const diff = await changes.diffs.ofOthers(stored);
    if (diff.length === 0) {
      ui.notify('info', l10n.t('Nothing else is uncommitted.'));
      return;
    }
    await ui.open({ title: l10n.t('Changes beside those of {0}', titleOfSession(stored)), diff });
  }

  async function showEdits(
    stored: StoredSession,
    turn: number | undefined,
    file: string | undefined,
  ): Promise<void> {
    const diff = await changes.diffs.ofEdits(stored, turn, file);
    const subject = await changes.subjectOf(stored);
    const [name, commands, session] = [titleOfSession(stored), commandsOf(subject, turn), subject.sessionId];
    const showRest = { title: l10n.t('Show Other Changes'), run: () => showOthers(stored) };
    if (subject.problems.length > 0)
      ui.notify('warning', l10n.t('Some of its edits may be missing. {0}', shortList(subject.problems, 1)));
    if (diff.length === 0) {
      const words = [l10n.t('"{0}" has no edits to show.', name), commandsInWords(commands)];
      ui.notify('info', words.join(' ').trim(), ...(subject.repository ? [showRest] : []));
      return;
    }
    const names = [
      file === undefined ? '' : basename(diff[0]?.file ?? ''),
      turn === undefined ? name : l10n.t('{0}, turn {1}', name, turn),
    ];
    const title = names.filter(Boolean).join(' · ');
    const note =
      commands === 1 ? l10n.t('1 shell command not shown') : l10n.t('{0} shell commands not shown', commands);
    await ui.open({ title: commands > 0 ? `${title} (${note})` : title, diff, session, turn });
  }

  return {
    showChanges: action({
      title: "Show Agent's Changes",
      inPalette: 'hasChanges',
      menus: [{ on: 'agent', when: '(hasEdits || inWorktree)', group: '3_work@1' }],
      argument: onTurn.extend({ file: z.hex().optional(), others: z.boolean().optional() }),
      async run(argument) {
        const { session, turn, file, others } = argument;
        const isWhole = (turn ?? file ?? others) === undefined;
        const named = isTerminalNamed(argument) ? await agentIn(argument, parts) : null;
        if (named === undefined) return;
        if (named && isWhole && agentStates.ofTerminal(named.id)?.inWorktree) return showBranch(named);
        const stored = await (named && session === undefined
          ? sessionOf(named, parts)
          : sessionTargets.transcript(session));
        if (!stored) return;
        // One that was picked from the list counts as its terminal.
        const picked =
          session === undefined && isWhole ? agentStates.ofSession(stored.transcript.id) : undefined;
        if (picked?.inWorktree && picked.saved?.terminal.kind === 'agent')
          await showBranch(picked.saved.terminal);
        else await (others ? showOthers(stored) : showEdits(stored, turn, file));
      },
    }),

    markReviewed: action({
      title: 'Mark File as Reviewed',
      icon: 'check',
      inPalette: false,
      menus: [{ on: 'diff', when: 'aiWorkspace.inDiffFile', group: 'navigation@-2' }],
      argument: onSession.extend({ file: FilePath, reviewed: z.boolean().default(true) }),
      secondClick: 'runs',
      async run({ session, file, reviewed }) {
        const stored = await sessionTargets.transcript(session);
        if (!stored) return;
        await changes.markReviewed(stored, file, reviewed);
        // A diff names the file by its path, and has no mark to show.
        if (reviewed && isAbsolute(file)) ui.status(l10n.t('Marked {0} as reviewed', basename(file)));
      },
    }),
  };
}
