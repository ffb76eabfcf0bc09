// The port through which features talk to the user. All text is plain: an adapter escapes what its editor would read as markup.
import * as l10n from '@vscode/l10n';
import type { CommandName } from '../../shared/commands';
import type { Target } from '../../shared/protocol';
import { messageOf } from './errors';

export interface PickItem {
  readonly label: string;
  readonly description?: string;
  readonly detail?: string;
  /** A codicon's name. */
  readonly icon?: string;
  /** The heading of the items that follow one another with it. */
  readonly group?: string;
  /** Ticked at first, in `pickMany`. */
  readonly picked?: boolean;
  /** The All of `pickMany` leaves it out. */
  readonly unavailable?: boolean;
  readonly buttons?: readonly PickButton[];
}

/** It closes its picker, which returns undefined once `run` has ended. */
export interface PickButton {
  /** A codicon's name, or `back` for the editor's own Back. */
  readonly icon: string;
  readonly title: string;
  readonly run: () => Promise<void>;
}

export interface PickOptions {
  readonly title: string;
  readonly placeholder?: string;
  readonly matchOnDescription?: boolean;
  readonly matchOnDetail?: boolean;
  /** Even when something else takes the focus. */
  readonly staysOpen?: boolean;
  readonly buttons?: readonly PickButton[];
}

export interface InputOptions extends Pick<PickOptions, 'title' | 'placeholder'> {
  readonly prompt?: string;
  readonly value?: string;
  /** The value is to be added to, and so is not selected. */
  readonly appends?: boolean;
  readonly problemOf?: (text: string) => string | undefined;
}

export interface FileOptions {
  readonly title?: string;
  readonly startAt?: string;
  /** By the name of a kind of file, its extensions. */
  readonly filters: Record<string, string[]>;
}

/** One that names an action runs it as a click on a page would. */
export type Button =
  | { readonly title: string; readonly run: () => unknown }
  | { readonly title: string; readonly action: CommandName; readonly target?: Target };

/** A read-only text that the app makes from its key, also after a reload. */
export interface MadeText {
  readonly path: string;
  readonly key: string;
}

export interface DiffEntry {
  readonly file: string;
  readonly before?: MadeText;
  readonly after?: MadeText | 'file';
  /** Of an `after` that is only a part of its file: for each of its lines, the number that it has there. */
  readonly lines?: readonly number[];
}

export type PageRequest =
  | { readonly page: 'dashboard'; readonly part?: 'usage' }
  | {
      readonly page: 'transcript';
      readonly session: string;
      readonly position?: number;
      readonly find?: string;
    }
  | { readonly page: 'review'; readonly workspace: string };

export type Openable =
  | PageRequest
  | { readonly sidebar: true; readonly part?: 'search'; readonly edited?: string }
  /** A pinned file is there to be edited, so the next one that opens does not replace it. */
  | { readonly file: string; readonly pinned?: boolean }
  | { readonly text: string }
  | { readonly made: MadeText }
  | {
      readonly diff: readonly DiffEntry[];
      readonly title: string;
      readonly session?: string;
      readonly turn?: number;
    }
  | { readonly auditLog: string }
  | { readonly setting: string }
  | { readonly inNewWindow: string }
  /** A folder on another machine, as the editor's remote extensions name that. Its window is raised, or opened. */
  | { readonly remote: string; readonly folder: string }
  | { readonly inFileManager: string };

/** Every question returns undefined, or false, if the user backs out of it. */
export interface Ui {
  readonly language: string;
  /** `more` joins the list when it comes, and the first items can be chosen meanwhile. */
  pick<Item extends PickItem>(
    items: readonly Item[] | Promise<readonly Item[]>,
    options: PickOptions,
    more?: Promise<readonly Item[]>,
  ): Promise<Item | undefined>;
  pickMany<Item extends PickItem>(
    items: readonly Item[] | Promise<readonly Item[]>,
    options: PickOptions,
  ): Promise<Item[] | undefined>;
  /** A line of text with items under it, which the text does not filter. Enter takes the first. */
  compose<Item extends PickItem>(
    items: readonly Item[],
    options: Pick<InputOptions, 'title' | 'placeholder' | 'value'>,
  ): Promise<{ readonly item: Item; readonly text: string } | undefined>;
  /** `more` joins the list when it comes. A relative path starts at the window's first folder. */
  pickFolder(
    title: string,
    known: readonly string[],
    more?: Promise<readonly string[]>,
  ): Promise<string | undefined>;
  pickFile(purpose: 'open' | 'save', options: FileOptions): Promise<string | undefined>;
  input(options: InputOptions): Promise<string | undefined>;
  /** A modal question. Returns the key of the button. `dismissal` names the one that backs out. */
  choose<Key extends string>(
    message: string,
    detail: string,
    buttons: Readonly<Record<Key, string>>,
    dismissal?: string,
  ): Promise<Key | undefined>;
  confirm(message: string, detail: string, button: string): Promise<boolean>;
  /** A modal that only tells, with buttons that act on what it says. */
  inform(message: string, detail: string, ...buttons: Button[]): Promise<void>;
  /** A toast that nobody waits for, since it may stay up for ever. */
  notify(level: 'info' | 'warning' | 'error', message: string, ...buttons: Button[]): void;
  /** A few words that go away by themselves. */
  status(message: string): void;
  progress<Result>(title: string, work: () => Promise<Result>, where?: 'toast'): Promise<Result>;
  /** A toast with Cancel, for long work that says how far it is. */
  stoppable<Result>(
    work: (signal: AbortSignal, say: (step: string) => void) => Promise<Result>,
  ): Promise<Result>;
  open(what: Openable): Promise<void>;
  copy(text: string): Promise<void>;
}

/** A failure whose toast has buttons. */
export class FailureWithButtons extends Error {
  constructor(
    message: string,
    readonly buttons: readonly Button[],
  ) {
    super(message);
  }
}

/** For what the user asked for, and did not get. */
export function notifyFailure(ui: Pick<Ui, 'notify'>, error: unknown): void {
  const buttons = error instanceof FailureWithButtons ? error.buttons : [];
  ui.notify('error', l10n.t('AI Workspace: {0}', messageOf(error)), ...buttons);
}
