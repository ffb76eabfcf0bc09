import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { titleOfSession } from '../../history/knownSession';
import type { StoredSession } from '../../history/port';
import { action, type Actions } from '../../system/action';
import { shortened } from '../../system/text';
import type { Ui } from '../../system/ui';
import type { Changes } from '../sessionChanges';
import { commandsInWords, commandsOf, refuseIfInTurn, tallyInWords } from '../words';
import { onTurn, sessionIn, type TargetParts } from './targets';

interface Parts extends TargetParts {
  readonly changes: Changes;
  readonly ui: Ui;
}

/** It leaves room in a picker's line for the counts. */
const PROMPT_LENGTH = 45;

export function undoActions(parts: Parts): Actions {
  const { changes, agentStates, ui } = parts;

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
    undoTurn: action({
      title: 'Undo a Turn…',
      inPalette: 'hasEdits',
      menus: [
        { on: 'agent', when: 'hasEdits', group: '3_work@3' },
        { on: 'diff', group: '1_agent@1' },
      ],
      argument: onTurn.extend({ putBack: z.boolean().default(false) }),
      async run(argument) {
        const stored = await sessionIn(argument, parts);
        const { turn, putBack } =
          (stored && argument.turn === undefined ? await pickTurn(stored) : argument) ?? {};
        if (stored && turn !== undefined) await undo(stored, turn, putBack === true);
      },
    }),
  };
}
