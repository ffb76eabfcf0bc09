import type { AgentSettings } from '../agents/settings';
import type { DiffViewsOnDemand } from '../changes/comments/port';
import type { History } from '../history/port';
import type { AgentApps } from '../sessions/apps';
import type { ReportError } from '../system/errors';
import type { Disposable, Event } from '../system/events';
import type { Notifier } from '../system/notifier';
import type { Processes } from '../system/processes';
import type { PageRequest, Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import type { Tabs } from '../windows/tabs';

/** All that the app needs of whatever runs it: an editor window, the background peer, or a test. */
export interface Ports {
  readonly ui: Ui;
  readonly editor: Editor;
  readonly tabs: Tabs;
  readonly frames: Frames;
  readonly diffs: DiffViewsOnDemand;
  readonly apps: AgentApps;
  readonly settings: AgentSettings;
  readonly processes: Processes;
  readonly notifier: Notifier;
  /** The same history, with its long reading on another thread. */
  readonly offThread: (history: History, dataFolder: string) => Disposable & { readonly history: History };
  readonly reportError: ReportError;
}

export interface Places {
  /** It is the background peer, and no editor's window. */
  readonly isBackground?: boolean;
  /** It is an editor's remote window, as over SSH or into WSL. */
  readonly isRemote?: boolean;
  /** Of the editor's language, unless that is English. */
  readonly translations?: Readonly<Record<string, string>> | undefined;
  /** All that we store, for every editor and the command line. */
  readonly dataFolder: string;
  /** The extension's global storage. It tells one editor from another, and earlier releases kept their data there. */
  readonly editorStorage: string;
  readonly userHome: string;
  /** Where the package has our programs. */
  readonly bundleFolder: string;
  readonly platform: NodeJS.Platform;
  readonly env: NodeJS.ProcessEnv;
}

export type PageKind = PageRequest['page'];

/** A view or a tab that runs one of our pages. A hidden page is destroyed, and says `ready` when it is back. */
export interface Frame {
  readonly visible: boolean;
  readonly onDidChangeVisibility: Event<unknown>;
  readonly onDidReceive: Event<unknown>;
  readonly onDidClose: Event;
  post(message: object): void;
}

export interface TabFrame extends Frame {
  setTitle(title: string): void;
  reveal(keepFocus: boolean): void;
  close(): void;
}

/** A tab of an earlier window. It is blank until it is loaded, so that nothing of its page's goes unheard. */
export interface RevivedFrame extends TabFrame {
  load(): void;
}

export interface Frames {
  openTab(page: PageKind, title: string, keepFocus: boolean): TabFrame;
}
