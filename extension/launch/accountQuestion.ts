import * as l10n from '@vscode/l10n';
import type { SavedTerminal } from '../../shared/model';
import { homeVariableFor } from '../agents';
import type { Ui } from '../system/ui';
import { changeAgent } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';
import { terminalTitle } from '../workspaces/titles';
import type { AccountDoubt } from './planRestore';
import type { LaunchRequest } from './requests';

export function doubtInWords(doubt: AccountDoubt): string {
  return doubt.kind === 'diverged'
    ? l10n.t('It has gone on separately in {0} and in {1}.', doubt.own, doubt.folder)
    : l10n.t(
        'Its transcript in {0} is gone, and the one in {1} may lack its last turns.',
        doubt.goneFrom,
        doubt.folder,
      );
}

/** Asks which copy to resume, and saves that account. Returns what the next launch is to be asked for. */
export async function settleAccount(
  terminal: SavedTerminal,
  doubt: AccountDoubt,
  earlier: LaunchRequest | undefined,
  { store, userHome, ui }: { readonly store: WorkspaceStore; readonly userHome: string; readonly ui: Ui },
): Promise<LaunchRequest | undefined> {
  const folder = await askAccount(terminal, doubt, ui);
  if (folder === undefined || terminal.kind !== 'agent') return undefined;
  await store.updateTerminal(
    terminal.id,
    changeAgent({ home: homeVariableFor(terminal.agent, folder, userHome) }),
  );
  const saved =
    terminal.session &&
    ({ start: { kind: 'resume', id: terminal.session.id }, once: [], onlyConfirmed: true } as const);
  const request = earlier ?? saved;
  return request && { ...request, inOwnAccount: true };
}

async function askAccount(terminal: SavedTerminal, doubt: AccountDoubt, ui: Ui): Promise<string | undefined> {
  const { folder } = doubt;
  const items =
    doubt.kind === 'diverged'
      ? [
          { label: l10n.t('Resume the one that was used last'), description: folder },
          { label: l10n.t('Resume the one that this terminal had'), description: doubt.own },
        ]
      : [{ label: l10n.t('Resume the earlier copy'), description: folder, detail: doubtInWords(doubt) }];
  const name = terminalTitle(terminal);
  const chosen = await ui.pick(items, {
    title:
      doubt.kind === 'diverged'
        ? l10n.t('"{0}" has gone on separately in two accounts', name)
        : l10n.t('The transcript of "{0}" is gone', name),
    placeholder: l10n.t('Press Escape to skip this terminal'),
    // Terminals that open meanwhile take the focus.
    staysOpen: true,
  });
  return chosen?.description;
}
