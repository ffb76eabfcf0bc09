import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { withInvisiblesShown } from '../../shared/invisibles';
import type { AgentSettings } from '../agents/settings';
import { digestOf } from '../system/digest';
import { messageOf } from '../system/errors';
import { isFile, readText, writePrivate } from '../system/files';
import { shortList } from '../system/text';
import type { Ui } from '../system/ui';
import type { TrustedCommands } from '../terminals/startCommands/trust';
import type { Editor } from '../windows/editor';
import { ensureWorktree, findRepository, runCheckoutHook } from './create';
import { listWorktrees } from './git';
import { copyIncluded } from './include';
import { fillSubmodules } from './submodules';

interface Parts {
  readonly dataFolder: string;
  readonly trustedCommands: TrustedCommands;
  readonly settings: Pick<AgentSettings, 'setUpCommandFor'>;
  readonly editor: Editor;
  readonly ui: Ui;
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
        this.parts.ui.notify(
          'warning',
          l10n.t('The checkout hook failed again in {0}. {1}', worktree, messageOf(error)),
        ),
      );
    }
    await writePrivate(marker, '');
    return worktree;
  }

  /** Returns the set-up command, or undefined if there is none or the user does not trust it. */
  async trustedCommand(repository: string): Promise<string | undefined> {
    const { settings, trustedCommands, ui } = this.parts;
    const start = { command: settings.setUpCommandFor(repository), folder: repository };
    if (start.command === '') return undefined;
    if (await trustedCommands.has(start)) return start.command;
    const question = l10n.t('Run this set-up command in new worktrees of {0}?', repository);
    const buttons = { run: l10n.t('Trust and run') };
    if (!(await ui.choose(question, withInvisiblesShown(start.command), buttons, l10n.t('Skip set-up'))))
      return undefined;
    await trustedCommands.add(start);
    return start.command;
  }

  async setUpWorktree(folder: string, worktree: string, command: string | undefined): Promise<void> {
    const { ui } = this.parts;
    const checkouts = (await listWorktrees(folder)).map(({ path }) => path);
    let empty = await fillSubmodules(worktree, checkouts);
    const leftOut = await copyIncluded(folder, worktree);
    if (leftOut.length > 0) {
      ui.notify(
        'warning',
        l10n.t(
          'Not copied into {0}, since the committed .gitignore does not cover them: {1}',
          worktree,
          shortList(leftOut),
        ),
      );
    }
    const code = command === undefined ? 0 : await this.#run(command, worktree);
    // The set-up command may have downloaded the missing submodules.
    if (empty.length > 0) empty = await fillSubmodules(worktree, checkouts);
    if (empty.length > 0) this.#offerToDownload(empty, worktree);
    if (code === undefined) throw new Error(l10n.t('The set-up command was stopped in {0}.', worktree));
    if (code !== 0)
      throw new Error(l10n.t('The set-up command exited with code {0} in {1}.', code, worktree));
    await rm(this.#markerOf(worktree), { force: true });
  }

  /** Throws in Restricted Mode, because Git would run the repository's hooks and filters. */
  refuseRestricted(): void {
    if (!this.parts.editor.isTrusted())
      throw new Error(l10n.t('Worktrees are not made or read in Restricted Mode.'));
  }

  #run(command: string, worktree: string): Promise<number | undefined> {
    return this.parts.editor.runTask(l10n.t('set up {0}', basename(worktree)), command, worktree);
  }

  #offerToDownload(submodules: readonly string[], worktree: string): void {
    const { ui } = this.parts;
    const download = async (): Promise<void> => {
      if ((await this.#run('git submodule update --init --recursive', worktree)) !== 0)
        ui.notify(
          'warning',
          l10n.t('The submodules of {0} were not downloaded. The terminal panel says why.', worktree),
        );
    };
    ui.notify(
      'warning',
      l10n.t(
        'These submodules are empty in {0}, since no other checkout could supply them: {1}',
        worktree,
        shortList(submodules),
      ),
      { title: l10n.t('Download'), run: download },
    );
  }

  /** The marker file exists from before a worktree is created until its set-up succeeds. */
  #markerOf(worktree: string): string {
    return join(this.parts.dataFolder, 'unfinished-worktrees', digestOf(worktree, 32));
  }
}
