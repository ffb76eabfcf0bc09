import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import type { Ui } from '../system/ui';
import { savedSessionIdOf } from '../workspaces/lookup';
import { terminalTitle } from '../workspaces/titles';
import type { LaunchRequest } from './requests';

export function mayRunInWords(): string {
  return l10n.t(
    'It may still be open in a terminal where its agent was started by hand, or on another machine. Quit that first.',
  );
}

/** Asks whether to resume a conversation that may still run. Returns what the next launch is to be asked for. */
export async function askDespiteRunning(
  terminal: SavedTerminal,
  earlier: LaunchRequest | undefined,
  ui: Ui,
): Promise<LaunchRequest | undefined> {
  const chosen = await ui.pick([{ label: l10n.t('Resume it anyway'), detail: mayRunInWords() }], {
    title: l10n.t('"{0}" may be running already', terminalTitle(terminal)),
    placeholder: l10n.t('Press Escape to skip this terminal'),
    // Terminals that open meanwhile take the focus.
    staysOpen: true,
  });
  if (!chosen) return undefined;
  if (earlier) return { ...earlier, evenIfRunning: true };
  const id = savedSessionIdOf(terminal);
  return id === undefined
    ? undefined
    : { start: { kind: 'resume', id }, once: [], onlyConfirmed: true, evenIfRunning: true };
}
