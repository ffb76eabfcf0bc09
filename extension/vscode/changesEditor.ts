import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { messageOf } from '../system/errors';
import type { Disposable } from '../system/events';
import type { Changes } from '../worktrees/changes';
import { readCommitted, substituteFor } from '../worktrees/versions';

/** Of the read-only documents that hold a file as it was at a commit or, without one, its substitute. */
const SCHEME = 'ai-workspace-base';

const Version = z.object({ root: z.string(), fork: z.hex().optional(), path: z.string() });

export function provideBaseVersions(): Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent({ query }) {
      const { root, fork: commit, path } = Version.parse(JSON.parse(query));
      if (!vscode.workspace.isTrusted) return undefined;
      // A file whose document fails would be left out of the diff.
      return (commit ? readCommitted(root, commit, path) : substituteFor(root, path)).catch(messageOf);
    },
  });
}

/** All the files in one diff editor, each against the commit where its branch began. */
export async function openChanges(title: string, { root, fork, files }: Changes): Promise<void> {
  // VS Code keeps a document's text by its address.
  const reading = randomUUID();
  const resources = [];
  for (const { path, change, onlyIn } of files) {
    const file = vscode.Uri.file(join(root, path));
    const version = (commit: string | undefined): vscode.Uri =>
      file.with({ scheme: SCHEME, query: JSON.stringify({ root, fork: commit, path, reading }) });
    const after = async (): Promise<vscode.Uri> =>
      onlyIn || (await substituteFor(root, path).catch(messageOf)) !== undefined ? version(onlyIn) : file;
    resources.push([
      file,
      change === 'added' ? undefined : version(fork),
      change === 'deleted' ? undefined : await after(),
    ]);
  }
  await vscode.commands.executeCommand('vscode.changes', title, resources);
}
