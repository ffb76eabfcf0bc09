import { TIERS } from '../../shared/snapshots';
import { realFolder } from '../system/paths';
import { shortNames } from '../system/shortNames';
import { type SnapshotSession, type Snapshot, SNAPSHOT_VERSION } from './format';
import { colourOf, projectKeyOf, projectNameOf } from './projects';

/** A group for each project, with its surest rows first. The order does not follow activity, so it holds still. */
export async function groupRows(
  rows: readonly SnapshotSession[],
  platform: NodeJS.Platform,
  now: number,
): Promise<Snapshot> {
  const projects = new Map<string, { folder: string; sessions: SnapshotSession[] }>();
  for (const row of rows.toSorted(
    (a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier) || a.sessionId.localeCompare(b.sessionId),
  )) {
    const folder = await realFolder(row.projectPath).catch(() => row.projectPath);
    const key = projectKeyOf(folder, platform);
    const project = projects.get(key) ?? { folder, sessions: [] };
    projects.set(key, project);
    project.sessions.push(row);
  }
  const names = shortNames([...projects.values()].map(({ folder }) => folder));
  const groups = [...projects.values()].map(({ folder, sessions }) => ({
    name: names.get(folder) ?? folder,
    tabColor: colourOf(projectNameOf(folder)),
    sessions,
  }));
  return {
    version: SNAPSHOT_VERSION,
    created: new Date(now).toISOString(),
    groups: groups.sort((a, b) => a.name.localeCompare(b.name)),
  };
}
