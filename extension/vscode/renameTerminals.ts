import * as vscode from 'vscode';
import { waitUntil } from '../system/events';
import type { ActiveTabLock } from './activeTabLock';

const { commands, window } = vscode;
const BECOME_ACTIVE_MS = 2000;

/**
 * The editor can only rename its active terminal, so each comes to the front in turn. None gets the
 * keyboard, or what the user is typing would be shared out among their agents. Nor is it handed back:
 * the editor does not say who had it.
 */
export async function renameTerminals(
  names: ReadonlyMap<vscode.Terminal, string>,
  activeTabLock: ActiveTabLock,
): Promise<void> {
  const { activeTerminal } = window;
  const activeName = activeTerminal && names.get(activeTerminal);
  if (activeTerminal && activeName !== undefined && names.size === 1)
    return renameIfActive(activeTerminal, activeName);
  await activeTabLock.hold(() => renameAndReturn(names));
}

async function renameAndReturn(names: ReadonlyMap<vscode.Terminal, string>): Promise<void> {
  const { activeTerminal } = window;
  const frontTab = window.tabGroups.activeTabGroup.tabs.findIndex(({ isActive }) => isActive);
  await parkKeyboard();
  const picked = await renameInTurn(names);
  const inFront = picked ?? activeTerminal;
  if (!inFront?.exitStatus) inFront?.show(true);
  // After a reload, the terminal that the editor calls active need not be the one in front.
  if (!picked && frontTab >= 0) await commands.executeCommand('workbench.action.openEditorAtIndex', frontTab);
  await parkKeyboard();
}

/** Returns the terminal that the user went to meanwhile. */
async function renameInTurn(
  names: ReadonlyMap<vscode.Terminal, string>,
): Promise<vscode.Terminal | undefined> {
  let turn: vscode.Terminal | undefined;
  let picked: vscode.Terminal | undefined;
  const following = window.onDidChangeActiveTerminal((terminal) => {
    if (terminal !== turn) picked = terminal;
  });
  try {
    for (const [terminal, name] of names) {
      if (terminal.exitStatus) continue;
      turn = terminal;
      terminal.show(true);
      const isActive = (): boolean => window.activeTerminal === terminal;
      await waitUntil(isActive, window.onDidChangeActiveTerminal, BECOME_ACTIVE_MS);
      await renameIfActive(terminal, name);
    }
    return picked;
  } finally {
    following.dispose();
  }
}

async function renameIfActive(terminal: vscode.Terminal, name: string): Promise<void> {
  if (window.activeTerminal !== terminal || terminal.exitStatus) return;
  await commands.executeCommand('workbench.action.terminal.renameWithArg', { name });
}

/** A terminal that kept the keyboard would also get the names of the others. */
async function parkKeyboard(): Promise<void> {
  await commands.executeCommand('workbench.action.focusStatusBar');
}
