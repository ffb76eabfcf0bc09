import { basename } from 'node:path';
import type { EntryRow, ThreadEntry, ThreadFolderCard, ThreadRow, ThreadsState } from '../../shared/threads';
import { messageOf, type ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { coalesce, Throttle } from '../system/scheduling';
import { shortened } from '../system/text';
import { PathWatcher } from '../system/watch';
import { isDebate } from '../threads/debate';
import type { ThreadFolder } from '../threads/folder';
import type { Location } from '../threads/locate';
import { topicIdOf } from '../threads/parking';
import { pathIdOf } from '../threads/pathId';
import { conversationOf } from '../threads/sessionLog';
import { readThreads, type Thread } from '../threads/thread';
import { ThreadTree } from '../threads/tree';
import type { WindowThreads } from '../threads/windowThreads';

const SETTLE_MS = 100;
const NEWEST_ENTRIES = 5;
const LONGEST_TEXT = 600;
/** A threads folder, each thread, its folders, and their files. */
const WATCHED_LEVELS = 3;

/** What the Threads tab of one page shows, kept up to date for as long as it is shown. */
export class ThreadsView implements Disposable {
  #state: ThreadsState['threads'] = null;
  readonly #reloadSoon = new Throttle(SETTLE_MS, () => void this.#reload());
  readonly #watcher: PathWatcher;
  readonly #subscriptions: Disposable;

  constructor(
    private readonly source: WindowThreads,
    private readonly onChange: () => void,
    reportError: ReportError,
  ) {
    const reloadSoon = (): void => this.#reloadSoon.request();
    this.#watcher = new PathWatcher(reloadSoon, reportError, WATCHED_LEVELS);
    this.#subscriptions = disposeTogether(this.#watcher, source.onDidChange(reloadSoon));
    void this.#reload();
  }

  get state(): ThreadsState['threads'] {
    return this.#state;
  }

  dispose(): void {
    this.#subscriptions.dispose();
    this.#reloadSoon.cancel();
  }

  readonly #reload = coalesce(async () => {
    const folders: ThreadFolderCard[] = [];
    const problems: string[] = [];
    const note = (error: unknown): [] => (problems.push(messageOf(error)), []);
    const locations = await this.source.locations().catch(note);
    for (const location of locations) folders.push(...(await cardOf(location).then((card) => [card], note)));
    this.#watcher.watchOnly([...this.source.ownPaths(), ...locations.map(({ folder }) => folder.path)]);
    this.#state = { folders, problems };
    this.onChange();
  });
}

async function cardOf({ folder, isDefault }: Location): Promise<ThreadFolderCard> {
  const threads = await readThreads(folder);
  const tree = new ThreadTree(threads);
  const rows = new Map<string, Omit<ThreadRow, 'children'>>();
  for (const thread of threads) rows.set(thread.name, await rowOf(folder, thread, tree));
  const branch = (parent: string | undefined): ThreadRow[] =>
    tree.childrenOf(parent).flatMap((name) => {
      const row = rows.get(name);
      return row ? { ...row, children: branch(name) } : [];
    });
  const { workspace: path } = folder;
  return { id: pathIdOf(path), path, name: basename(path), isDefault, threads: branch(undefined) };
}

function kindOf({ kind, path }: ThreadEntry): EntryRow['kind'] | undefined {
  if (kind === 'sessions') return 'session';
  if (kind === 'decisions') return 'decision';
  return isDebate(path) ? 'debate' : undefined;
}

async function rowOf(
  folder: ThreadFolder,
  thread: Thread,
  tree: ThreadTree,
): Promise<Omit<ThreadRow, 'children'>> {
  const { name, status, lastSession, quickResume, schema, problem } = thread;
  const entries: EntryRow[] = [];
  for (const kind of ['decision', 'debate', 'session'] as const) {
    const newest = thread.entries.filter((entry) => kindOf(entry) === kind).slice(-NEWEST_ENTRIES);
    for (const { path, title, state } of newest.reverse()) {
      const session = kind === 'session' ? await conversationOf(folder, name, path) : undefined;
      entries.push({ id: pathIdOf(path), kind, title, state, session });
    }
  }
  const { focus, progress } = quickResume;
  return {
    ...{ id: pathIdOf(folder.path, name), name, status, lastSession, entries, problem },
    quickResume: {
      ...quickResume,
      parked: quickResume.parked.map((each) => ({ ...each, id: topicIdOf(each) })),
      focus: shortened(focus, LONGEST_TEXT),
      progress: shortened(progress, LONGEST_TEXT),
    },
    related: tree.relatedTo(name).map((other) => ({ id: pathIdOf(folder.path, other), name: other })),
    olderEntries: thread.entries.filter(kindOf).length - entries.length,
    readOnly: schema !== '1',
  };
}
