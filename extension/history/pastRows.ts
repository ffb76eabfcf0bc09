import type { PastRow } from '../../shared/sessions';
import { labelOfAgent } from '../agents';
import { projectNamer, type Projects } from '../system/projects';
import { shortNames } from '../system/shortNames';
import { type KnownSession, resumingAgentOf, titleOfSession } from './knownSession';

/** Makes rows whose projects and accounts can be told apart among `sessions`. */
export function rowMaker(
  sessions: readonly Pick<KnownSession, 'home'>[],
  projects: Projects,
): (session: KnownSession) => PastRow {
  const nameOf = projectNamer(projects.values());
  const homes = new Map<string, Set<string>>();
  for (const { home } of sessions)
    homes.set(home.agent, (homes.get(home.agent) ?? new Set()).add(home.folder));
  const accounts = new Map([...homes].map(([agent, folders]) => [agent, shortNames(folders)]));
  return (session) => {
    const { id, home, cwd, branch, updatedAt } = session;
    const folders = accounts.get(home.agent);
    const project = projects.get(cwd ?? '');
    return {
      id,
      agent: labelOfAgent(home.agent),
      title: titleOfSession(session),
      cwd,
      project: project && nameOf(project),
      repository: project && nameOf({ ...project, part: undefined }),
      branch,
      account: folders && folders.size > 1 ? folders.get(home.folder) : undefined,
      updatedAt,
      resumable: resumingAgentOf(session) !== undefined,
      kept: session.kept,
    };
  };
}
