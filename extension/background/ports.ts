// The ports of a peer with no editor: it shows nothing, and backs out of every question.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Ports } from '../app/ports';
import type { Disposable } from '../system/events';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import type { Tabs } from '../windows/tabs';

const never = (): Disposable => ({ dispose: () => undefined });
const backOut = (): Promise<undefined> => Promise.resolve(undefined);
const no = (): Promise<boolean> => Promise.resolve(false);

function needsEditor(): never {
  throw new Error('That needs an editor window.');
}

export function portsWithoutEditor(
  env: NodeJS.ProcessEnv,
  log: (line: string) => void,
): Pick<Ports, 'ui' | 'editor' | 'tabs' | 'frames' | 'diffs' | 'apps'> {
  const shell = env.SHELL ?? '/bin/sh';
  return {
    ui: uiThatLogs(log),
    editor: noEditor(shell, env),
    tabs: noTabs(shell),
    frames: { openTab: needsEditor },
    diffs: { load: needsEditor, onDidLoad: never },
    apps: { has: () => false, show: no, close: no, startNew: no },
  };
}

function uiThatLogs(log: (line: string) => void): Ui {
  return {
    language: 'en',
    pick: backOut,
    pickMany: backOut,
    compose: backOut,
    pickFolder: backOut,
    pickFile: backOut,
    input: backOut,
    choose: backOut,
    confirm: no,
    inform: backOut,
    // What is merely of interest can quote an agent, and is in the audit log or on a row.
    notify(level, message) {
      if (level === 'error') log(message);
    },
    status: () => undefined,
    progress: (_title, work) => work(),
    stoppable: (work) => work(new AbortController().signal, () => undefined),
    open: needsEditor,
    copy: needsEditor,
  };
}

function noEditor(shell: string, env: NodeJS.ProcessEnv): Editor {
  return {
    folders: () => [],
    onDidChangeFolders: never,
    openFiles: () => [],
    activeFile: () => undefined,
    // It runs only the commands that the user has trusted, and no agent of Restricted Mode is held.
    isTrusted: () => true,
    isFocused: () => false,
    isInUse: () => false,
    isConnected: () => Promise.resolve(true),
    isShowing: () => false,
    onDidChangeFocus: never,
    raise: needsEditor,
    async runTask(_name, line, cwd) {
      const child = spawn(line, {
        cwd,
        shell,
        env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
        stdio: 'ignore',
      });
      await once(child, 'exit');
      return child.exitCode ?? undefined;
    },
    addToTerminalPath: () => undefined,
  };
}

function noTabs(shell: string): Tabs {
  return {
    defaultShell: () => Promise.resolve(shell),
    all: () => [],
    open: needsEditor,
    allArrivedAt: 0,
    onDidOpen: never,
    onDidClose: never,
    onDidRename: never,
    onDidChangeFolder: never,
    onDidChangeWait: never,
    onDidStartCommand: never,
    onDidEndCommand: never,
  };
}
