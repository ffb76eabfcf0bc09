import * as l10n from '@vscode/l10n';
import { isKept, type KeptHistory } from '../../history/kept/keptHistory';
import { TRASH_DAYS } from '../../system/trash';
import { confirm, notify } from '../notify';
import type { Handlers } from './register';
import type { SessionTargets } from './sessionTargets';

interface Parts {
  readonly keptHistory: KeptHistory;
  readonly sessionTargets: SessionTargets;
}

export function keptConversationCommands({
  keptHistory,
  sessionTargets,
}: Parts): Handlers<'deleteKeptConversation'> {
  return {
    async deleteKeptConversation({ session }) {
      const target = await sessionTargets.session(session);
      if (!target) return;
      const { known, live, stored } = target;
      const title = known.title ?? known.id;
      if (live) throw new Error(l10n.t('"{0}" is running. Close it first.', title));
      if (!stored || !isKept(stored))
        throw new Error(l10n.t('"{0}" is not a kept copy. Its agent still has it.', title));
      const detail = l10n.t(
        'Claude has deleted its transcript, so this is the only full copy. It moves to the trash of AI Workspace for {0} days.',
        TRASH_DAYS,
      );
      if (!(await confirm(l10n.t('Delete the conversation "{0}"?', title), detail, l10n.t('Delete')))) return;
      const undo = await keptHistory.delete(known.id);
      notify('info', l10n.t('Deleted the conversation "{0}".', title), { title: l10n.t('Undo'), run: undo });
    },
  };
}
