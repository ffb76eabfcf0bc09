import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { ShownComment } from '../../changes/comments/port';
import type { Disposable } from '../../system/events';
import { documentOf } from './tabs';

/** The manifest's menus name it, and the two values of `contextValue`. */
const CONTROLLER = 'aiWorkspace.review';

interface OurComment extends vscode.Comment {
  readonly id: string;
}

export interface CommentTarget {
  readonly comment: string;
  readonly text: unknown;
  readonly place?: object;
}

/** Each comment is a thread of its own in VS Code's Comments API. */
export class CommentThreads implements Disposable {
  readonly #controller = vscode.comments.createCommentController(CONTROLLER, 'AI Workspace');
  readonly #threads = new Map<string, { readonly thread: vscode.CommentThread; shown: ShownComment }>();
  /** The empty threads that the editor made, by the id that their comment will have. */
  readonly #begun = new Map<string, vscode.CommentThread>();
  #commentable: ReadonlySet<string> = new Set();

  constructor() {
    this.#controller.options = {
      placeHolder: l10n.t('A comment for the agent. Send Review sends them all.'),
    };
  }

  offerOn(documents: ReadonlySet<string>): void {
    if (isDeepStrictEqual(documents, this.#commentable)) return;
    this.#commentable = documents;
    // Only a new provider has the editor ask again.
    this.#controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        documents.has(documentOf(uri)) ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
    };
  }

  show(comments: readonly ShownComment[], uriOf: (document: string) => vscode.Uri | undefined): void {
    const wanted = new Map(comments.map(({ id, document }) => [id, document]));
    for (const [id, { thread, shown }] of this.#threads) {
      if (wanted.get(id) === shown.document) continue;
      thread.dispose();
      this.#threads.delete(id);
    }
    for (const comment of comments) {
      const known = this.#threads.get(comment.id);
      const thread = known?.thread ?? this.#newThread(comment, uriOf(comment.document));
      if (!thread) continue;
      this.#threads.set(comment.id, { thread, shown: comment });
      const { id, text, isBeingEdited, heading } = comment;
      thread.range = rangeOf(comment);
      if (thread.label !== heading) thread.label = heading;
      // Setting these anew would empty the box in which the user is typing.
      if (known?.shown.text === text && known.shown.isBeingEdited === isBeingEdited) continue;
      const ours: OurComment = {
        id,
        body: text,
        author: { name: l10n.t('You') },
        label: l10n.t('not sent'),
        mode: isBeingEdited ? vscode.CommentMode.Editing : vscode.CommentMode.Preview,
        contextValue: isBeingEdited ? 'edited' : 'saved',
      };
      thread.comments = [ours];
    }
  }

  /** An action's argument, from what a comment's button passes. */
  argumentOf(input: unknown): CommentTarget | undefined {
    if (typeof input !== 'object' || input === null) return undefined;
    if ('author' in input) {
      const { id, body } = input as OurComment;
      return { comment: id, text: body };
    }
    if (!('thread' in input)) return undefined;
    const { thread, text } = input as vscode.CommentReply;
    const id = [...this.#begun].find(([, each]) => each === thread)?.[0] ?? randomBytes(8).toString('hex');
    this.#begun.set(id, thread);
    const { start, end } = thread.range;
    // A selection of whole lines ends at the start of the next.
    const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
    return { comment: id, text, place: { document: documentOf(thread.uri), first: start.line + 1, last } };
  }

  /** The editor closes the box of an edit without waiting for its command. The comment still has what was typed. */
  reopen(id: string): void {
    const thread = this.#threads.get(id)?.thread;
    if (thread) thread.comments = thread.comments.map((comment) => ({ ...comment }));
  }

  dispose(): void {
    this.#controller.dispose();
  }

  #newThread(comment: ShownComment, uri: vscode.Uri | undefined): vscode.CommentThread | undefined {
    const begun = this.#begun.get(comment.id);
    this.#begun.delete(comment.id);
    const fits = begun && documentOf(begun.uri) === comment.document;
    if (!fits) begun?.dispose();
    const thread = fits ? begun : uri && this.#controller.createCommentThread(uri, rangeOf(comment), []);
    if (!thread) return undefined;
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}

function rangeOf({ first, last }: ShownComment): vscode.Range {
  return new vscode.Range(first - 1, 0, last - 1, 0);
}
