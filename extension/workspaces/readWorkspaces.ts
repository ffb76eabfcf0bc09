import type { Workspace } from '../../shared/model';
import { messageOf } from '../system/errors';
import { WorkspaceFiles } from './files';
import { mostRecentFirst } from './lookup';

/** For a program that ends in a moment. It changes nothing: a damaged file is left for a window to set aside. */
export async function readWorkspaces(
  dataFolder: string,
): Promise<{ workspaces: readonly Workspace[]; problems: readonly string[] }> {
  const files = new WorkspaceFiles(dataFolder);
  const problems: string[] = [];
  const note = (file: string, reason: string): [] => (problems.push(`${file} cannot be read: ${reason}`), []);
  const ids = await files.ids().catch((error: unknown) => note(files.folder, messageOf(error)));
  const workspaces = await Promise.all(
    ids.map(async (id) => {
      const reading = await files.read(id);
      if (reading && 'reason' in reading) return note(files.pathOf(id), reading.reason);
      return reading ? (reading.workspace ?? note(files.pathOf(id), 'a newer AI Workspace saved it')) : [];
    }),
  );
  return { workspaces: mostRecentFirst(workspaces.flat()), problems };
}
