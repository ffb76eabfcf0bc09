import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import { withInvisiblesShown } from '../../shared/invisibles';
import type { AgentSettings } from '../agents/settings';
import { digestOf } from '../system/digest';
import type { ReportError } from '../system/errors';
import { LockBusy, withLock } from '../system/lock';
import type { Processes } from '../system/processes';
import { Queue } from '../system/scheduling';
import { shortList } from '../system/text';
import type { Ui } from '../system/ui';
import type { TrustedCommands } from '../terminals/startCommands/trust';
import type { Editor } from '../windows/editor';
import type { Tabs } from '../windows/tabs';
import { runCheckoutHook } from './create';
import { listWorktrees } from './git';
import { copyIncluded } from './include';
import { type Ending, runCommand } from './runCommand';
import { type Scratch, Scratches } from './scratch';
import { fillSubmodules } from './submodules';

/** How a repository is checked. */
export interface Recipe {
  readonly repository: string;
  readonly command: string;
  /** Empty for none. */
  readonly setUp: string;
  /** For each of the two commands. */
  readonly seconds: number;
}

export interface Verdict {
  readonly passed: boolean;
  /** Whole sentences. Empty for a pass with nothing to remark. */
  readonly detail: string;
  readonly output: string;
}

interface Parts {
  readonly dataFolder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly trustedCommands: TrustedCommands;
  readonly settings: Pick<AgentSettings, 'setUpCommandFor' | 'checkFor'>;
  readonly processes: Processes;
  readonly tabs: Pick<Tabs, 'defaultShell'>;
  readonly editor: Pick<Editor, 'isTrusted'>;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Runs a repository's check command in scratch checkouts, one at a time. */
export class Checker {
  readonly scratches: Scratches;
  readonly #queues = new Map<string, Queue>();
  readonly #closing = new AbortController();
  readonly #working = new Set<Promise<unknown>>();

  constructor(private readonly parts: Parts) {
    this.scratches = new Scratches(parts);
  }

  /** Undefined without a check command. */
  recipeFor(repository: string): Recipe | undefined {
    const { settings } = this.parts;
    const { command, seconds } = settings.checkFor(repository);
    return command === ''
      ? undefined
      : { repository, command, seconds, setUp: settings.setUpCommandFor(repository) };
  }

  /** Why the check command may not run. */
  async obstacleTo({ repository, command }: Recipe): Promise<string | undefined> {
    const { editor, trustedCommands } = this.parts;
    if (!editor.isTrusted()) return l10n.t('No check runs in Restricted Mode.');
    return (await trustedCommands.has({ command, folder: repository }))
      ? undefined
      : l10n.t('The check command is not trusted yet.');
  }

  /** Asks only if it is not trusted yet. Returns whether it may run. */
  async askForTrust(recipe: Recipe): Promise<boolean> {
    const { editor, trustedCommands, ui } = this.parts;
    const { repository, command } = recipe;
    if ((await this.obstacleTo(recipe)) === undefined) return true;
    if (!editor.isTrusted()) return false;
    const question = l10n.t("Run this check command on agents' commits in {0}?", repository);
    const warning = l10n.t("It runs their code as you, outside any agent's sandbox.");
    const detail = `${withInvisiblesShown(command)}\n\n${warning}`;
    if (!(await ui.choose(question, detail, { run: l10n.t('Trust and run') }, l10n.t('Skip check'))))
      return false;
    await trustedCommands.add({ command, folder: repository });
    return true;
  }

  /**
   * Runs `work` once no window checks or merges in this repository: two checks could want one port, and two merges
   * one base. Its signal also tells that the window is closing.
   */
  inTurn<Result>(
    repository: string,
    cancelled: AbortSignal,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const signal = AbortSignal.any([cancelled, this.#closing.signal]);
    const lock = join(this.parts.dataFolder, 'locks', `${digestOf(repository, 32)}.landing`);
    const queue = this.#queues.get(repository) ?? new Queue();
    this.#queues.set(repository, queue);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const turn = { hasBegun: false };
      const leave = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', leave);
      const begin = (): Promise<Result> => {
        turn.hasBegun = true;
        // From here on, the caller waits for what was started to be cleared away.
        signal.removeEventListener('abort', leave);
        signal.throwIfAborted();
        const working = work(signal).finally(() => this.#working.delete(working));
        this.#working.add(working);
        return working;
      };
      const take = async (): Promise<Result> => {
        for (;;) {
          signal.throwIfAborted();
          try {
            return await withLock(lock, begin);
          } catch (error) {
            if (turn.hasBegun || !(error instanceof LockBusy)) throw error;
          }
        }
      };
      queue.run(take).then(resolve, reject);
    });
  }

  /** Sets a scratch checkout up like a worktree, runs `whenSetUp`, and then the check command. */
  async check(
    recipe: Recipe,
    scratch: Scratch,
    signal: AbortSignal,
    whenSetUp?: () => Promise<void>,
  ): Promise<Verdict> {
    const { trustedCommands, tabs, env, processes } = this.parts;
    const { repository, command, setUp, seconds } = recipe;
    const obstacle = await this.obstacleTo(recipe);
    if (obstacle !== undefined) throw new Error(obstacle);
    const run = { scratch, shell: await tabs.defaultShell(), env, seconds, signal, processes };
    const checkouts = (await listWorktrees(repository)).map(({ path }) => path);
    await runCheckoutHook(scratch.folder);
    await fillSubmodules(scratch.folder, checkouts);
    await copyIncluded(repository, scratch.folder);

    const remarks: string[] = [];
    if (setUp !== '' && (await trustedCommands.has({ command: setUp, folder: repository }))) {
      const ending = await runCommand(setUp, run);
      if (ending.code !== 0)
        return verdictOf(ending, seconds, [l10n.t('That was the set-up command, before the check.')]);
    } else if (setUp !== '') remarks.push(l10n.t('The set-up command is not trusted, and did not run.'));
    const empty = await fillSubmodules(scratch.folder, checkouts);
    if (empty.length > 0) remarks.push(l10n.t('These submodules were empty: {0}.', shortList(empty)));
    await whenSetUp?.();
    return verdictOf(await runCommand(command, run), seconds, remarks);
  }

  /** Ends what runs, and waits for its scratch checkout to go. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#working);
  }
}

function verdictOf({ code, output }: Ending, seconds: number, remarks: readonly string[]): Verdict {
  const failure =
    code === undefined
      ? l10n.t('It was stopped after {0} seconds.', seconds)
      : l10n.t('It exited with code {0}.', code);
  return { passed: code === 0, detail: [...(code === 0 ? [] : [failure]), ...remarks].join(' '), output };
}
