import * as vscode from 'vscode';
import { type Button, notifyFailure, type Openable, type PageRequest, type Ui } from '../system/ui';
import type { ActiveTabLock } from './activeTabLock';
import { asClick } from './commands';
import { compose } from './compose';
import { dialogs, showMessage } from './dialogs';
import type { EditorDiffsOnDemand } from './diffs/onDemand';
import { pickFolder } from './folderPicker';
import { uriOf } from './madeTexts';
import type { Sidebar } from './sidebar';
import { withoutIcons, withoutLinks } from './text';

const { commands, window, Uri } = vscode;

const STATUS_MS = 4000;

interface Parts {
  readonly activeTabLock: ActiveTabLock;
  readonly sidebar: Sidebar;
  readonly diffs: EditorDiffsOnDemand;
  readonly memory: vscode.Memento;
  readonly auditChannel: vscode.OutputChannel;
  readonly onPageRequest: (request: PageRequest) => void;
}

export function createUi({ activeTabLock, sidebar, diffs, memory, auditChannel, onPageRequest }: Parts): Ui {
  async function press(button: Button | undefined): Promise<void> {
    try {
      if (button && 'run' in button) await button.run();
      else if (button)
        await commands.executeCommand(`aiWorkspace.${button.action}`, asClick(button.target ?? {}));
    } catch (error) {
      notifyFailure(ui, error);
    }
  }

  async function open(what: Openable): Promise<unknown> {
    if ('page' in what) onPageRequest(what);
    else if ('sidebar' in what) return sidebar.show(what.part, what.edited);
    // `showTextDocument` refuses a file past 50 MB. This leaves the choice to the editor.
    else if ('file' in what)
      return commands.executeCommand('vscode.open', Uri.file(what.file), what.pinned && { preview: false });
    else if ('text' in what)
      return window.showTextDocument(
        await vscode.workspace.openTextDocument({ content: what.text, language: 'plaintext' }),
      );
    else if ('made' in what) return commands.executeCommand('vscode.open', uriOf(what.made));
    else if ('diff' in what) return (await diffs.load()).tabs.show(what);
    else if ('setting' in what) return commands.executeCommand('workbench.action.openSettings', what.setting);
    else if ('inFileManager' in what)
      return commands.executeCommand('revealFileInOS', Uri.file(what.inFileManager));
    else if ('inNewWindow' in what)
      return commands.executeCommand('vscode.openFolder', Uri.file(what.inNewWindow), {
        forceNewWindow: true,
      });
    else if ('remote' in what) {
      const path = `/${what.folder.replaceAll('\\', '/').replace(/^[/]+/, '')}`;
      const folder = Uri.from({ scheme: 'vscode-remote', authority: what.remote, path });
      return commands.executeCommand('vscode.openFolder', folder, { forceNewWindow: true });
    } else {
      // The channel has what this window has recorded since it started, and the file has everything.
      await window.showTextDocument(Uri.file(what.auditLog));
      auditChannel.show(true);
    }
    return undefined;
  }

  const ui: Ui = {
    ...dialogs,
    language: vscode.env.language,
    pick: (...question) => activeTabLock.ask(() => dialogs.pick(...question)),
    pickMany: (...question) => activeTabLock.ask(() => dialogs.pickMany(...question)),
    input: (...question) => activeTabLock.ask(() => dialogs.input(...question)),
    compose: (...question) => activeTabLock.ask(() => compose(...question)),
    pickFolder: (title, known, more) => activeTabLock.ask(() => pickFolder({ title, known, more }, memory)),
    inform: async (message, detail, ...buttons) =>
      press(await showMessage.info(withoutLinks(message), { modal: true, detail }, ...buttons)),
    // A closing window cancels every toast. Telling of that in another one would never end.
    notify: (level, message, ...buttons) =>
      void showMessage[level](withoutLinks(message), ...buttons).then(press, () => undefined),
    status: (message) => void window.setStatusBarMessage(withoutIcons(message), STATUS_MS),
    async progress(title, work, where) {
      const location =
        where === 'toast' ? vscode.ProgressLocation.Notification : vscode.ProgressLocation.Window;
      return window.withProgress({ location, title: withoutLinks(withoutIcons(title)) }, work);
    },
    async stoppable(work) {
      const options = { location: vscode.ProgressLocation.Notification, cancellable: true };
      return window.withProgress(options, (progress, token) => {
        const stopping = new AbortController();
        token.onCancellationRequested(() => stopping.abort());
        return work(stopping.signal, (step) =>
          progress.report({ message: withoutLinks(withoutIcons(step)) }),
        );
      });
    },
    open: (what) => open(what).then(() => undefined),
    copy: async (text) => vscode.env.clipboard.writeText(text),
  };
  return ui;
}
