import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { z } from 'zod';
import type { DiffSide, OpenDiff } from '../../changes/comments/port';
import { digestOf } from '../../system/digest';
import { type Disposable, disposeTogether, Emitter } from '../../system/events';
import type { DiffEntry, Openable } from '../../system/ui';
import { renewText, uriOf } from '../madeTexts';
import { withoutIcons, withoutLinks } from '../text';
import { distinctTitle, titleIn, withoutRemark } from './labels';

const { commands, window, Uri } = vscode;

export type DiffRequest = Extract<Openable, { diff: unknown }>;

export interface Memory {
  get(): unknown;
  set(value: unknown): Thenable<void>;
}

/** What a tab was opened with. A made text's address is long, so `before` and `after` are documents' names. */
const Opened = z.object({
  /** The same for a diff and the one that replaces it. */
  subject: z.string(),
  title: z.string(),
  session: z.string().optional(),
  turn: z.int().optional(),
  files: z.array(
    z.object({
      file: z.string(),
      before: z.string().optional(),
      after: z.string().optional(),
      lines: z.array(z.number()).readonly().optional(),
    }),
  ),
});
type Opened = z.infer<typeof Opened>;

const OTHER_INPUTS = [
  vscode.TabInputText,
  vscode.TabInputTextDiff,
  vscode.TabInputTerminal,
  vscode.TabInputWebview,
  vscode.TabInputCustom,
  vscode.TabInputNotebook,
  vscode.TabInputNotebookDiff,
];

export function documentOf(uri: vscode.Uri): string {
  return digestOf(uri.toString(), 20);
}

/** Opens diffs of many files, and knows whose each tab is, also after a reload. */
export class DiffTabs implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #subscriptions: Disposable;
  /** The one that was in front last comes first. */
  #opened: readonly Opened[];
  readonly #opening = new Set<Opened>();
  #showing: readonly Opened[] = [];
  #front: Opened | undefined;
  open: readonly OpenDiff[] = [];

  constructor(private readonly memory: Memory) {
    this.#opened = z.array(Opened).safeParse(memory.get()).data ?? [];
    this.#subscriptions = disposeTogether(
      window.tabGroups.onDidChangeTabs(({ opened, closed }) => {
        for (const tab of opened) this.#closeEarlier(tab);
        this.#follow(closed.some(mayBeDiff));
      }),
      window.tabGroups.onDidChangeTabGroups(() => this.#follow()),
    );
    this.#follow();
  }

  /** The active tab, if it is a session's diff. */
  get front(): OpenDiff | undefined {
    return this.#front?.session === undefined ? undefined : this.open[0];
  }

  /** It takes the place of an earlier tab of the same title and session, which would be stale. */
  async show({ title: asked, session, turn, diff }: DiffRequest): Promise<void> {
    const subject = JSON.stringify([session, withoutRemark(asked)]);
    const taken = this.#opened.flatMap((other) => (other.subject === subject ? [] : other.title));
    const title = distinctTitle(asked, taken);
    const resources = diff.map(urisOf);
    const files = diff.map(({ file, lines }, index) => {
      const [, before, after] = (resources[index] ?? []).map((uri) => uri && documentOf(uri));
      return { file, before, after, lines };
    });
    const opened = { subject, title, session, turn, files: session === undefined ? [] : files };
    const wanted = new Set(resources.flat().map(String));
    for (const { uri } of vscode.workspace.textDocuments) if (wanted.has(String(uri))) renewText(uri);

    this.#opened = [opened, ...this.#opened.filter((other) => other.title !== title)];
    this.#opening.add(opened);
    try {
      // The editor shows nothing until it has read every file.
      await window.withProgress(
        {
          location: vscode.ProgressLocation.Window,
          title: withoutLinks(withoutIcons(l10n.t('Opening {0}', title))),
        },
        () => commands.executeCommand('vscode.changes', title, resources),
      );
    } finally {
      this.#opening.delete(opened);
      this.#follow(true);
    }
  }

  /** A diff opens as a preview, which the next file to open would replace. */
  async keepFront(): Promise<void> {
    if (this.front && window.tabGroups.activeTabGroup.activeTab?.isPreview)
      await commands.executeCommand('workbench.action.keepEditor');
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #openedIn(tab: vscode.Tab | undefined): Opened | undefined {
    if (!tab || !mayBeDiff(tab)) return undefined;
    const title = titleIn(
      tab.label,
      this.#opened.map((each) => each.title),
    );
    return this.#opened.find((each) => each.title === title);
  }

  /** By the event of its opening, since the editor may make all its tabs' objects anew at any time. */
  #closeEarlier(tab: vscode.Tab): void {
    const opened = this.#openedIn(tab);
    if (!opened || !this.#opening.has(opened)) return;
    const earlier = allTabs().filter(
      (other) => other !== tab && this.#openedIn(other)?.subject === opened.subject,
    );
    if (earlier.length > 0) void window.tabGroups.close(earlier, true);
  }

  /** Tabs may be yet to come back at the start, so a diff is forgotten only when one has been opened or closed. */
  #follow(forgets = false): void {
    const front = this.#openedIn(window.tabGroups.activeTabGroup.activeTab);
    const inTabs = new Set(allTabs().map((tab) => this.#openedIn(tab)));
    const isKept = (each: Opened): boolean => !forgets || inTabs.has(each) || this.#opening.has(each);
    const isReordered = front !== undefined && front !== this.#opened[0];
    this.#opened = [...new Set([...(front ? [front] : []), ...this.#opened])].filter(isKept);
    if (forgets || isReordered) void this.memory.set(this.#opened.length > 0 ? this.#opened : undefined);

    const showing = this.#opened.filter((each) => inTabs.has(each));
    const isSame =
      showing.length === this.#showing.length &&
      showing.every((each, index) => each === this.#showing[index]);
    if (isSame && front === this.#front) return;
    [this.#showing, this.#front] = [showing, front];
    if (!isSame)
      this.open = showing.flatMap(({ session, turn, title, files }) =>
        session === undefined ? [] : { session, turn, title, sides: files.flatMap(sidesOf) },
      );
    this.#changed.fire();
  }
}

function allTabs(): vscode.Tab[] {
  return window.tabGroups.all.flatMap(({ tabs }) => tabs);
}

function mayBeDiff({ input }: vscode.Tab): boolean {
  return !OTHER_INPUTS.some((kind) => input instanceof kind);
}

function urisOf({ file, before, after }: DiffEntry): (vscode.Uri | undefined)[] {
  return [Uri.file(file), before && uriOf(before), after === 'file' ? Uri.file(file) : after && uriOf(after)];
}

function sidesOf({ file, lines, ...documents }: Opened['files'][number]): DiffSide[] {
  return (['before', 'after'] as const).flatMap((side) => {
    const document = documents[side];
    return document === undefined ? [] : { document, file, side, lines };
  });
}
