import { basename, isAbsolute } from 'node:path';
import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import type { AgentTerminal } from '../../shared/model';
import { titleOfSession } from '../history/knownSession';
import type { StoredSession } from '../history/port';
import type { AgentStates } from '../sessions/state/agentStates';
import type { SessionTargets } from '../sessions/targets';
import { action, type Actions } from '../system/action';
import { shortened, shortList } from '../system/text';
import type { Ui } from '../system/ui';
import { FilePath, LongText, onSession, onTerminal } from '../workspaces/arguments';
import type { Targets } from '../workspaces/targets';
import { terminalTitle } from '../workspaces/titles';
import { readChanges } from '../worktrees/changes';
import { diffOf } from '../worktrees/diff';
import type { WorktreePreparer } from '../worktrees/preparer';
import type { Changes } from './sessionChanges';
import {
  commandsInWords,
  commandsOf,
  filesInWords,
  leftOutInWords,
  refuseIfInTurn,
  tallyInWords,
} from './words';

interface Parts {
  readonly changes: Changes;
  readonly agentStates: AgentStates;
  readonly sessionTargets: SessionTargets;
  readonly targets: Targets;
  readonly worktrees: WorktreePreparer;
  readonly ui: Ui;
}

/** It leaves room in a picker's line for the counts. */
const PROMPT_LENGTH = 45;

const onTurn = onTerminal.extend({ ...onSession.shape, turn: z.int().positive().optional() });
type OnTurn = z.infer<typeof onTurn>;

