import * as l10n from '@vscode/l10n';
import type { AdoptionNotices } from '../terminals/adoption';
import { notify } from './notify';

export const adoptionNotices: AdoptionNotices = {
  adopted(terminal, workspace, remove) {
    const message = l10n.t('The terminal "{0}" has joined "{1}".', terminal.name, workspace.name);
    notify('info', message, { title: l10n.t('Remove'), run: remove });
  },
  suggest(tabName, workspace, add) {
    const message = l10n.t('Add the terminal "{0}" to "{1}"?', tabName, workspace.name);
    notify('info', message, { title: l10n.t('Add'), run: add });
  },
};
