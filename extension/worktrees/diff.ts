import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf } from '../system/errors';
import type { DiffEntry, MadeText } from '../system/ui';
import type { Changes } from './changes';
import { readCommitted, substituteFor } from './versions';

/** The key of a file as it was at a commit or, without one, of its substitute. */
export const FileVersion = z.object({ root: z.string(), fork: z.hex().optional(), path: z.string() });

/** Never rejects, since a file whose text fails would be left out of the diff. */
export function readFileVersion({
  root,
  fork: commit,
  path,
}: z.infer<typeof FileVersion>): Promise<string | undefined> {
  return (commit ? readCommitted(root, commit, path) : substituteFor(root, path)).catch(messageOf);
}

/** Each file against the commit where its branch began. */
export async function diffOf({
  root,
  fork,
  files,
}: Pick<Changes, 'root' | 'fork' | 'files'>): Promise<DiffEntry[]> {
  // The editor keeps a text by its key.
  const reading = randomUUID();
  const diff: DiffEntry[] = [];
  for (const { path, change, onlyIn } of files) {
    const file = join(root, path);
    const version = (commit: string | undefined): MadeText => ({
      path: file,
      key: JSON.stringify({ root, fork: commit, path, reading }),
    });
    const after = async (): Promise<MadeText | 'file'> =>
      onlyIn || (await substituteFor(root, path).catch(messageOf)) !== undefined ? version(onlyIn) : 'file';
    diff.push({
      file,
      before: change === 'added' ? undefined : version(fork),
      after: change === 'deleted' ? undefined : await after(),
    });
  }
  return diff;
}
