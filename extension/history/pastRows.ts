import type { PastRow } from '../../shared/sessions';
import { agents, labelOfAgent } from '../agents';
import { shortNames } from '../system/shortNames';
import { type KnownSession, resumingAgentOf, titleOfSession } from './knownSession';

/** Makes rows whose projects and accounts can be told apart among `sessions`. */
export function rowMaker(sessions: readonly KnownSession[]): (session: KnownSession) => PastRow {
  const projects = shortNames(sessions.flatMap(({ cwd }) => cwd ?? []));
  const accounts = new Map(
    agents.map(({ id }) => [
      id,
      shortNames(sessions.flatMap(({ home }) => (home.agent === id ? [home.folder] : []))),
    ]),
  );
  return (session) => {
    const { id, home, cwd, branch, updatedAt } = session;
    const folders = accounts.get(home.agent);
    return {
      id,
      agent: labelOfAgent(home.agent),
      title: titleOfSession(session),
      cwd,
      project: cwd && (projects.get(cwd) ?? shortNames([cwd]).get(cwd)),
      branch,
      account: folders && folders.size > 1 ? folders.get(home.folder) : undefined,
      updatedAt,
      resumable: resumingAgentOf(session) !== undefined,
      kept: session.kept,
    };
  };
}
