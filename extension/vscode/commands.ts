import * as vscode from 'vscode';
import { z } from 'zod';
import { commandNames } from '../../shared/commands';
import type { ActionTable } from '../app/actionTable';
import { messageOf } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { withoutLinks } from './text';

/** For a button or a link of ours: what the dashboard's menus pass. */
export function asClick(target: object): object {
  return { webviewSection: 'button', target };
}

/** The editor shows what a command throws in the palette, or on a key, and a program catches it. For a menu it shows nothing. */
export function registerCommands(actions: ActionTable): Disposable {
  async function run(name: string, input: unknown): Promise<void> {
    const isOnFile =
      input instanceof vscode.Uri && actions.all.get(name)?.menus?.some(({ on }) => on === 'file');
    const clicked = isOnFile ? { file: input.fsPath } : await clickedIn(input);
    if (clicked) return actions.click(name, clicked);
    await actions.run(name, input ?? {}).catch((error: unknown) => {
      throw new Error(withoutLinks(messageOf(error)), { cause: error });
    });
  }
  return disposeTogether(
    ...commandNames.map((name) =>
      vscode.commands.registerCommand(`aiWorkspace.${name}`, (input: unknown) => run(name, input)),
    ),
  );
}

const MenuClick = z.object({ webviewSection: z.string(), target: z.looseObject({}) });
/** What the "…" menu of a view's title bar passes. */
const TitleMenuClick = z.strictObject({ preserveFocus: z.boolean() });

/** A menu passes a command what was clicked. Undefined if no menu, button or link has run it. */
async function clickedIn(input: unknown): Promise<object | undefined> {
  if (input instanceof vscode.Uri && input.scheme === 'vscode-terminal') {
    // An editor tab's address does not name its terminal, but opening it makes that the active one.
    await vscode.commands.executeCommand('vscode.open', input);
    return { pid: await vscode.window.activeTerminal?.processId };
  }
  if (TitleMenuClick.safeParse(input).success) return {};
  const terminal = vscode.window.terminals.find((each) => each === input);
  return terminal ? { pid: await terminal.processId } : MenuClick.safeParse(input).data?.target;
}
