import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { offerInWords } from '../../../shared/recoveryWords';
import type { AgentSettings } from '../../agents/settings';
import type { Ui } from '../../system/ui';
import type { ThisWindow } from '../../windows/thisWindow';
import { allTerminals } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { groupRows } from '../grouping';
import type { SnapshotOpener } from '../opener';
import { workspaceToActivate } from './planRecovery';
import { countOf, type OpenSet } from './record';
import type { Recovery } from './recovery';

export interface RecoveryParts {
  readonly store: WorkspaceStore;
  readonly scope: string;
  readonly window: ThisWindow;
  readonly recovery: Recovery;
  readonly snapshotOpener: SnapshotOpener;
  readonly settings: AgentSettings;
  readonly ui: Ui;
}

/** Time for the other windows that the editor reopens to take their own terminals. */
const OTHER_WINDOWS_MS = 12_000;

/** What does not come back, even through an error, stays on offer. */
export function bringBack(
  wanted: OpenSet,
  which: 'all' | 'chosen' | 'of other windows',
  parts: RecoveryParts,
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

/** Returns what was left out. */
async function reopen(
  { terminals, sessions }: OpenSet,
  { store, snapshotOpener }: RecoveryParts,
): Promise<OpenSet> {
  const items = await snapshotOpener.confirmTrust(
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
export async function recoverAtStart(parts: RecoveryParts): Promise<void> {
  const { scope, recovery, settings, ui } = parts;
  const hasFoundLoss = await recovery.started;
  const setting = settings.restoreOnStartup();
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
    ui.notify(
      'info',
      offerInWords(recovery.state, Date.now()),
      { title: l10n.t('Restore all'), action: 'recoverAll' },
      { title: l10n.t('Choose'), action: 'chooseRecovery' },
      { title: l10n.t('Dismiss'), action: 'dismissRecovery' },
    );
  }
}
