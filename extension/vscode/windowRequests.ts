import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { messageOf } from '../system/errors';
import type { OwnPresence } from '../windows/presence';
import { requestClose, requestReveal } from '../windows/requests';
import { notify } from './notify';

/** The desktop editor has it. A browser tab cannot raise itself. */
const FOCUS_WINDOW = 'workbench.action.focusWindow';

export async function raiseThisWindow(): Promise<{ raised: boolean; title: string }> {
  const raised = (await vscode.commands.getCommands()).includes(FOCUS_WINDOW);
  if (raised) await vscode.commands.executeCommand(FOCUS_WINDOW);
  return { raised, title: vscode.workspace.name ?? l10n.t('no folder') };
}

/** Asks another window to come forward, with this session or the first of these terminals that it has. */
export async function goToWindow(
  window: OwnPresence,
  terminalIds: readonly string[],
  sessionId?: string,
): Promise<void> {
  try {
    const { raised, title } = await requestReveal(socketOf(window), {
      terminalIds: [...terminalIds],
      sessionId,
    });
    if (!raised)
      notify('info', l10n.t('This editor cannot raise a window. Switch to "{0}" yourself.', title));
  } catch (error) {
    notify('warning', l10n.t('The other window did not answer. {0}', messageOf(error)));
  }
}

export function closeInWindow(window: OwnPresence, sessionId: string): Promise<boolean> {
  return requestClose(socketOf(window), sessionId);
}

function socketOf({ socket }: OwnPresence): string {
  if (socket === undefined) throw new Error(l10n.t('That window takes no requests.'));
  return socket;
}
