import * as l10n from '@vscode/l10n';
import { AgentId, Id } from '../../shared/model';
import type { PastRow } from '../../shared/sessions';
import { type Home, sources, type Summary } from '../agents';
import { folderName } from '../agents/defaultNames';
import type { StoredSession } from '../history/port';
import { updatedAtOf } from '../history/updatedAt';
import { shortNames } from '../system/shortNames';

/** What live and stored sessions have in common. */
export interface KnownSession extends Summary {
  readonly id: string;
  readonly home: Home;
  readonly updatedAt: number;
  readonly kept?: boolean;
}

export function knownFrom({ transcript, ...stored }: StoredSession): KnownSession {
  return { ...stored, id: transcript.id, updatedAt: updatedAtOf({ ...stored, transcript }) };
}

/** The agent that can open this session in a terminal, if one can. */
export function resumingAgentOf({ id, home, isSubagent }: KnownSession): AgentId | undefined {
  return !isSubagent && Id.safeParse(id).success ? AgentId.safeParse(home.agent).data : undefined;
}

/** Makes rows whose projects and accounts can be told apart among `sessions`. */
export function rowMaker(sessions: readonly KnownSession[]): (session: KnownSession) => PastRow {
  const projects = shortNames(sessions.flatMap(({ cwd }) => cwd ?? []));
  const accounts = new Map(
    Object.values(sources).map(({ id }) => [
      id,
      shortNames(sessions.flatMap(({ home }) => (home.agent === id ? [home.folder] : []))),
    ]),
  );
  return (session) => {
    const { id, home, title, cwd, branch, updatedAt } = session;
    const folders = accounts.get(home.agent);
    return {
      id,
      agent: { id: home.agent, label: sources[home.agent].label },
      title: title ?? (cwd ? folderName(cwd) : l10n.t('New conversation')),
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
