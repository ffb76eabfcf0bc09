import * as l10n from '@vscode/l10n';
import { type Difference, differences, linesOf } from '../system/differences';
import { shortList } from '../system/text';
import { git } from '../worktrees/git';
import type { CommitPlan } from './planCommit';
import { carryOver } from './separate/carryOver';
import { overlap } from './separate/merge';

/**
 * A hook may format the session's lines, or make a file. It throws if one has added what others have not committed.
 * Returns the hook's changes for `update-index --index-info`, on top of whatever else is staged.
 */
export async function checkHookChanges(
  { repository, files }: CommitPlan,
  plannedTree: string,
  tree: string,
  uncommitted: ReadonlySet<string>,
): Promise<string> {
  const listing = await git(repository.root, 'diff-tree', '-r', '-z', '--no-renames', plannedTree, tree);
  const planned = new Map(files.map((file) => [repository.nameOf(file.path), file]));
  const [entries, foreign] = [[] as string[], [] as string[]];
  for (const [, mode = '', hash = '', name = ''] of listing.matchAll(
    /:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g,
  )) {
    const file = planned.get(name);
    const isEdited = file?.text !== undefined && file.working !== undefined && !/^0+$/.test(mode);
    const hooked = isEdited ? await repository.textOf({ mode, hash }, file.path, file.working) : '';
    if (
      isEdited
        ? touches(file.text, hooked, file.working)
        : file
          ? file.text !== file.working
          : uncommitted.has(name)
    )
      foreign.push(name);
    if (file?.staged.text === file?.text) entries.push(`${mode} ${hash}\t${name}\0`);
    else if (isEdited && file.staged.text !== undefined) {
      const staged = await carryOver(file.staged.text, file.text, hooked);
      if (staged !== undefined)
        entries.push(
          `${file.staged.mode} ${await repository.store(staged, file.path, file.isVerbatim)}\t${name}\0`,
        );
    }
  }
  if (foreign.length > 0)
    throw new Error(l10n.t("A hook added changes that are not this agent's, in {0}.", shortList(foreign)));
  return entries.join('');
}

/** Whether a hook has changed the planned text where the working file differs from that. */
function touches(planned: string, hooked: string, working: string): boolean {
  const lines = linesOf(planned);
  const others = differences(lines, linesOf(working));
  // Lines that were only inserted would lie at an edge of the hook's change.
  const widened = (other: Difference): Difference => ({
    ...other,
    oldAt: other.oldAt - 1,
    removed: other.removed + 2,
  });
  return differences(lines, linesOf(hooked)).some((byHook) =>
    others.some((other) =>
      overlap(byHook, other.removed === 0 || byHook.removed === 0 ? widened(other) : other),
    ),
  );
}
