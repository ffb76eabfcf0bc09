import { existsSync, statSync, watch as watchFolder } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import type { FSWatcher, watch as Watch } from 'chokidar';
import { hasCode, type ReportError } from './errors';
import type { Disposable } from './events';
import { paced } from './pace';
import { isWithin } from './paths';
import { Queue } from './scheduling';
import { pollFile, watchFileItself } from './watchFile';

export interface WatchSpec {
  /** Absolute. */
  readonly root: string;
  /** 0 takes a folder's own events, and reads none of its entries. */
  readonly levels: number;
  readonly onChange: () => void;
  readonly onError: ReportError;
}

/**
 * Chokidar waits for a missing path by reading its whole folder at each write there, and that may hold
 * a thousand transcripts. So it is given a path only once that exists.
 */
export function watchPath(spec: WatchSpec, platform: NodeJS.Platform = process.platform): Disposable {
  let watched: string | undefined;
  let current: Disposable | undefined;

  function approach(): void {
    const nearest = nearestExisting(spec.root);
    if (nearest === watched) return;
    current?.dispose();
    watched = nearest;
    try {
      current = nearest === spec.root ? watchRoot() : watchEntries(nearest, approach, startOver);
    } catch (error) {
      current = undefined;
      if (!hasCode(error, 'ENOENT')) spec.onError(error);
      else if (!existsSync(nearest)) startOver();
    }
    // It may have appeared, or its folder gone, while the watch was being set up.
    if (nearest !== spec.root) approach();
  }

  function watchRoot(): Disposable {
    const { root, onChange } = spec;
    if (spec.levels === 0) return watchFolderItself(root, onChange, startOver);
    if (platform === 'linux' || !statSync(root).isFile()) return watchExisting(spec);
    return platform === 'win32' ? pollFile(root, onChange) : watchFileItself(root, onChange, startOver);
  }

  /** The folder may be back already, but its watch has ended. */
  function startOver(): void {
    watched = undefined;
    approach();
  }

  approach();
  if (watched !== spec.root) queueMicrotask(spec.onChange);
  return { dispose: () => current?.dispose() };
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** Linux reports the removal of the folder itself under its own name, and Windows as an error. */
function watchEntries(folder: string, onAddOrRemove: () => void, onGone: () => void): Disposable {
  const watcher = watchFolder(folder, (kind, name) => {
    if (kind === 'rename') (name === basename(folder) ? onGone : onAddOrRemove)();
  }).on('error', onGone);
  return { dispose: () => watcher.close() };
}

function watchFolderItself(folder: string, onChange: () => void, onGone: () => void): Disposable {
  const watcher = watchFolder(folder, (kind, name) => {
    if (kind === 'rename' && name === basename(folder)) onGone();
    onChange();
  }).on('error', onGone);
  // What changed before the watch began raised no event.
  queueMicrotask(onChange);
  return { dispose: () => watcher.close() };
}

/** A hundred workspaces have hundreds of watches, which begin in turn. */
const starts = new Queue();
const pace = paced();

/** The library loads here, since the command line reads the same files and has no use for it. */
function watchExisting(spec: WatchSpec): Disposable {
  let watcher: FSWatcher | undefined;
  let isWanted = true;
  starts
    .run(async () => {
      await pace();
      const { watch } = await import('chokidar');
      if (isWanted) watcher = startWatcher(watch, spec);
    })
    .catch(spec.onError);
  return {
    dispose() {
      isWanted = false;
      return watcher?.close().catch(spec.onError);
    },
  };
}

/**
 * Not `depth: 0`: once a path is removed, chokidar 6.0 counts depth from the nearest folder that
 * exists, and so never enters the path when it is back. It ignores no folder on the way there.
 */
function startWatcher(watch: typeof Watch, { root, levels, onChange, onError }: WatchSpec): FSWatcher {
  return (
    watch(root, {
      ignored: (path) => !isWithin(root, path) || relative(root, path).split(sep).length > levels,
      // With no depth given, macOS and Windows would otherwise watch the whole tree.
      backend: 'native',
      ignoreInitial: true,
      atomic: false,
    })
      .on('all', onChange)
      // What changed while the watch was being set up raised no event.
      .on('ready', onChange)
      .on('error', onError)
  );
}
