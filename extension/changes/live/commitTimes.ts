import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Checkout, findCheckout } from '../../system/git';
import { git } from '../../worktrees/git';
import { keyOfPath, type LatestEdit } from './findCollisions';

/** Git dates a commit in whole seconds. */
const SECOND_MS = 1000;

/** One of these changes with each commit of a checkout, whichever way its repository keeps references. */
export function signsOfCommit({ headFile }: Checkout): string[] {
  return [join(dirname(headFile), 'logs', 'HEAD'), join(dirname(headFile), 'reftable', 'tables.list')];
}

/**
 * When files were last committed since these edits, by `keyOfPath`: one `git log` for each checkout. That reads no
 * working file, and so runs none of a repository's filters. Where git fails, nothing counts as committed.
 */
export async function readCommitTimes(
  edits: readonly LatestEdit[],
  platform: NodeJS.Platform,
): Promise<Map<string, number>> {
  const earliest = new Map<string, number>();
  for (const { root, at } of edits)
    if (root !== undefined) earliest.set(root, Math.min(at, earliest.get(root) ?? at));

  const times = new Map<string, number>();
  for (const [root, at] of earliest) {
    const since = `--since=@${Math.floor(at / SECOND_MS)} +0000`;
    const options = ['--name-only', '--no-renames', '--no-show-signature', '--root', '-z', '--format=/%ct'];
    const log = await git(root, 'log', since, ...options).catch(() => '');
    const movedAt = await lastMoveOfHead(root);
    let committedAt = 0;
    // No path of a commit begins with a slash.
    for (const field of log.split(/\0\n?/).filter(Boolean)) {
      const key = keyOfPath(join(root, field), platform);
      if (field.startsWith('/')) committedAt = latestWithin(Number(field.slice(1)) * SECOND_MS, movedAt);
      else times.set(key, Math.max(committedAt, times.get(key) ?? 0));
    }
  }
  return times;
}

/** No commit is later than the last move of HEAD, which tells an edit that follows one within its second. */
function latestWithin(second: number, movedAt: number): number {
  return Math.min(second + SECOND_MS - 1, movedAt > second ? movedAt : Infinity);
}

async function lastMoveOfHead(root: string): Promise<number> {
  const checkout = await findCheckout(root).catch(() => undefined);
  const signs = (checkout ? signsOfCommit(checkout) : []).map((file) => stat(file).catch(() => undefined));
  return Math.max(0, ...(await Promise.all(signs)).map((found) => found?.mtimeMs ?? 0));
}
