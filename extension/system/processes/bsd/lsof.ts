import { stat } from 'node:fs/promises';
import { coalesce } from '../coalesce';
import { unless } from '../errors';
import type { LockHolder, Processes } from '../port';
import type { Probe } from '../probe';
import type { RunQuery } from '../query';

interface LockFile {
  readonly path: string;
  readonly inode: bigint;
  readonly changedAt: bigint;
}

interface Answer extends LockFile {
  /** Undefined when nobody had the file open. */
  readonly pid: number | undefined;
  readonly askedAt: number;
}

/** A lock can be taken or released with no trace on its file, so no answer is kept for good. */
const ANSWER_LIFE_MS = 60_000;

/** The lsof of macOS shows no locks, so whoever has a lock file open counts as its holder. */
export function createLockHolders(run: RunQuery, probe: Probe): Processes['lockHolders'] {
  const answers = new Map<string, Answer>();
  const wanted = new Map<string, LockFile>();

  const ask = coalesce(async () => {
    const files = [...wanted.values()];
    wanted.clear();
    const args = ['-w', '-F', 'pi', '--', ...files.map(({ path }) => path)];
    const openers = parseOpeners(await run({ program: 'lsof', args, noMatchCode: 1 }));
    const askedAt = probe.now();
    for (const [path, answer] of answers) if (isExpired(answer)) answers.delete(path);
    for (const file of files) answers.set(file.path, { ...file, pid: openers.get(file.inode), askedAt });
  });

  function isExpired(answer: Answer): boolean {
    return probe.now() - answer.askedAt >= ANSWER_LIFE_MS;
  }

  function isAnswered(file: LockFile): boolean {
    const answer = answers.get(file.path);
    if (answer?.inode !== file.inode || answer.changedAt !== file.changedAt) return false;
    return !isExpired(answer) && (answer.pid === undefined || probe.exists(answer.pid));
  }

  return async (paths) => {
    const files = (await Promise.all(paths.map(lockFileAt))).filter((file) => file !== undefined);
    if (!files.every(isAnswered)) {
      // lsof takes as long for one file as for many.
      for (const file of files) wanted.set(file.path, file);
      await ask();
    }
    const holders = new Map<string, LockHolder>();
    for (const { path } of files) {
      const pid = answers.get(path)?.pid;
      if (pid !== undefined) holders.set(path, { pid });
    }
    return holders;
  };
}

async function lockFileAt(path: string): Promise<LockFile | undefined> {
  const stats = await unless(['ENOENT'], stat(path, { bigint: true }));
  return stats && { path, inode: stats.ino, changedAt: stats.ctimeNs };
}

/** Pids by inode. Names would not do: lsof resolves links in them and escapes characters. */
function parseOpeners(text: string): Map<bigint, number> {
  const openers = new Map<bigint, number>();
  let pid = 0;
  for (const [, field, value = ''] of text.matchAll(/^([pi])(\d+)$/gm)) {
    if (field === 'p') pid = Number(value);
    else if (!openers.has(BigInt(value))) openers.set(BigInt(value), pid);
  }
  return openers;
}
