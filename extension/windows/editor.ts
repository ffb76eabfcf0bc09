import type { Event } from '../system/events';
import type { Tab } from './tabs';

/** A text file that has a tab in the editor. */
export interface OpenFile {
  readonly path: string;
  readonly isUnsaved: boolean;
  /** Its tab gives way to one for the file's new place. */
  followTo(path: string): Promise<void>;
  /** False if changes are left unsaved. */
  save(): Promise<boolean>;
  /** Closes every tab of the file. */
  close(): Promise<void>;
}

/** The port to the editor window that the app runs in. */
export interface Editor {
  /** The folders that the window has open. */
  folders(): readonly string[];
  readonly onDidChangeFolders: Event<unknown>;
  openFiles(): readonly OpenFile[];
  /** The file of the tab in front, if that shows one. */
  activeFile(): string | undefined;
  /** False in Restricted Mode. */
  isTrusted(): boolean;

  isFocused(): boolean;
  /** It has had a key or a click in the last minute or two. */
  isInUse(): boolean;
  /**
   * Asks the window for a sign of life. A remote one's app runs on for hours after a laptop is shut or a browser
   * crashes. One that gives none has no focus until it does.
   */
  isConnected(): Promise<boolean>;
  /** The user has this terminal before their eyes. */
  isShowing(tab: Tab): boolean;
  readonly onDidChangeFocus: Event;
  /** Not every editor can raise its window. */
  raise(): Promise<{ raised: boolean; title: string }>;

  /** Runs a line in the user's shell, where it can be watched. Returns its exit code, or undefined if it was stopped. */
  runTask(name: string, line: string, folder: string): Promise<number | undefined>;
  addToTerminalPath(folder: string): void;
}