/** Looking at what a session has changed, committing it and undoing it. */
export function editActions({
  changes,
  agentStates,
  sessionTargets,
  targets,
  worktrees,
  ui,
}: Parts): Actions {
  const isTerminalNamed = ({ workspace, terminal }: OnTurn): boolean => (terminal ?? workspace) !== undefined;

  async function agentIn(argument: OnTurn): Promise<AgentTerminal | undefined> {
    const terminal = (await targets.terminal(argument))?.terminal;
    if (terminal?.kind === 'plain') throw new Error(l10n.t('"{0}" runs no agent.', terminalTitle(terminal)));
    return terminal;
  }

  function sessionOf(terminal: AgentTerminal): Promise<StoredSession | undefined> {
    const id = agentStates.ofTerminal(terminal.id)?.sessionId;
    if (id === undefined) throw new Error(l10n.t('Nothing has been said in this session yet.'));
    return sessionTargets.transcript(id);
  }

  async function sessionIn(argument: OnTurn): Promise<StoredSession | undefined> {
    if (argument.session !== undefined || !isTerminalNamed(argument))
      return sessionTargets.transcript(argument.session);
    const terminal = await agentIn(argument);
    return terminal && sessionOf(terminal);
  }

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
    const parts = [
      file === undefined ? '' : basename(diff[0]?.file ?? ''),
      turn === undefined ? name : l10n.t('{0}, turn {1}', name, turn),
    ];
    const title = parts.filter(Boolean).join(' · ');
    const note =
      commands === 1 ? l10n.t('1 shell command not shown') : l10n.t('{0} shell commands not shown', commands);
    await ui.open({ title: commands > 0 ? `${title} (${note})` : title, diff, session, turn });
  }

  async function pickTurn(stored: StoredSession): Promise<{ turn: number; putBack: boolean } | undefined> {
    const turns = (await changes.turnsOf(stored)).filter(({ files }) => files > 0).reverse();
    if (turns.length === 0) throw new Error(l10n.t('"{0}" has no edits to undo.', titleOfSession(stored)));
    const items = turns.map((turn) => ({
      turn: turn.number,
      putBack: turn.isUndone,
      icon: turn.isUndone ? 'redo' : 'discard',
      label: `${turn.number}. ${shortened(turn.prompt, PROMPT_LENGTH)}`,
      description: turn.isUndone ? l10n.t('undone: choose it to put it back') : tallyInWords(turn),
    }));
    return ui.pick(items, { title: l10n.t('Undo a turn of {0}', titleOfSession(stored)) });
  }

  async function undo(stored: StoredSession, turn: number, putBack: boolean): Promise<void> {
    const subject = await changes.subjectOf(stored, turn);
    refuseIfInTurn(agentStates.ofSession(subject.sessionId), turn, subject);
    await ui.progress(putBack ? l10n.t('Putting back…') : l10n.t('Undoing…'), () =>
      changes.undo(stored, turn, putBack ? 'redo' : 'undo'),
    );
    const name = titleOfSession(stored);
    if (putBack) {
      ui.notify('info', l10n.t('Turn {0} of "{1}" is back in the files.', turn, name));
      return;
    }
    const words = [
      l10n.t('Turn {0} of "{1}" is undone.', turn, name),
      commandsInWords(commandsOf(subject, turn)),
      ...subject.problems,
    ];
    ui.notify('info', words.filter(Boolean).join(' '), {
      title: l10n.t('Put Back'),
      run: () => undo(stored, turn, true),
    });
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
        const named = isTerminalNamed(argument) ? await agentIn(argument) : null;
        if (named === undefined) return;
        if (named && isWhole && agentStates.ofTerminal(named.id)?.inWorktree) return showBranch(named);
        const stored = await (named && session === undefined
          ? sessionOf(named)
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

    commitChanges: action({
      title: "Commit Agent's Edits…",
      icon: 'git-commit',
      inPalette: 'hasEdits',
      menus: [
        { on: 'agent', when: 'hasEdits', group: '3_work@2' },
        { on: 'diff', group: 'navigation@-1', passesTurn: true },
      ],
      argument: onTurn.extend({ message: LongText.trim().min(1).optional() }),
      async run(argument) {
        const { turn } = argument;
        const stored = await sessionIn(argument);
        if (!stored) return;
        const subject = await changes.subjectOf(stored, turn);
        const caveats = (leftOut: readonly string[]): string[] =>
          [leftOutInWords(leftOut), commandsInWords(commandsOf(subject, turn)), ...subject.problems].filter(
            Boolean,
          );
        const askForMessage = async (): Promise<string | undefined> => {
          const { files, leftOut } = await ui.progress(l10n.t('Separating its edits…'), () =>
            changes.planCommit(subject, turn),
          );
          return ui.input({
            title: l10n.t('Commit {0}', filesInWords(files)),
            prompt: [
              `${shortList(files.map(({ path }) => subject.nameOf(path)))}.`,
              ...caveats(leftOut),
            ].join(' '),
            value: turn === undefined ? titleOfSession(stored) : subject.turns[turn - 1]?.prompt,
            problemOf: (text) => (text.trim() ? undefined : l10n.t('A commit needs a message.')),
          });
        };
        const message = argument.message ?? (await askForMessage());
        if (message === undefined) return;
        const { hash, files, leftOut } = await ui.progress(
          l10n.t('Committing…'),
          () => changes.commit(subject, turn, message),
          'toast',
        );
        const done = l10n.t('Committed {0} as {1}.', filesInWords(files), hash.slice(0, 7));
        ui.notify('info', [done, ...(argument.message === undefined ? [] : caveats(leftOut))].join(' '));
      },
    }),

    undoTurn: action({
      title: 'Undo a Turn…',
      inPalette: 'hasEdits',
      menus: [
        { on: 'agent', when: 'hasEdits', group: '3_work@3' },
        { on: 'diff', group: '1_agent@1' },
      ],
      argument: onTurn.extend({ putBack: z.boolean().default(false) }),
      async run(argument) {
        const stored = await sessionIn(argument);
        const { turn, putBack } =
          (stored && argument.turn === undefined ? await pickTurn(stored) : argument) ?? {};
        if (stored && turn !== undefined) await undo(stored, turn, putBack === true);
      },
    }),
  };
}
