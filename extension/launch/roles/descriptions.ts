import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import { MAX_TEXT_LENGTH } from '../../../shared/teamTools';
import { type ReportError, unlessMissing } from '../../system/errors';
import { type Disposable, Emitter } from '../../system/events';
import { isFile, readText, writePrivate } from '../../system/files';
import { moveToTrash } from '../../system/trash';
import { PathWatcher } from '../../system/watch';

/** Long enough for an editor that empties a file before it writes it. */
const SAVE_IN_PROGRESS_MS = 200;

/** Each role's Markdown file, the one source of what it says. */
export class RoleDescriptions implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #watcher: PathWatcher;

  constructor(
    private readonly dataFolder: string,
    reportError: ReportError,
  ) {
    this.#watcher = new PathWatcher(() => this.#changed.fire(), reportError);
    this.#watcher.watchOnly([join(dataFolder, 'roles')]);
  }

  fileOf(roleId: string): string {
    return join(this.dataFolder, 'roles', `${roleId}.md`);
  }

  /** Undefined if the file is gone. */
  async read(roleId: string): Promise<string | undefined> {
    const file = this.fileOf(roleId);
    const text = (await readSaved(file))?.replace(/\r\n?/g, '\n').trim();
    if (text && text.length > MAX_TEXT_LENGTH) {
      throw new Error(l10n.t('{0} is over the limit of {1} characters.', file, MAX_TEXT_LENGTH));
    }
    return text;
  }

  /** A file that is there already stays as it is. */
  async create(roleId: string, text: string): Promise<void> {
    if (!(await isFile(this.fileOf(roleId))))
      await writePrivate(this.fileOf(roleId), text && `${text.trim()}\n`);
  }

  async trash(roleId: string): Promise<void> {
    await unlessMissing(moveToTrash(this.fileOf(roleId), this.dataFolder, roleId, 'md'));
  }

  dispose(): void {
    this.#watcher.dispose();
  }
}

async function readSaved(file: string): Promise<string | undefined> {
  for (;;) {
    const text = await readText(file);
    const writtenAt = (await unlessMissing(stat(file)))?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - writtenAt) >= SAVE_IN_PROGRESS_MS) return text;
    await delay(SAVE_IN_PROGRESS_MS);
  }
}
