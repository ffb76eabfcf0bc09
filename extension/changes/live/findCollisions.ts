import { posix, win32 } from 'node:path';

/** A live session, together with its subagents. */
export interface Author {
  readonly id: string;
  /** Of its terminal's program, which may still hold a conversation that it has left. */
  readonly pid?: number;
  /** When that program took the conversation up. */
  readonly loadedAt: number;
  readonly folder?: string;
  readonly edits: readonly LatestEdit[];
}

/** An author's last edit of a file. All paths are spelled without links. */
export interface LatestEdit {
  readonly path: string;
  /** Of the checkout that holds the file. */
  readonly root?: string;
  readonly at: number;
}

export interface Collision {
  /** Their ids, in order. */
  readonly between: readonly [string, string];
  /** In the order of their paths. Each is dated by the earlier of the two edits. */
  readonly files: readonly SharedFile[];
}

export interface SharedFile extends LatestEdit {
  /** From the root of its checkout, or else from its authors' folder. */
  readonly name: string;
}

export interface CollisionFacts {
  readonly platform: NodeJS.Platform;
  /** When each file was last committed, by `keyOfPath`. */
  readonly committedAt: ReadonlyMap<string, number>;
}

/** An agent that is restarted, woken or restored goes on with what it did this shortly before. */
const CARRIED_OVER_MS = 3_600_000;

/** One spelling for the names that a platform takes for the same. */
export function keyOfPath(path: string, platform: NodeJS.Platform): string {
  if (platform === 'win32') return win32.normalize(path).toLowerCase();
  return platform === 'darwin' ? path.normalize().toLowerCase() : path;
}

/** The edits that are work in progress: recent, not committed, and in a project rather than in notes or scratch files. */
export function openEditsOf(
  { edits, loadedAt, folder }: Author,
  { platform, committedAt }: CollisionFacts,
): SharedFile[] {
  const paths = platform === 'win32' ? win32 : posix;
  return edits.flatMap((edit) => {
    const { path, root = folder, at } = edit;
    if (root === undefined || at < loadedAt - CARRIED_OVER_MS) return [];
    if (at <= (committedAt.get(keyOfPath(path, platform)) ?? -Infinity)) return [];
    const name = paths.relative(root, path);
    return name.split(paths.sep)[0] === '..' || paths.isAbsolute(name) ? [] : { ...edit, name };
  });
}

/** Every pair of authors with open edits in the same file. */
export function findCollisions(authors: readonly Author[], facts: CollisionFacts): Collision[] {
  const byFile = new Map<string, Map<Author, SharedFile>>();
  for (const author of authors.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    for (const edit of openEditsOf(author, facts)) {
      const key = keyOfPath(edit.path, facts.platform);
      const editors = byFile.get(key) ?? new Map<Author, SharedFile>();
      if (edit.at >= (editors.get(author)?.at ?? -Infinity)) byFile.set(key, editors.set(author, edit));
    }
  }

  const byPair = new Map<string, Collision & { files: SharedFile[] }>();
  const contested = [...byFile].filter(([, { size }]) => size > 1).sort(([a], [b]) => (a < b ? -1 : 1));
  for (const editors of contested.map(([, each]) => [...each])) {
    for (const [index, [first, edit]] of editors.entries()) {
      for (const [second, { at }] of editors.slice(index + 1)) {
        if (first.pid !== undefined && first.pid === second.pid) continue;
        const between = [first.id, second.id] as const;
        const collision = byPair.get(between.join(' ')) ?? { between, files: [] };
        collision.files.push({ ...edit, at: Math.min(edit.at, at) });
        byPair.set(between.join(' '), collision);
      }
    }
  }
  return [...byPair.values()];
}
