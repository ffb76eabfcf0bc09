import { resolve } from 'node:path';
import type { AgentId } from '../../../shared/model';
import { isWithin, realFolder } from '../../system/paths';
import { findProjects } from '../../system/projects';
import { sameName } from '../../workspaces/lookup';
import type { StoredSession } from '../port';
import { updatedAtOf } from '../updatedAt';

export interface Filters {
  /** A folder's name or its path. */
  readonly project?: string;
  /** The root of a project, exactly. */
  readonly repository?: string;
  readonly agent?: AgentId;
  /** The earliest time of the last message. */
  readonly since?: number;
}

export async function filtered(
  sessions: readonly StoredSession[],
  { project, repository, agent, since }: Filters,
): Promise<StoredSession[]> {
  const left = sessions.filter(
    (session) =>
      session.home.agent === (agent ?? session.home.agent) &&
      (since === undefined || updatedAtOf(session) >= since),
  );
  const folders = left.map(({ cwd }) => cwd);
  const isInProject = await projectTest(project, folders);
  const projects = await findProjects(repository === undefined ? [] : folders);
  return left.filter(({ cwd }) => isInProject(cwd) && projects.get(cwd ?? '')?.root === repository);
}

function isPath(project: string): boolean {
  return /[\\/]|^(~|\.\.?)$/.test(project);
}

/**
 * A path takes the `folders` in and under it. A bare name takes those under any folder of that name.
 * A worktree also goes with its repository.
 */
export async function projectTest(
  project: string | undefined,
  folders: readonly (string | undefined)[],
): Promise<(folder: string | undefined) => boolean> {
  if (project === undefined) return () => true;
  const spellings = isPath(project) ? [resolve(project), await realFolder(resolve(project))] : undefined;
  const isIn = (folder: string): boolean =>
    spellings?.some((each) => isWithin(each, folder)) ??
    folder.split(/[\\/]/).some((part) => sameName(part, project));
  const inside = new Set<string | undefined>();
  for (const [folder, { root }] of await findProjects(folders))
    if (isIn(folder) || isIn(root)) inside.add(folder);
  return (folder) => inside.has(folder);
}
