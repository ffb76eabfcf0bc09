import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { offerInWords } from '../../../shared/recoveryWords';
import { workspaceToActivate } from '../../snapshots/recovery/planRecovery';
import { countOf, type OpenSet } from '../../snapshots/recovery/record';
import type { Recovery } from '../../snapshots/recovery/recovery';
import { titleOf } from '../../snapshots/format';
import { groupRows } from '../../snapshots/grouping';
import type { ThisWindow } from '../../windows/thisWindow';
import { allTerminals } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { terminalTitle } from '../../workspaces/titles';
import { notify } from '../notify';
import { restoreOnStartup } from '../settings';
import { withoutIcons } from '../text';
import type { Handlers } from './register';
import { runCommand } from './run';
import type { SnapshotOpener } from './snapshotOpener';

interface Parts {
  readonly store: WorkspaceStore;
  readonly scope: string;
  readonly window: ThisWindow;
  readonly recovery: Recovery;
  readonly snapshotOpener: SnapshotOpener;
}

/** Time for the other windows that the editor reopens to take their own terminals. */
const OTHER_WINDOWS_MS = 12_000;

/** What does not come back, even through an error, stays on offer. */
function bringBack(
  wanted: OpenSet,
  which: 'all' | 'chosen' | 'of other windows',
  parts: Parts,
): Promise<void> {
  const { store, scope, window, recovery } = parts;
  return recovery.restore(wanted, (taken) => {
    const restored = taken.terminals.flatMap(({ id }) => store.locate(id)?.workspace.id ?? []);
    const active = workspaceToActivate(recovery.wereActive, scope, restored, which === 'all');
    // The terminals of other windows come late, when the user may be at work in this one.
    const keepsItsOwn = which === 'of other windows' && window.activeWorkspaceId !== undefined;
    if (active !== undefined && !keepsItsOwn) window.setActiveWorkspace(active);
    return reopen(taken, parts);
  });
}

/** Answers with what was left out. */
async function reopen({ terminals, sessions }: OpenSet, { store, snapshotOpener }: Parts): Promise<OpenSet> {
  const items = await snapshotOpener.settle(
    await groupRows(
      sessions.map(({ row }) => row),
      process.platform,
      Date.now(),
    ),
  );
  const verdicts = await snapshotOpener.restore(
    items ?? [],
    allTerminals(store.workspaces).filter(({ terminal }) => terminals.some(({ id }) => id === terminal.id)),
  );
  const skipped = verdicts.filter(({ action }) => action === 'skip').map(({ id }) => id);
  const left = sessions.filter(({ row }) => !items || skipped.includes(row.sessionId));
  return { terminals: [], sessions: left };
}

/** Acts on `aiWorkspace.restoreOnStartup`, once the window knows what was lost. */
export async function recoverAtStart(parts: Parts): Promise<void> {
  const { scope, recovery } = parts;
  const hasFoundLoss = await recovery.started;
  const setting = restoreOnStartup();
  if (setting === 'always') {
    await recovery.reload();
    const { terminals, sessions } = recovery.lost;
    const own = {
      terminals: terminals.filter((each) => each.scope === scope),
      sessions: hasFoundLoss ? sessions : [],
    };
    if (countOf(own) > 0) await bringBack(own, 'all', parts);
    if (!hasFoundLoss || recovery.lost.terminals.length === 0) return;
    await delay(OTHER_WINDOWS_MS);
    await bringBack({ terminals: recovery.lost.terminals, sessions: [] }, 'of other windows', parts);
  } else if (setting === 'never') {
    if (hasFoundLoss) await recovery.dismiss(recovery.lost);
  } else if (hasFoundLoss && recovery.state) {
    notify(
      'info',
      offerInWords(recovery.state, Date.now()),
      { title: l10n.t('Restore all'), run: () => runCommand('recoverAll', {}) },
      { title: l10n.t('Choose'), run: () => runCommand('chooseRecovery', {}) },
      { title: l10n.t('Dismiss'), run: () => runCommand('dismissRecovery', {}) },
    );
  }
}

export function recoveryCommands(
  parts: Parts,
): Handlers<'recoverAll' | 'chooseRecovery' | 'dismissRecovery'> {
  const { store, recovery } = parts;

  function lost(): OpenSet {
    if (!recovery.state)
      throw new Error(
        l10n.t('Nothing is waiting to be restored. Earlier states are under Restore Snapshot.'),
      );
    return recovery.lost;
  }

  return {
    recoverAll: () => bringBack(lost(), 'all', parts),

    async chooseRecovery() {
      const { terminals, sessions } = lost();
      const entry = (
        thing: object,
        label = '',
        description = '',
      ): vscode.QuickPickItem & { thing: object } => ({
        thing,
        label: withoutIcons(label),
        description: withoutIcons(description),
        picked: true,
      });
      const items = [
        ...terminals.map((each) => {
          const found = store.locate(each.id);
          return entry(each, found && terminalTitle(found.terminal), found?.workspace.name);
        }),
        ...sessions.map((each) => entry(each, titleOf(each.row), each.row.projectPath)),
      ];
      const picked = await vscode.window.showQuickPick(items, {
        title: l10n.t('Restore which terminals?'),
        canPickMany: true,
      });
      if (!picked) return;
      const isPicked = (each: object): boolean => picked.some(({ thing }) => thing === each);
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

    async dismissRecovery() {
      await recovery.dismiss(recovery.lost);
    },
  };
}
