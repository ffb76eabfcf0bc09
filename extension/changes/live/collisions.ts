import { isDeepStrictEqual } from 'node:util';
import type { LiveSessions } from '../../sessions/liveSessions';
import type { ReportError } from '../../system/errors';
import { type Disposable, disposeTogether, Emitter, onChangeOf } from '../../system/events';
import { findCheckout } from '../../system/git';
import { coalesce } from '../../system/scheduling';
import { PathWatcher } from '../../system/watch';
import type { Editor } from '../../windows/editor';
import { readCommitTimes, signsOfCommit } from './commitTimes';
import {
  type Author,
  type Collision,
  type CollisionFacts,
  findCollisions,
  keyOfPath,
  type LatestEdit,
  openEditsOf,
} from './findCollisions';
import type { LiveEdits } from './liveEdits';

interface Parts {
  readonly liveSessions: Pick<LiveSessions, 'all' | 'onDidChange'>;
  readonly liveEdits: Pick<LiveEdits, 'of' | 'onDidChange'>;
  readonly editor: Pick<Editor, 'isTrusted'>;
  readonly platform: NodeJS.Platform;
  readonly reportError: ReportError;
}

/** Which live agents are at work in the same file. Git is asked only once two have edited one. */
export class Collisions implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;

  readonly #commitWatcher: PathWatcher;
  readonly #subscriptions: Disposable;
  /** What there would be without any commit. Undefined once a commit has made `#all` out of date. */
  #suspected: readonly Collision[] | undefined = [];
  #all: readonly Collision[] = [];

  constructor(private readonly parts: Parts) {
    const { liveSessions, liveEdits, reportError } = parts;
    const review = (): void => void this.#review().catch(reportError);
    this.#commitWatcher = new PathWatcher(() => {
      this.#suspected = undefined;
      review();
    }, reportError);
    // Edits are told of by themselves. This is for a session that begins or ceases to count with the same edits.
    const runs = (): unknown =>
      liveSessions.all.map(({ id, loadedAt, inferred }) => `${id} ${loadedAt} ${inferred}`).sort();
    this.#subscriptions = disposeTogether(
      this.#commitWatcher,
      liveEdits.onDidChange(review),
      onChangeOf(runs, liveSessions.onDidChange)(review),
    );
  }

  get all(): readonly Collision[] {
    return this.#all;
  }

  /** The ids of the live sessions with open edits in the checkout that holds this folder. Never rejects. */
  async editorsIn(folder: string): Promise<string[]> {
    const { platform } = this.parts;
    const checkout = await findCheckout(folder).catch(() => undefined);
    if (!checkout) return [];
    const isHere = ({ root = '' }: LatestEdit): boolean =>
      keyOfPath(root, platform) === keyOfPath(checkout.root, platform);
    const authors = this.#authors.map((author) => ({ ...author, edits: author.edits.filter(isHere) }));
    const facts = await this.#factsAfter(authors.flatMap((each) => openEditsOf(each, this.#beforeCommits)));
    return authors.filter((author) => openEditsOf(author, facts).length > 0).map(({ id }) => id);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  get #beforeCommits(): CollisionFacts {
    return { platform: this.parts.platform, committedAt: new Map() };
  }

  /** A session that only seems live may have ended minutes ago. */
  get #authors(): Author[] {
    return this.parts.liveSessions.all.flatMap((session) => {
      const work = this.parts.liveEdits.of(session.id);
      if (!work || session.inferred) return [];
      // An agent in an app of its own does not say when it took a conversation up.
      const { id, owner, updatedAt, loadedAt = updatedAt } = session;
      const edits = [...work.files.values()].map(({ path, checkout, at }) => ({
        path,
        root: checkout?.root,
        at,
      }));
      return {
        id,
        pid: owner?.kind === 'interactive' ? owner.pid : undefined,
        loadedAt,
        folder: work.folder,
        edits,
      };
    });
  }

  async #factsAfter(edits: readonly LatestEdit[]): Promise<CollisionFacts> {
    const { editor, platform } = this.parts;
    return { platform, committedAt: await readCommitTimes(editor.isTrusted() ? edits : [], platform) };
  }

  readonly #review = coalesce(async () => {
    const authors = this.#authors;
    const suspected = findCollisions(authors, this.#beforeCommits);
    if (isDeepStrictEqual(suspected, this.#suspected)) return;
    this.#suspected = suspected;

    const edits = suspected.flatMap(({ files }) => files);
    const roots = [...new Set(edits.flatMap(({ root }) => root ?? []))];
    const checkouts = await Promise.all(roots.map((root) => findCheckout(root).catch(() => undefined)));
    this.#commitWatcher.watchOnly(checkouts.flatMap((checkout) => (checkout ? signsOfCommit(checkout) : [])));

    const all = findCollisions(authors, await this.#factsAfter(edits));
    if (isDeepStrictEqual(all, this.#all)) return;
    this.#all = all;
    this.#changed.fire();
  });
}
