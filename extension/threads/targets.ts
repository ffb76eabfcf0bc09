import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import type { PickItem, Ui } from '../system/ui';
import { Reference } from '../workspaces/arguments';
import type { Targets } from '../workspaces/targets';
import type { ThreadFolder } from './folder';
import { namesMatching } from './names';
import { pathIdOf } from './pathId';
import { adoptWorkspace, typedFolder } from './setUp';
import { readThreads } from './thread';
import type { WindowThreads } from './windowThreads';

export interface ThreadTarget {
  readonly folder: ThreadFolder;
  readonly name: string;
}

/** Turns a command's argument into a thread or a threads folder, and asks for what is missing. */
export class ThreadTargets {
  constructor(
    private readonly threads: WindowThreads,
    private readonly targets: Targets,
    private readonly userHome: string,
    private readonly ui: Ui,
  ) {}

  /** `reference` is a name or an id. */
  async thread(reference: string | undefined, title: string): Promise<ThreadTarget | undefined> {
    const folders = await this.#folders();
    if (reference === undefined) return this.pick(folders, title);
    const matches: ThreadTarget[] = [];
    for (const folder of folders) {
      const names = await folder.names();
      const byId = names.filter((name) => pathIdOf(folder.path, name) === reference);
      matches.push(...[...byId, ...namesMatching(reference, names)].map((name) => ({ folder, name })));
    }
    if (matches.length === 0) throw new Error(l10n.t('There is no thread "{0}".', reference));
    const isMatch = ({ folder, name }: ThreadTarget): boolean =>
      matches.some((match) => match.folder === folder && match.name === name);
    return matches.length === 1 ? matches[0] : this.pick(folders, title, isMatch);
  }

  async pick(
    folders: readonly ThreadFolder[],
    title: string,
    isOffered: (target: ThreadTarget) => boolean = () => true,
  ): Promise<ThreadTarget | undefined> {
    const items: (PickItem & ThreadTarget)[] = [];
    for (const folder of folders) {
      for (const { name, quickResume } of await readThreads(folder)) {
        const description = folders.length > 1 ? folder.workspace : undefined;
        items.push({
          folder,
          name,
          description,
          label: name,
          detail: quickResume.focus,
        });
      }
    }
    if (!items.some(isOffered)) throw new Error(l10n.t('There is no thread to choose. Create one first.'));
    return this.ui.pick(items.filter(isOffered), { title, matchOnDetail: true });
  }

  /** For a new thread. With no threads folder in sight, the user is asked once for a default. */
  async folder(id: string | undefined): Promise<ThreadFolder | undefined> {
    const all = await this.#folders();
    if (all.length === 0)
      return (await this.chooseDefault(undefined)) ? (await this.#folders())[0] : undefined;
    const folders =
      id === undefined ? all : all.filter(({ workspace }) => [pathIdOf(workspace), workspace].includes(id));
    if (folders.length === 0) throw new Error(l10n.t('This window has no threads folder in {0}.', id ?? ''));
    if (folders.length === 1) return folders[0];
    const items = folders.map((folder) => ({ folder, label: folder.path }));
    return (await this.ui.pick(items, { title: l10n.t('Folder for the new thread') }))?.folder;
  }

  async chooseDefault(typed: string | undefined): Promise<string | undefined> {
    const chosen = await this.anyFolder(
      typed,
      l10n.t('Folder for your threads, in every project that has none'),
    );
    if (chosen === undefined) return undefined;
    const workspace = await adoptWorkspace(chosen);
    await this.threads.memory.setDefaultWorkspace(workspace);
    return workspace;
  }

  anyFolder(typed: string | undefined, title: string): Promise<string | undefined> {
    const [base = this.userHome] = this.threads.editor.folders();
    return typed === undefined ? this.targets.pickFolder(title) : typedFolder(typed, base, this.userHome);
  }

  async #folders(): Promise<ThreadFolder[]> {
    return (await this.threads.locations()).map(({ folder }) => folder);
  }
}

export const onNamedThread = z.strictObject({ thread: Reference.optional() });
