import * as l10n from '@vscode/l10n';
import type { ReportError } from '../../system/errors';
import { type Disposable, disposeTogether, onChangeOf } from '../../system/events';
import type { Ui } from '../../system/ui';
import { Drafts } from './drafts';
import { draftAt, type Place, placeDrafts } from './placing';
import type { DiffViews } from './port';

interface Parts {
  readonly dataFolder: string;
  readonly ui: Pick<Ui, 'notify'>;
  readonly reportError: ReportError;
}

/** Keeps this window's diffs showing the drafts, and writes what the user makes of them. */
export class Comments implements Disposable {
  readonly drafts: Drafts;
  readonly #beingEdited = new Set<string>();
  readonly #subscriptions: Disposable;

  constructor(
    private readonly diffs: DiffViews,
    { dataFolder, ui, reportError }: Parts,
  ) {
    const drafts = (this.drafts = new Drafts(dataFolder, reportError));
    const onDidChangeProblem = onChangeOf(() => drafts.problem, drafts.onDidChange);
    this.#subscriptions = disposeTogether(
      drafts,
      drafts.onDidChange(() => this.#show()),
      diffs.onDidChange(() => this.#show()),
      onDidChangeProblem(() => {
        if (drafts.problem !== undefined) ui.notify('warning', drafts.problem);
      }),
    );
  }

  /** With `place` it is a new comment. Saving it twice makes one. */
  async save(id: string, text: string, place?: Place): Promise<void> {
    const added = place && { id, ...draftAt(place, this.diffs), text };
    await this.drafts.update((drafts) => {
      if (drafts.some((draft) => draft.id === id))
        return drafts.map((draft) => (draft.id === id ? { ...draft, text } : draft));
      if (!added) throw new Error(l10n.t('That comment has been sent or deleted.'));
      return [...drafts, added];
    });
    this.setEdited(id, false);
  }

  setEdited(id: string, isEdited: boolean): void {
    if (isEdited) this.#beingEdited.add(id);
    else this.#beingEdited.delete(id);
    this.#show();
  }

  isBeingEdited(id: string): boolean {
    return this.#beingEdited.has(id);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #show(): void {
    const { all } = this.drafts;
    const comments = placeDrafts(all, this.diffs, this.#beingEdited);
    // An edit ends with its box.
    for (const id of this.#beingEdited)
      if (!comments.some((each) => each.id === id)) this.#beingEdited.delete(id);
    this.diffs.show({ comments, sessions: new Set(all.map(({ session }) => session)) });
  }
}
