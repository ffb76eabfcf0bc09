import * as l10n from '@vscode/l10n';
import { action, type Actions } from '../../system/action';
import type { PickItem } from '../../system/ui';
import { nothing } from '../../workspaces/arguments';
import { terminalTitle } from '../../workspaces/titles';
import { titleOf } from '../format';
import { bringBack, type RecoveryParts } from './comeBack';
import type { OpenSet } from './record';

export function recoveryActions(parts: RecoveryParts): Actions {
  const { store, recovery, ui } = parts;

  function lost(): OpenSet {
    if (!recovery.state)
      throw new Error(
        l10n.t('Nothing is waiting to be restored. Earlier states are under Restore Snapshot.'),
      );
    return recovery.lost;
  }

  return {
    recoverAll: action({
      title: 'Restore All That Was Open',
      argument: nothing,
      run: () => bringBack(lost(), 'all', parts),
    }),

    chooseRecovery: action({
      title: 'Restore Some of What Was Open…',
      argument: nothing,
      async run() {
        const { terminals, sessions } = lost();
        const entry = (value: object, label = '', description = ''): PickItem & { value: object } => ({
          value,
          label,
          description,
          picked: true,
        });
        const items = [
          ...terminals.map((each) => {
            const found = store.locate(each.id);
            return entry(each, found && terminalTitle(found.terminal), found?.workspace.name);
          }),
          ...sessions.map((each) => entry(each, titleOf(each.row), each.row.projectPath)),
        ];
        const picked = await ui.pickMany(items, { title: l10n.t('Restore which terminals?') });
        if (!picked) return;
        const isPicked = (each: object): boolean => picked.some(({ value }) => value === each);
        await recovery.dismiss({
          terminals: terminals.filter((each) => !isPicked(each)),
          sessions: sessions.filter((each) => !isPicked(each)),
        });
        await bringBack(
          { terminals: terminals.filter(isPicked), sessions: sessions.filter(isPicked) },
          'chosen',
          parts,
        );
      },
    }),

    dismissRecovery: action({
      title: 'Dismiss Recovery',
      inPalette: false,
      argument: nothing,
      async run() {
        await recovery.dismiss(recovery.lost);
      },
    }),
  };
}
