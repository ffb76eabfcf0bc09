import * as vscode from 'vscode';
import type { DiffViews, OpenDiff, Shown } from '../../changes/comments/port';
import { type Disposable, disposeTogether, Emitter } from '../../system/events';
import { Throttle } from '../../system/scheduling';
import { MADE_TEXT_SCHEME, renewText } from '../madeTexts';
import { DiffTabs, documentOf, type Memory } from './tabs';
import { CommentThreads } from './threads';

const { commands, window, workspace } = vscode;

/** A diff loads thousands of texts in a row, and typing changes one at every key. */
const TEXTS_DELAY_MS = 150;

/** By then the agent that changed a file has recorded its edit. */
const RENEWAL_DELAY_MS = 1500;

/** What the active tab shows, and the file in it that has the cursor. */
export interface DiffTarget {
  readonly session: string;
  readonly turn?: number;
  readonly file?: string;
}

/** The diffs of this window, their comments, and the context keys of their title bar. */
export class EditorDiffs implements DiffViews, Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly tabs: DiffTabs;
  readonly threads = new CommentThreads();
  readonly #loaded = new Map<string, vscode.TextDocument>();
  readonly #workingFiles = new Map<string, vscode.Uri>();
  readonly #textsChanged = new Throttle(TEXTS_DELAY_MS, () => this.#changed.fire());
  readonly #renewals = new Map<string, NodeJS.Timeout>();
  readonly #told = new Map<string, boolean>();
  readonly #subscriptions: Disposable;
  #cursorIn: string | undefined;
  #shown: Shown = { comments: [], sessions: new Set() };

  constructor(memory: Memory) {
    this.tabs = new DiffTabs(memory);
    const learn = (text: vscode.TextDocument): void => {
      if (text.uri.scheme !== 'file' && text.uri.scheme !== MADE_TEXT_SCHEME) return;
      const document = documentOf(text.uri);
      if (text.isClosed) this.#loaded.delete(document);
      else this.#loaded.set(document, text);
      if (this.#shown.comments.some((each) => each.document === document)) this.#textsChanged.request();
    };
    const followTabs = (): void => {
      this.threads.offerOn(new Set(this.open.flatMap(({ sides }) => sides.map(({ document }) => document))));
      this.#changed.fire();
      this.#tellContext();
    };
    this.#subscriptions = disposeTogether(
      this.tabs,
      this.threads,
      this.tabs.onDidChange(followTabs),
      workspace.onDidOpenTextDocument(learn),
      workspace.onDidCloseTextDocument(learn),
      workspace.onDidChangeTextDocument(({ document }) => {
        learn(document);
        if (document.uri.scheme === 'file' && !document.isDirty) this.#renewLater(documentOf(document.uri));
      }),
      // Without the focus, a diff may call its first file the active editor. Only a moved cursor is sure.
      window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
        if (kind !== undefined) this.#setCursorIn(documentOf(textEditor.document.uri));
      }),
      window.onDidChangeActiveTextEditor((editor) => {
        if (editor && documentOf(editor.document.uri) !== this.#cursorIn) this.#setCursorIn(undefined);
      }),
    );
    workspace.textDocuments.forEach(learn);
    followTabs();
  }

  get open(): readonly OpenDiff[] {
    return this.tabs.open;
  }

  get front(): DiffTarget | undefined {
    if (!this.tabs.front) return undefined;
    const { session, turn, sides } = this.tabs.front;
    const only = hasOneFile(this.tabs.front) ? sides[0] : undefined;
    return { session, turn, file: (only ?? sides.find(({ document }) => document === this.#cursorIn))?.file };
  }

  documentOf(workingFile: string): string {
    const uri = vscode.Uri.file(workingFile);
    this.#workingFiles.set(documentOf(uri), uri);
    return documentOf(uri);
  }

  textOf(document: string): string | undefined {
    return this.#loaded.get(document)?.getText();
  }

  show(shown: Shown): void {
    this.#shown = shown;
    this.threads.show(shown.comments, (name) => this.#loaded.get(name)?.uri ?? this.#workingFiles.get(name));
    this.#tellContext();
  }

  /** From a comment's box that has gone. A diff of many may give it to a file out of sight, which keys would then edit. */
  async takeFocus(): Promise<void> {
    if (!this.tabs.front || hasOneFile(this.tabs.front))
      await commands.executeCommand('workbench.action.focusActiveEditorGroup');
  }

  dispose(): void {
    this.#textsChanged.cancel();
    this.#renewals.forEach(clearTimeout);
    this.#subscriptions.dispose();
  }

  /** An earlier side is made from its working file. Left as it was, it would show others' new edits as this session's. */
  #renewLater(workingFile: string): void {
    const earlier = this.open.flatMap(({ sides }) => {
      const file = sides.find(({ document }) => document === workingFile)?.file;
      return sides.filter((each) => each.file === file && each.side === 'before');
    });
    for (const { document } of earlier) {
      clearTimeout(this.#renewals.get(document));
      const renew = (): void => {
        this.#renewals.delete(document);
        const uri = this.#loaded.get(document)?.uri;
        if (uri) renewText(uri);
      };
      this.#renewals.set(document, setTimeout(renew, RENEWAL_DELAY_MS));
    }
  }

  #setCursorIn(document: string | undefined): void {
    if (document === this.#cursorIn) return;
    this.#cursorIn = document;
    this.#tellContext();
  }

  #tellContext(): void {
    const { front } = this;
    const { sessions } = this.#shown;
    const keys = {
      inDiff: front !== undefined,
      inDiffFile: front?.file !== undefined,
      diffHasComments: front !== undefined && sessions.has(front.session),
      hasComments: sessions.size > 0,
    };
    if (keys.diffHasComments) void this.tabs.keepFront();
    for (const [name, holds] of Object.entries(keys)) {
      if (holds === this.#told.get(name)) continue;
      this.#told.set(name, holds);
      void commands.executeCommand('setContext', `aiWorkspace.${name}`, holds);
    }
  }
}

function hasOneFile({ sides }: OpenDiff): boolean {
  return sides.every(({ file }) => file === sides[0]?.file);
}
