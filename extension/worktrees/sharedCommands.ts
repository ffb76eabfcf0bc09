import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { AgentSettings } from '../agents/settings';
import { digestOf } from '../system/digest';
import { ensurePrivate, listFolder } from '../system/files';
import { formatJson, tryReadJson } from '../system/json';
import type { Editor } from '../windows/editor';

// A repository's set-up and check commands are settings of its window, which saves a copy for whichever peer
// takes its agents over. A copy runs only if the user has trusted that command for that repository.

const Commands = z.object({
  repository: z.string(),
  /** The scope of the window that has written it. */
  by: z.string(),
  setUp: z.string(),
  check: z.string(),
  seconds: z.number().positive(),
});
type Commands = z.infer<typeof Commands>;

export type RepositorySettings = Pick<AgentSettings, 'setUpCommandFor' | 'checkFor'>;

interface Parts {
  readonly dataFolder: string;
  readonly scope: string;
  readonly settings: RepositorySettings;
  readonly editor: Pick<Editor, 'folders'>;
}

/** This peer's own commands for a repository, or else those of the window that knows it. */
export class SharedCommands implements RepositorySettings {
  readonly #folder: string;
  #copies: readonly Commands[] = [];

  constructor(private readonly parts: Parts) {
    this.#folder = join(parts.dataFolder, 'repositories');
  }

  setUpCommandFor(repository: string): string {
    return this.#commandsFor(repository).setUp;
  }

  checkFor(repository: string): ReturnType<RepositorySettings['checkFor']> {
    const { check: command, seconds } = this.#commandsFor(repository);
    return { command, seconds };
  }

  async refresh(): Promise<void> {
    const names = await listFolder(this.#folder);
    const all = await Promise.all(names.map((name) => tryReadJson(Commands, join(this.#folder, name))));
    this.#copies = all.filter((each) => each !== undefined);
  }

  async share(repository: string): Promise<void> {
    const file = join(this.#folder, `${digestOf(repository, 16)}.json`);
    const own = this.#own(repository);
    if (!isEmpty(own)) return ensurePrivate(file, formatJson(own));
    const copy = await tryReadJson(Commands, file);
    if (copy && this.#outranks(copy)) await rm(file, { force: true });
  }

  #commandsFor(repository: string): Commands {
    const own = this.#own(repository);
    const copy = this.#copies.find((each) => each.repository === repository);
    return copy && isEmpty(own) && !this.#outranks(copy) ? copy : own;
  }

  #own(repository: string): Commands {
    const { settings, scope } = this.parts;
    const { command: check, seconds } = settings.checkFor(repository);
    return { repository, by: scope, setUp: settings.setUpCommandFor(repository), check, seconds };
  }

  /** This window would know of the commands if they were still set. */
  #outranks({ by, repository }: Commands): boolean {
    return by === this.parts.scope || this.parts.editor.folders().includes(repository);
  }
}

const isEmpty = ({ setUp, check }: Commands): boolean => setUp === '' && check === '';
