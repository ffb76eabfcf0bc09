// A commit is made from an index of its own, so the working files and what is staged stay as they are. Its hooks are
// run one by one, as `git commit` would run them, since what they have added must be seen before it is made.
import { copyFile, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { messageOf, unlessMissing } from '../system/errors';
import { exists } from '../system/files';
import { git, gitLine, GitRefusal, hookCall, runGit } from '../worktrees/git';
import { checkHookChanges } from './hookChanges';
import type { CommitPlan, PlannedFile } from './planCommit';
import type { Repository } from './repository';

/** With one of these, a commit would be taken for part of something else. */
const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];
/** An agent's own `git` may hold the index for a moment. */
const [INDEX_TRIES, INDEX_PAUSE_MS] = [50, 100];

type Run = (args: readonly string[], input?: string) => Promise<string>;

/** Returns the commit. */
export async function commit(plan: CommitPlan, message: string): Promise<string> {
  const { root } = plan.repository;
  const folder = await mkdtemp(join(tmpdir(), 'ai-workspace-'));
  try {
    const { hash, staged } = await make(plan, message, folder).catch((cause: unknown) => {
      const isTooOld = cause instanceof GitRefusal && cause.message.includes("'hook' is not a git command");
      const reason = isTooOld ? l10n.t('Running its hooks needs Git 2.36 or later.') : messageOf(cause);
      throw new Error(l10n.t('Nothing was committed. {0}', reason), { cause });
    });
    await updateIndex(root, staged, hash);
    // Its failure changes nothing for Git either.
    await git(root, ...hookCall('post-commit')).catch(() => undefined);
    return hash;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** `staged` is what the checkout's own index needs, so as not to hold the opposite of the commit. */
async function make(
  plan: CommitPlan,
  message: string,
  folder: string,
): Promise<{ hash: string; staged: string }> {
  const { repository, head, files } = plan;
  const { root } = repository;
  const gitFolder = resolve(root, await gitLine(root, 'rev-parse', '--git-dir'));
  await refuseUnfinished(root, gitFolder);
  const indexFile = join(folder, 'index');
  const run: Run = async (args, input) => (await runGit(root, args, { indexFile, input })).output.trim();
  // A copy knows which files are unchanged, which spares the hooks reading them all.
  await unlessMissing(copyFile(join(gitFolder, 'index'), indexFile));
  await run(head ? ['read-tree', '--reset', head] : ['read-tree', '--empty']);
  await run(['update-index', '-z', '--index-info'], await entriesFor(repository, files, (file) => file));
  const staged = await entriesFor(repository, files, (file) => file.staged);
  const [planned, uncommitted] = [await run(['write-tree']), await repository.uncommitted()];

  await run(hookCall('pre-commit'));
  const tree = await run(['write-tree']);
  const byHooks = await checkHookChanges(plan, planned, tree, new Set(uncommitted));
  const text = await finalMessage(message, join(folder, 'COMMIT_EDITMSG'), run);
  const signs =
    (await runGit(root, ['config', '--bool', 'commit.gpgSign'], { maySayNo: true })).output.trim() === 'true';
  const hash = await run(
    ['commit-tree', tree, ...(head ? ['-p', head] : []), ...(signs ? ['-S'] : [])],
    `${text}\n`,
  );
  await refuseIfRestaged(plan);
  // On top of a newer commit, this one would revert that.
  await run(['update-ref', '-m', `commit: ${text.split('\n', 1).join()}`, 'HEAD', hash, head ?? '']).catch(
    async (error: unknown) => {
      if ((await repository.head()) === head) throw error;
      throw new Error(l10n.t('Another commit was made at the same moment. Try again.'));
    },
  );
  return { hash, staged: staged + byHooks };
}

async function refuseUnfinished(root: string, gitFolder: string): Promise<void> {
  const marks = await Promise.all(UNFINISHED.map((name) => exists(join(gitFolder, name))));
  if (marks.includes(true) || (await git(root, 'ls-files', '--unmerged')))
    throw new Error(l10n.t('Finish the merge or the rebase in {0} first.', root));
}

/** Hooks take their time, and what was staged meanwhile would be written over. */
async function refuseIfRestaged({ repository, index, files }: CommitPlan): Promise<void> {
  const now = await repository.entries('index');
  const names = files.map(({ path }) => repository.nameOf(path));
  if (names.some((name) => now.get(name)?.hash !== index.get(name)?.hash))
    throw new Error(l10n.t('Something was staged at the same moment. Try again.'));
}

async function finalMessage(message: string, file: string, run: Run): Promise<string> {
  await writeFile(file, `${await run(['stripspace'], message)}\n`);
  await run(hookCall('prepare-commit-msg', file, 'message'));
  await run(hookCall('commit-msg', file));
  const text = await run(['stripspace'], await readFile(file, 'utf8'));
  if (!text) throw new Error(l10n.t('A commit needs a message.'));
  return text;
}

/** For `update-index --index-info`. Removals come first, since another file may take the name. */
async function entriesFor(
  repository: Repository,
  files: readonly PlannedFile[],
  sideOf: (file: PlannedFile) => PlannedFile['staged'],
): Promise<string> {
  const [removals, entries] = [[] as string[], [] as string[]];
  const none = `0 ${await gitLine(repository.root, 'hash-object', '--stdin')}`;
  for (const file of files) {
    const { text, mode } = sideOf(file);
    const name = repository.nameOf(file.path);
    if (file.movedFrom !== undefined) removals.push(`${none}\t${repository.nameOf(file.movedFrom)}\0`);
    if (text === undefined) removals.push(`${none}\t${name}\0`);
    else entries.push(`${mode} ${await repository.store(text, file.path, file.isVerbatim)}\t${name}\0`);
  }
  return [...removals, ...entries].join('');
}

async function updateIndex(root: string, input: string, hash: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await runGit(root, ['update-index', '-z', '--index-info'], { input });
      return;
    } catch (cause) {
      const words = l10n.t(
        'It is committed as {0}, but its files still show as staged. Unstage them. {1}',
        hash.slice(0, 7),
        messageOf(cause),
      );
      if (tries === INDEX_TRIES) throw new Error(words, { cause });
      await delay(INDEX_PAUSE_MS);
    }
  }
}
