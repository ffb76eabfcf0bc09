// A commit is made from an index of its own, so the working files and what is staged stay as they are.
import { copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { messageOf, unlessMissing } from '../system/errors';
import { exists } from '../system/files';
import { shortList } from '../system/text';
import { git, gitLine, gitList, GitRefusal, runGit } from '../worktrees/git';
import type { CommitPlan, PlannedFile } from './planCommit';
import type { Repository } from './repository';

/** With one of these, `git commit` would conclude something else. */
const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];
/** An agent's own `git` may hold the index for a moment. */
const [INDEX_TRIES, INDEX_PAUSE_MS] = [50, 100];

/** Runs the repository's hooks, and returns the commit. */
export async function commit(plan: CommitPlan, message: string): Promise<string> {
  const { repository, head, files } = plan;
  const { root } = repository;
  const gitFolder = resolve(root, await gitLine(root, 'rev-parse', '--git-dir'));
  for (const name of UNFINISHED)
    if (await exists(join(gitFolder, name)))
      throw new Error(l10n.t('Nothing was committed. Finish the merge or the rebase in {0} first.', root));

  const folder = await mkdtemp(join(tmpdir(), 'ai-workspace-'));
  const indexFile = join(folder, 'index');
  const run = async (args: string[], input?: string): Promise<string> =>
    (await runGit(root, args, { indexFile, input })).output.trim();
  try {
    // A copy knows which files are unchanged, which spares Git reading them all.
    await unlessMissing(copyFile(join(gitFolder, 'index'), indexFile));
    await run(head ? ['read-tree', '--reset', head] : ['read-tree', '--empty']);
    await run(['update-index', '-z', '--index-info'], await entriesFor(repository, files, (file) => file));
    const staged = await entriesFor(repository, files, (file) => file.staged);
    const [tree, others] = [await run(['write-tree']), new Set(await repository.uncommitted())];
    for (const { path, isWhole } of files) if (isWhole) others.delete(repository.nameOf(path));

    await run(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], message).catch((error: unknown) => {
      if (!(error instanceof GitRefusal)) throw error;
      throw new Error(l10n.t('Nothing was committed. {0}', error.message), { cause: error });
    });
    const made = await findCommit(repository, await run(['write-tree']));
    const byHooks = await gitList(
      root,
      'diff-tree',
      '-r',
      '-z',
      '--name-only',
      '--no-renames',
      tree,
      made.hash,
    );
    await takeBackIfWrong(
      plan,
      made,
      byHooks.filter((name) => others.has(name)),
    );
    await updateIndex(
      repository,
      staged + (await committedEntries(repository, byHooks, made.hash)),
      made.hash,
    );
    return made.hash;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** For `update-index --index-info`. Removals come first, since another file may take the name. */
async function entriesFor(
  repository: Repository,
  files: readonly PlannedFile[],
  sideOf: (file: PlannedFile) => PlannedFile['staged'],
): Promise<string> {
  const [removals, entries] = [[] as string[], [] as string[]];
  const none = `0 ${'0'.repeat((await runGit(repository.root, ['hash-object', '--stdin'])).output.trim().length)}`;
  for (const file of files) {
    const { text, mode } = sideOf(file);
    const name = repository.nameOf(file.path);
    if (file.movedFrom !== undefined) removals.push(`${none}\t${repository.nameOf(file.movedFrom)}\0`);
    if (text === undefined) removals.push(`${none}\t${name}\0`);
    else entries.push(`${mode} ${await repository.store(text, file.path)}\t${name}\0`);
  }
  return [...removals, ...entries].join('');
}

/** What hooks have changed in the commit, so that the index does not hold the opposite. */
async function committedEntries(
  repository: Repository,
  names: readonly string[],
  hash: string,
): Promise<string> {
  const committed = names.length > 0 ? await repository.entries('commit') : undefined;
  return names
    .map((name) => {
      const entry = committed?.get(name) ?? { mode: '0', hash: '0'.repeat(hash.length) };
      return `${entry.mode} ${entry.hash}\t${name}\0`;
    })
    .join('');
}

interface Made {
  readonly hash: string;
  readonly parent: string | undefined;
}

/** Another commit may have followed it while its last hook ran. */
async function findCommit({ root }: Repository, tree: string): Promise<Made> {
  const latest = (await git(root, 'log', '-20', '--no-show-signature', '--format=%T %H %P', 'HEAD')).split(
    '\n',
  );
  const [, hash = '', parent] = (latest.find((line) => line.startsWith(tree)) ?? latest[0] ?? '')
    .trim()
    .split(' ');
  return { hash, parent };
}

/** A hook can add whole files, with other people's lines. And on top of a newer commit, ours would revert that. */
async function takeBackIfWrong(
  { repository, head }: CommitPlan,
  { hash, parent }: Made,
  foreign: readonly string[],
): Promise<void> {
  if (parent === head && foreign.length === 0) return;
  await git(repository.root, 'update-ref', ...(parent ? ['HEAD', parent] : ['-d', 'HEAD']), hash);
  throw new Error(
    parent === head
      ? l10n.t(
          "Nothing was committed: a hook added changes that are not this agent's, in {0}.",
          shortList(foreign),
        )
      : l10n.t('Nothing was committed: another commit was made at the same moment. Try again.'),
  );
}

async function updateIndex({ root }: Repository, input: string, hash: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await runGit(root, ['update-index', '-z', '--index-info'], { input });
      return;
    } catch (cause) {
      if (tries < INDEX_TRIES) await delay(INDEX_PAUSE_MS);
      else
        throw new Error(
          l10n.t(
            'It is committed as {0}, but its files still show as staged. Unstage them. {1}',
            hash.slice(0, 7),
            messageOf(cause),
          ),
          { cause },
        );
    }
  }
}
