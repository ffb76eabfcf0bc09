import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { messageOf } from '../system/errors';
import type { Ui } from '../system/ui';
import type { OwnPresence } from './presence';
import { requestAction } from './requests';

const Raised = z.object({ raised: z.boolean(), title: z.string() });

/** Asks another window to come forward, with this session or the first of these terminals that it has. */
export async function goToWindow(
  ui: Ui,
  window: OwnPresence,
  what: { readonly terminals?: readonly string[]; readonly session?: string },
): Promise<void> {
  if (window.elsewhere !== undefined) {
    ui.notify('info', onAnotherMachine(window.elsewhere));
    return;
  }
  try {
    const { raised, title } = Raised.parse(await requestAction(socketOf(window), 'showHere', what));
    if (!raised)
      ui.notify('info', l10n.t('This editor cannot raise a window. Switch to "{0}" yourself.', title));
  } catch (error) {
    ui.notify('warning', l10n.t('The other window did not answer. {0}', messageOf(error)));
  }
}

export function socketOf({ socket, elsewhere }: OwnPresence): string {
  if (elsewhere !== undefined) throw new Error(onAnotherMachine(elsewhere));
  if (socket === undefined) throw new Error(l10n.t('That window takes no requests.'));
  return socket;
}

export function onAnotherMachine(name: string): string {
  return l10n.t('It is open on another machine, {0}.', name);
}
