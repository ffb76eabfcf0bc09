import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { agents } from '../agents';
import type { SessionQuestions } from '../sessions/assigner';
import { savedSessionIdOf } from '../workspaces/lookup';
import { terminalTitle } from '../workspaces/titles';
import { notify } from './notify';
import { quotedList, withoutIcons } from './text';

export const sessionDialogs: SessionQuestions = {
  offerToIdentify(terminalNames, identify) {
    const message = l10n.t('It is not clear which conversation runs in {0}.', quotedList(terminalNames));
    notify('info', message, { title: l10n.t('Choose…'), run: identify });
  },

  async pickSession(terminal, choices) {
    const savedId = savedSessionIdOf(terminal);
    const items = choices.map((choice) => ({
      choice,
      label: withoutIcons(choice.title?.replace(/\s+/g, ' ') ?? choice.id),
      description: [
        agents[choice.agent].label,
        new Date(choice.activeAt).toLocaleString(vscode.env.language),
        ...(choice.id === savedId ? [l10n.t('saved now')] : []),
      ].join(' · '),
      detail: withoutIcons([choice.cwd, choice.id].filter(Boolean).join(' · ')),
    }));
    const picked = await vscode.window.showQuickPick(items, {
      title: l10n.t('Which conversation belongs to "{0}"?', terminalTitle(terminal)),
      placeHolder: l10n.t('Press Escape to leave it as it is'),
      matchOnDetail: true,
      ignoreFocusOut: true,
    });
    return picked?.choice;
  },
};
