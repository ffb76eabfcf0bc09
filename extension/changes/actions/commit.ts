import * as l10n from '@vscode/l10n';
import { titleOfSession } from '../../history/knownSession';
import { action, type Actions } from '../../system/action';
import { shortList } from '../../system/text';
import type { Ui } from '../../system/ui';
import { LongText } from '../../workspaces/arguments';
import type { Changes } from '../sessionChanges';
import { commandsInWords, commandsOf, filesInWords, leftOutInWords } from '../words';
import { onTurn, sessionIn, type TargetParts } from './targets';

interface Parts extends TargetParts {
  readonly changes: Changes;
  readonly ui: Ui;
}

export function commitActions(parts: Parts): Actions {
  const { changes, ui } = parts;

  return {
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
        const stored = await sessionIn(argument, parts);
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
  };
}
