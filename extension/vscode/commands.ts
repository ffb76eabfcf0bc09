import * as vscode from 'vscode';
import { z } from 'zod';
import { commandNames } from '../../shared/commands';
import type { ActionTable } from '../app/actionTable';
import { type Action, fittedTo, type MenuEntry } from '../system/action';
import { messageOf } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { notifyFailure, type Ui } from '../system/ui';
import type { DiffTarget } from './diffs/editorDiffs';
import type { EditorDiffsOnDemand } from './diffs/onDemand';
import type { CommentTarget } from './diffs/threads';
import { withoutLinks } from './text';

const COMMENT_MENUS: readonly MenuEntry['on'][] = ['newComment', 'comment', 'editedComment'];

/** For a button or a link of ours: what the dashboard's menus pass. */
export function asClick(target: object): object {
  return { webviewSection: 'button', target };
}

/** The editor shows what a command throws in the palette, or on a key, and a program catches it. For a menu it shows nothing. */
export function registerCommands(actions: ActionTable, diffs: EditorDiffsOnDemand, ui: Ui): Disposable {
  /** The editor empties a comment's box unless its command fails, so this one throws as well. */
  async function runOnComment(name: string, { argument }: Action, target: CommentTarget): Promise<void> {
    await actions.run(name, fittedTo(argument, target)).catch((error: unknown) => {
      notifyFailure(ui, error);
      diffs.current?.threads.reopen(target.comment);
      throw new vscode.CancellationError();
    });
    await diffs.current?.takeFocus();
  }

  async function run(name: string, input: unknown): Promise<void> {
    const action = await actions.named(name);
    const isOfComment = action.menus?.some(({ on }) => COMMENT_MENUS.includes(on));
    const onComment = isOfComment && diffs.current?.threads.argumentOf(input);
    if (onComment) return runOnComment(name, action, onComment);
    const clicked = targetIn(action, input, diffs.current?.front) ?? (await clickedIn(input));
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

/** A diff's title bar passes an address that says nothing, and the palette passes none: both mean the active tab. */
function targetIn({ menus = [] }: Action, input: unknown, front: DiffTarget | undefined): object | undefined {
  const onDiff = menus.find(({ on }) => on === 'diff');
  const inDiff = onDiff && front && { ...front, turn: onDiff.passesTurn && front.turn };
  if (input === undefined) return inDiff;
  if (!(input instanceof vscode.Uri)) return undefined;
  if (onDiff) return inDiff ?? {};
  return menus.some(({ on }) => on === 'file' || on === 'brief') ? { file: input.fsPath } : undefined;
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
