import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { Workspace } from '../../shared/model';
import { messageOf, unlessMissing } from '../system/errors';
import { isFile, listFolder, moveFile, readText, writePrivate } from '../system/files';
import { formatJson, parseValue } from '../system/json';
import { withLock } from '../system/lock';
import { type Document, parseDocument } from './document';
import type { Edit } from './edits';

export type Reading = Document | { readonly kind: 'unreadable'; readonly reason: string };

type Shelf = 'workspaces' | 'last-good';

/** Long enough for an editor that empties a file before it writes it. */
const SAVE_IN_PROGRESS_MS = 200;

/** The workspace files on disk. Every change is made under the file's lock, to what is there at that moment. */
export class WorkspaceFiles {
  constructor(private readonly storage: string) {}

  get folder(): string {
    return join(this.storage, 'workspaces');
  }

  pathOf(id: string, shelf: Shelf = 'workspaces'): string {
    return join(this.storage, shelf, `${id}.json`);
  }

  async ids(shelf: Shelf = 'workspaces'): Promise<string[]> {
    const names = await listFolder(join(this.storage, shelf));
    return names.filter((name) => /^[^.].*\.json$/.test(name)).map((name) => basename(name, '.json'));
  }

  async read(id: string, shelf: Shelf = 'workspaces'): Promise<Reading | undefined> {
    try {
      const text = await readText(this.pathOf(id, shelf));
      return text === undefined ? undefined : parseDocument(id, text);
    } catch (error) {
      return { kind: 'unreadable', reason: messageOf(error) };
    }
  }

  create(workspace: Workspace): Promise<Workspace> {
    return this.#locked(workspace.id, (assertHeld) => this.#write(workspace, assertHeld));
  }

  /** The one write path. Undefined if the workspace is gone: an edit never brings one back. */
  update(id: string, edit: Edit): Promise<Workspace | undefined> {
    return this.#locked(id, async (assertHeld) => {
      const reading = await this.read(id);
      if (!reading) return undefined;
      if (reading.kind === 'newer') {
        throw new Error(
          l10n.t('This workspace was saved by a newer AI Workspace. Update the extension to change it.'),
        );
      }
      if (reading.kind !== 'current') {
        throw new Error(l10n.t('{0} cannot be read: {1}', this.pathOf(id), reading.reason));
      }
      const edited = edit(reading.workspace);
      return isDeepStrictEqual(edited, reading.workspace) ? edited : this.#write(edited, assertHeld);
    });
  }

  /** Where the file went. Undefined if it has mended meanwhile, or another window has moved it. */
  setAside(id: string): Promise<string | undefined> {
    return this.#locked(id, async () => {
      await delay(SAVE_IN_PROGRESS_MS);
      if ((await this.read(id))?.kind !== 'corrupt') return undefined;
      const destination = this.#stamped('damaged', id);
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
      await unlessMissing(moveFile(this.pathOf(id, 'last-good'), this.#stamped('trash', id)));
    });
  }

  async #write(workspace: Workspace, assertHeld: () => void): Promise<Workspace> {
    // A file that we could not read back would be set aside as corrupt.
    const checked = parseValue(Workspace, workspace);
    if (!checked.ok) throw new Error(l10n.t('The workspace was not changed. {0}', checked.reason));
    const text = formatJson(checked.value);
    assertHeld();
    await writePrivate(this.pathOf(workspace.id), text);
    await writePrivate(this.pathOf(workspace.id, 'last-good'), text);
    return checked.value;
  }

  #locked<Result>(id: string, work: (assertHeld: () => void) => Promise<Result>): Promise<Result> {
    return withLock(join(this.storage, 'locks', id), work);
  }

  #stamped(folder: string, id: string): string {
    return join(this.storage, folder, `${id}.${Date.now()}.json`);
  }
}
