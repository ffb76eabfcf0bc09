import * as l10n from '@vscode/l10n';
import { withInvisiblesShown } from '../../../shared/invisibles';
import { shortList } from '../../system/text';
import type { Ui } from '../../system/ui';
import type { Checker, Recipe } from '../../worktrees/checker';
import { committableIn, type LooseWork, readLooseWork, refuseUnfinished } from '../../worktrees/commitAll';
import { findRepository } from '../../worktrees/create';
import { type Merge, planMerge, refuseUnready, refuseUnsafe } from '../../worktrees/merge';
import type { WorktreePreparer } from '../../worktrees/preparer';
import type { Author } from './authors';

/** One worktree's way into its base. */
export interface Landing {
  readonly author: Author;
  readonly repository: string;
  readonly merge: Merge;
  readonly loose: LooseWork;
  /** For a commit of the loose work. Without it, that is left out. */
  readonly message?: string;
  /** Absent if the merge is not checked. */
  readonly recipe?: Recipe;
}

export interface QuestionParts {
  readonly checker: Checker;
  readonly worktrees: WorktreePreparer;
  readonly ui: Ui;
}

/** A dialog cannot scroll. */
const MOST_NAMED = 30;

/** Throws what can be known before the user is asked. `isAlone`: no other merge will move the base first. */
export async function planLanding(author: Author, isAlone: boolean): Promise<Landing> {
  const merge = await planMerge(author.folder, author.baseBranch);
  await refuseUnfinished(merge.root);
  const loose = await readLooseWork(merge.root);
  const hasLoose = committableIn(loose).length > 0;
  if (merge.commits === 0 && !hasLoose)
    throw new Error(l10n.t('There is nothing to merge into {0}.', merge.base));
  await (isAlone && !hasLoose ? refuseUnsafe(merge) : refuseUnready(merge));
  return { author, repository: (await findRepository(merge.root)) ?? merge.into, merge, loose };
}

/** Asks all that there is to ask, before anything is changed. Empty if the user backs out. */
export async function agreeOn(
  planned: readonly Landing[],
  givenMessage: string | undefined,
  parts: QuestionParts,
): Promise<Landing[]> {
  const { ui } = parts;
  const { recipes, remarks } = await agreeOnChecks(planned, parts);
  const hasLoose = ({ loose }: Landing): boolean => committableIn(loose).length > 0;
  const buttons: Record<string, string> = {};
  if (planned.some(hasLoose)) buttons.commit = l10n.t('Commit and Merge');
  if (planned.some(({ merge }) => merge.commits > 0)) buttons.merge = l10n.t('Merge');
  const [first] = planned;
  const question =
    first && planned.length === 1
      ? l10n.t('Merge {0} into {1}?', first.merge.branch, first.merge.base)
      : l10n.t('Merge these {0} branches, one after another?', planned.length);
  const most = Math.max(5, Math.floor(MOST_NAMED / planned.length));
  const paragraphs = planned.map((each) => describe(each, most, 'merge' in buttons));
  const places = shortList([...new Set(planned.map(({ merge }) => withInvisiblesShown(merge.into)))]);
  paragraphs.push([l10n.t('The merge is made in {0}.', places), ...remarks].join('\n'));
  const choice = await ui.choose(question, paragraphs.join('\n\n'), buttons);
  if (choice === undefined) return [];

  const agreed: Landing[] = [];
  for (const landing of planned) {
    const recipe = recipes.get(landing.repository);
    if (choice === 'commit' && hasLoose(landing)) {
      const message = givenMessage ?? (await askForMessage(landing, ui));
      if (message === undefined) return [];
      agreed.push({ ...landing, recipe, message });
    } else if (landing.merge.commits > 0) agreed.push({ ...landing, recipe });
  }
  return agreed;
}

async function agreeOnChecks(
  planned: readonly Landing[],
  { checker, worktrees }: QuestionParts,
): Promise<{ recipes: Map<string, Recipe>; remarks: Set<string> }> {
  const [recipes, remarks] = [new Map<string, Recipe>(), new Set<string>()];
  for (const repository of new Set(planned.map((each) => each.repository))) {
    const recipe = checker.recipeFor(repository);
    if (!recipe) continue;
    if (await checker.askForTrust(recipe)) {
      await worktrees.trustedCommand(repository);
      recipes.set(repository, recipe);
      remarks.add(
        l10n.t('A merge lands only if it passes this check: {0}', withInvisiblesShown(recipe.command)),
      );
    } else remarks.add(l10n.t('Nothing is checked in {0}, since you skipped its check.', repository));
  }
  return { recipes, remarks };
}

function describe({ author, merge, loose }: Landing, most: number, mayLeaveOut: boolean): string {
  const files = shortList(committableIn(loose), most);
  const lines = [
    merge.commits > 0 &&
      l10n.t('Commits to merge from {0} into {1}: {2}.', merge.branch, merge.base, merge.commits),
    files !== '' &&
      (mayLeaveOut
        ? l10n.t('{0} has uncommitted files. With Merge alone, they are left out: {1}.', merge.branch, files)
        : l10n.t('In {0}, these are committed first: {1}.', merge.branch, files)),
    loose.uncommittable.length > 0 &&
      l10n.t('Left out, as links or repositories of their own: {0}.', shortList(loose.uncommittable)),
    author.isWorking && l10n.t('"{0}" is still at work.', author.title),
  ];
  return lines.flatMap((line) => (line ? withInvisiblesShown(line) : [])).join('\n');
}

async function askForMessage({ merge, loose }: Landing, ui: Ui): Promise<string | undefined> {
  const message = await ui.input({
    title: l10n.t('Commit message for {0}', merge.branch),
    prompt: withInvisiblesShown(shortList(committableIn(loose))),
    problemOf: (text) => (text.trim() === '' ? l10n.t('Enter a message.') : undefined),
  });
  return message?.trim();
}
