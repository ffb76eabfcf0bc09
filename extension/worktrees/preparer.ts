import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { StartCommand, TrustedCommands } from '../terminals/startCommands/trust';
import { digestOf } from '../system/digest';
import { messageOf } from '../system/errors';
import { isFile, readText, writePrivate } from '../system/files';
import { shortList } from '../system/text';
import { ensureWorktree, findRepository, runCheckoutHook } from './create';
import { listWorktrees } from './git';
import { copyIncluded } from './include';
import { fillSubmodules } from './submodules';

/** What setting up a new worktree needs from the editor. */
export interface SetUp {
  /** Returns the repository's set-up command, or an empty string if it has none. */
  commandFor(repository: string): string;
  warn(message: string): void;
  offerToDownload(submodules: readonly string[], worktree: string): void;
  confirmTrust(command: StartCommand): Promise<boolean>;
  /** Returns the exit code, or undefined if the command was stopped. */
  run(command: string, worktree: string): Promise<number | undefined>;
}

interface Parts {
  readonly storage: string;
  readonly setUp: SetUp;
  readonly trustedCommands: TrustedCommands;
  readonly questions: { isWindowTrusted(): boolean };
}

/** The marker file's content until `git worktree add` succeeds. After that the file is empty. */
const CHECKING_OUT = 'checkout';

/** Creates a worktree, checks out its submodules, copies in ignored files and runs the set-up command. */
export class WorktreePreparer {
  constructor(private readonly parts: Parts) {}

  /** Creates and sets up the worktree. An existing one is left alone, unless its set-up never finished. */
  async open(folder: string, name: string): Promise<string> {
    this.refuseRestricted();
    const worktree = await this.checkOut(folder, name);
    const repository = await findRepository(folder);
    if (repository !== undefined && (await isFile(this.#markerOf(worktree))))
      await this.setUpWorktree(folder, worktree, await this.trustedCommand(repository));
    return worktree;
  }

  /** A failing hook makes Git fail after it has made the worktree, so a retry runs the hook again. */
  async checkOut(folder: string, name: string): Promise<string> {
    const making = { isNew: false };
    const worktree = await ensureWorktree(folder, name, (path) => {
      making.isNew = true;
      return writePrivate(this.#markerOf(path), CHECKING_OUT);
    });
    const marker = this.#markerOf(worktree);
    if ((await readText(marker)) !== CHECKING_OUT) return worktree;
    if (!making.isNew) {
      await runCheckoutHook(worktree).catch((error: unknown) =>
        this.parts.setUp.warn(
          l10n.t('The checkout hook failed again in {0}. {1}', worktree, messageOf(error)),
        ),
      );
    }
    await writePrivate(marker, '');
    return worktree;
  }

  /** Returns the set-up command, or undefined if there is none or the user does not trust it. */
  async trustedCommand(repository: string): Promise<string | undefined> {
    const { setUp, trustedCommands } = this.parts;
    const start = { command: setUp.commandFor(repository), folder: repository };
    if (start.command === '') return undefined;
    if (await trustedCommands.has(start)) return start.command;
    if (!(await setUp.confirmTrust(start))) return undefined;
    await trustedCommands.add(start);
    return start.command;
  }

  async setUpWorktree(folder: string, worktree: string, command: string | undefined): Promise<void> {
    const { setUp } = this.parts;
    const checkouts = (await listWorktrees(folder)).map(({ path }) => path);
    let empty = await fillSubmodules(worktree, checkouts);
    const leftOut = await copyIncluded(folder, worktree);
    if (leftOut.length > 0) {
      setUp.warn(
        l10n.t(
          'Not copied into {0}, since the committed .gitignore does not cover them: {1}',
          worktree,
          shortList(leftOut),
        ),
      );
    }
    const code = command === undefined ? 0 : await setUp.run(command, worktree);
    // The set-up command may have downloaded the missing submodules.
    if (empty.length > 0) empty = await fillSubmodules(worktree, checkouts);
    if (empty.length > 0) setUp.offerToDownload(empty, worktree);
    if (code === undefined) throw new Error(l10n.t('The set-up command was stopped in {0}.', worktree));
    if (code !== 0)
      throw new Error(l10n.t('The set-up command exited with code {0} in {1}.', code, worktree));
    await rm(this.#markerOf(worktree), { force: true });
  }

  /** Throws in Restricted Mode, because Git would run the repository's hooks and filters. */
  refuseRestricted(): void {
    if (!this.parts.questions.isWindowTrusted())
      throw new Error(l10n.t('Worktrees are not made or read in Restricted Mode.'));
  }

  /** The marker file exists from before a worktree is created until its set-up succeeds. */
  #markerOf(worktree: string): string {
    return join(this.parts.storage, 'unfinished-worktrees', digestOf(worktree, 32));
  }
}
