import type { AgentTerminal } from '../../shared/model';
import type { Work } from '../../shared/teams';
import { messageOf } from '../system/errors';
import { findHeadFile, isLinkedHead } from '../system/git';
import { shortList } from '../system/text';
import { type Changes, readChanges } from '../worktrees/changes';

export type WorkReading = { readonly changes?: Changes; readonly problem?: string };

/** Empty for an agent in a main checkout, or in none. */
export async function readWork({ cwd, baseBranch }: AgentTerminal): Promise<WorkReading> {
  try {
    const headFile = await findHeadFile(cwd);
    return headFile !== undefined && (await isLinkedHead(headFile))
      ? { changes: await readChanges(cwd, baseBranch) }
      : {};
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** One member's work, with the files that others in the team have touched too. */
export function describeWork(
  own: Changes,
  team: readonly { readonly name: string; readonly changes: Changes }[],
): Work {
  const { base, ahead, behind, files, root } = own;
  const paths = new Set(files.map(({ path }) => path));
  const overlaps = team.flatMap(({ name, changes }) => {
    const shared =
      changes.root === root ? [] : changes.files.map(({ path }) => path).filter((path) => paths.has(path));
    return shared.length > 0 ? { member: name, files: shortList(shared, 3) } : [];
  });
  return { base, ahead, behind, files: files.length, overlaps };
}
