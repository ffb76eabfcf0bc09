import { readFileSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import type { Edit } from '../../../extension/workspaces/edits';
import { WorkspaceFiles } from '../../../extension/workspaces/files';
import type { Damage } from '../../../extension/workspaces/inventory';
import { WorkspaceStore } from '../../../extension/workspaces/store';
import type { Workspace } from '../../../shared/model';
import { scratchFolder } from '../../support/builders';

export const rename =
  (name: string): Edit =>
  (workspace) => ({ ...workspace, name });

/** A dataFolder folder that holds these workspaces. Writing through `files` stands for another window. */
export async function storageWith(...workspaces: Workspace[]) {
  const folder = scratchFolder();
  const files = new WorkspaceFiles(folder);
  for (const workspace of workspaces) await files.create(workspace);

  /** One window's store. Unless it is watching, it learns of changes only when it reads. */
  async function open({ watching = false } = {}) {
    const ownFiles = new WorkspaceFiles(folder);
    const reportError = vi.fn();
    const store = new WorkspaceStore(ownFiles, reportError);
    if (!watching) store.dispose();
    onTestFinished(async () => {
      store.dispose();
      await store.reload();
    });
    const warnings: Damage[] = [];
    store.onDidSetAside((damage) => warnings.push(damage));
    await store.reload();
    return { store, ownFiles, warnings, reportError };
  }

  const textOf = (id: string): string => readFileSync(files.pathOf(id), 'utf8');
  return { folder, files, open, textOf, onDisk: (id: string): Workspace => JSON.parse(textOf(id)) };
}
