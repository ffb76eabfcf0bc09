import * as l10n from '@vscode/l10n';
import { addTo, freshTokensIn, type Grouping, NO_TOKENS, type Sum, type UsageRow } from '../../shared/usage';
import { labelOfAgent } from '../agents';
import type { UsageCell } from '../history/port';
import { localTimeOf } from '../system/calendar';
import { findProjects, type Projects, projectNamer } from '../system/projects';

/** The key of what has no project or no model on record. */
const UNKNOWN = 'unknown';

type Name = Pick<UsageRow, 'key' | 'label' | 'note' | 'session'>;

/** By session id, for the conversations that can still be opened. */
export type Titles = ReadonlyMap<string, string | undefined>;

/** Days are in their order. Of the others, the one that has used most comes first. */
export async function rowsOf(cells: readonly UsageCell[], by: Grouping, titles: Titles): Promise<UsageRow[]> {
  const needsProjects = by === 'project' || by === 'session';
  const nameOf = namerOf(by, await findProjects(needsProjects ? cells.map(({ cwd }) => cwd) : []), titles);
  const rows = new Map<string, Name & Sum>();
  for (const cell of cells) {
    const name = nameOf(cell);
    const row = rows.get(name.key) ?? { ...name, ...NO_TOKENS };
    rows.set(name.key, row);
    addTo(row, cell);
  }
  return [...rows.values()].sort(
    (a, b) => (by === 'day' ? 0 : freshTokensIn(b) - freshTokensIn(a)) || (a.key < b.key ? -1 : 1),
  );
}

function namerOf(by: Grouping, projects: Projects, titles: Titles): (cell: UsageCell) => Name {
  const nameOfProject = projectNamer(projects.values());
  const unknown = { key: UNKNOWN, label: l10n.t('Not recorded') };
  const projectOf = ({ cwd = '', onHost }: UsageCell): Name | undefined => {
    if (onHost?.project) {
      const place = `${onHost.host}:${onHost.project.root}`;
      return { key: place, label: `${onHost.project.name} · ${onHost.host}`, note: place };
    }
    const { root, isRepository = false } = projects.get(cwd) ?? {};
    return root === undefined
      ? undefined
      : { key: root, label: nameOfProject({ root, isRepository }), note: root };
  };
  switch (by) {
    case 'day':
      return ({ from }) => {
        const key = localTimeOf(from).slice(0, 10);
        return { key, label: key };
      };
    case 'project':
      return (cell) => projectOf(cell) ?? unknown;
    case 'model':
      return ({ model }) => (model ? { key: model, label: model } : unknown);
    case 'agent':
      return ({ agent }) => ({ key: agent, label: labelOfAgent(agent).label });
    case 'session':
      return (cell) => {
        const { agent, sessionId: key, onHost } = cell;
        return {
          key,
          label: titles.get(key) ?? onHost?.title ?? key,
          note: [labelOfAgent(agent).label, projectOf(cell)?.label ?? onHost?.host]
            .filter(Boolean)
            .join(' · '),
          session: titles.has(key) || onHost?.title !== undefined ? key : undefined,
        };
      };
  }
}
