import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { Workspace } from '../../shared/model';
import { messageOf, unlessMissing } from '../system/errors';
import { isFile, listFolder, moveFile, readText, writePrivate } from '../system/files';
import { formatJson, parseValue } from '../system/json';
import { withLock } from '../system/lock';
import { moveToTrash } from '../system/trash';
import { type Document, parseDocument } from './document';
import type { Edit, JointEdit } from './edits';

export type WorkspaceReading = Document | { readonly kind: 'unreadable'; readonly reason: string };

type Folder = 'workspaces' | 'last-good';

/** Long enough for an editor that empties a file before it writes it. */
const SAVE_IN_PROGRESS_MS = 200;

/** The workspace files on disk. Every change is made under the file's lock, to what is there at that moment. */
export class WorkspaceFiles {
  constructor(private readonly dataFolder: string) {}

  get folder(): string {
    return join(this.dataFolder, 'workspaces');
  }

  pathOf(id: string, folder: Folder = 'workspaces'): string {
    return join(this.dataFolder, folder, `${id}.json`);
  }

  async ids(folder: Folder = 'workspaces'): Promise<string[]> {
    const names = await listFolder(join(this.dataFolder, folder));
    return names.filter((name) => /^[^.].*\.json$/.test(name)).map((name) => basename(name, '.json'));
  }

  async read(id: string, folder: Folder = 'workspaces'): Promise<WorkspaceReading | undefined> {
    try {
      const text = await readText(this.pathOf(id, folder));
      return text === undefined ? undefined : parseDocument(id, text);
    } catch (error) {
      return { kind: 'unreadable', reason: messageOf(error) };
    }
  }

  create(workspace: Workspace): Promise<Workspace> {
    return this.#locked(workspace.id, async (assertHeld) => {
      const file = this.pathOf(workspace.id);
      if (await isFile(file)) throw new Error(l10n.t('{0} already exists.', file));
      return this.#write(workspace, assertHeld);
    });
  }

  /** The one write path. Undefined if the workspace is gone: an edit never brings one back. */
  async update(id: string, edit: Edit): Promise<Workspace | undefined> {
    const [saved] = await this.updateTogether([id], (workspaces) => workspaces.map(edit));
    return saved;
  }

  /** Edits those of the workspaces that still exist, with all of them locked. */
  updateTogether(ids: readonly string[], edit: JointEdit): Promise<readonly Workspace[]> {
    // One order for everybody, so that two windows cannot each wait for the other.
    const ordered = [...new Set(ids)].sort();
    return this.#lockedTogether(ordered, async (assertHeld) => {
      const before = (await Promise.all(ordered.map((id) => this.#readForEditing(id)))).flatMap(
        (each) => each ?? [],
      );
      const original = (workspace: Workspace): Workspace | undefined =>
        before.find(({ id }) => id === workspace.id);
      const growth = (workspace: Workspace): number =>
        workspace.terminals.length - (original(workspace)?.terminals.length ?? 0);
      const saved: Workspace[] = [];
      // Whatever gains terminals is written first: a crash may leave one twice, but never nowhere.
      for (const workspace of edit(before).toSorted((a, b) => growth(b) - growth(a))) {
        saved.push(
          isDeepStrictEqual(workspace, original(workspace))
            ? workspace
            : await this.#write(workspace, assertHeld),
        );
      }
      return saved;
    });
  }

  /** Moves the file to the trash folder, and returns what it held for an Undo. */
  trash(id: string): Promise<Workspace | undefined> {
    return this.#locked(id, async () => {
      const workspace = await this.#readForEditing(id);
      if (!workspace) return undefined;
      await rm(this.pathOf(id, 'last-good'), { force: true });
      await moveToTrash(this.pathOf(id), this.dataFolder, id, 'json');
      return workspace;
    });
  }

  /** Where the file went. Undefined if it has been fixed meanwhile, or another window has moved it. */
  setAside(id: string): Promise<string | undefined> {
    return this.#locked(id, async () => {
      await delay(SAVE_IN_PROGRESS_MS);
      if ((await this.read(id))?.kind !== 'corrupt') return undefined;
      const destination = join(this.dataFolder, 'damaged', `${id}.${Date.now()}.json`);
      await moveFile(this.pathOf(id), destination);
      return destination;
    });
  }

  recover(id: string): Promise<void> {
    return this.#locked(id, async (assertHeld) => {
      if (await isFile(this.pathOf(id))) return;
      const copy = await this.read(id, 'last-good');
      if (copy?.kind !== 'current') throw new Error(l10n.t('No good version of this workspace is left.'));
      await this.#write(copy.workspace, assertHeld);
    });
  }

  discardLastGood(id: string): Promise<void> {
    return this.#locked(id, async () => {
      if (await isFile(this.pathOf(id))) return;
      await unlessMissing(moveToTrash(this.pathOf(id, 'last-good'), this.dataFolder, id, 'json'));
    });
  }

  async #readForEditing(id: string): Promise<Workspace | undefined> {
    const reading = await this.read(id);
    if (!reading || reading.kind === 'current') return reading?.workspace;
    if (reading.kind === 'newer') {
      throw new Error(
        l10n.t('This workspace was saved by a newer AI Workspace. Update the extension to change it.'),
      );
    }
    throw new Error(l10n.t('{0} cannot be read: {1}', this.pathOf(id), reading.reason));
  }

  async #write(workspace: Workspace, assertHeld: () => void): Promise<Workspace> {
    // A file that we could not read back would be set aside as corrupt.
    const checked = parseValue(Workspace, workspace);
    if (!checked.ok) throw new Error(l10n.t('The workspace was not changed. {0}', checked.reason));
    const text = formatJson(checked.value);
    assertHeld();
    await writePrivate(this.pathOf(workspace.id), text);
    // The edit is saved, and would be made twice if it were reported as failed. The copy before it stays.
    await writePrivate(this.pathOf(workspace.id, 'last-good'), text).catch(() => undefined);
    return checked.value;
  }

  #locked<Result>(id: string, work: (assertHeld: () => void) => Promise<Result>): Promise<Result> {
    return withLock(join(this.dataFolder, 'locks', id), work);
  }

  #lockedTogether<Result>(
    [id, ...rest]: readonly string[],
    work: (assertHeld: () => void) => Promise<Result>,
  ): Promise<Result> {
    if (id === undefined) return work(() => undefined);
    return this.#locked(id, (assertOuter) =>
      this.#lockedTogether(rest, (assertInner) =>
        work(() => {
          assertOuter();
          assertInner();
        }),
      ),
    );
  }
}
