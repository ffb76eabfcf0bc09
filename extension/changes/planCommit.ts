// What a commit of one session's edits would hold. It changes nothing.
import * as l10n from '@vscode/l10n';
import type { Counts } from '../../shared/changes';
import { differences, linesOf } from '../system/differences';
import { messageOf } from '../system/errors';
import { sumOf } from '../system/iterables';
import { type Pace, paced } from '../system/pace';
import { runGit } from '../worktrees/git';
import { type Entry, EXECUTABLE, PLAIN, type Repository } from './repository';
import { Alphabet, type Lines, textOf } from './separate/lines';
import { type PutIn, putIn } from './separate/putIn';
import { stepsOf } from './separate/steps';
import { namesOf, type Story, storiesOf } from './stories';
import { Inseparable, readBackups, reasonOf, type Refusal, type Subject } from './subject';
import type { OwnEdit } from './turns';
import { leftOutInWords } from './words';
import { readWorking, tryReadWorking } from './workingFile';

export interface PlannedFile extends Counts {
  /** Whole. */
  readonly path: string;
  readonly movedFrom?: string;
  readonly mode: string;
  /** Undefined to delete it. */
  readonly text: string | undefined;
  /** The same for the index, where it comes on top of what is staged. */
  readonly staged: { readonly text: string | undefined; readonly mode: string };
  readonly working: string | undefined;
  /** The last commit has it with carriage returns, which `git add` then leaves alone whatever the settings. */
  readonly isVerbatim: boolean;
}

export interface CommitPlan {
  readonly repository: Repository;
  readonly head: string | undefined;
  readonly index: ReadonlyMap<string, Entry>;
  readonly files: readonly PlannedFile[];
  /** Edited files that are gone, that Git ignores, or that lie outside the checkout. */
  readonly leftOut: readonly string[];
}

interface Facts {
  readonly repository: Repository;
  readonly committed: ReadonlyMap<string, Entry>;
  readonly index: ReadonlyMap<string, Entry>;
  readonly keepsModes: boolean;
  readonly isWanted: (edit: OwnEdit) => boolean;
  readonly pace: Pace;
}

/** Throws, with the reason, unless there is something to commit and all of it can be separated. */
export async function planCommit(subject: Subject, turn: number | undefined): Promise<CommitPlan> {
  const { repository, repositories } = subject;
  const isWanted = (edit: OwnEdit): boolean => turn === undefined || edit.turn === turn;
  const stories = storiesOf(subject.edits).filter(({ edits }) => edits.some(isWanted));
  if (stories.length === 0) throw new Error(l10n.t('There are no edits to commit.'));
  if (!repository) throw new Error(l10n.t('The edited files are in no Git repository.'));
  const inside: Story<OwnEdit>[] = [];
  for (const story of stories) if ((await repositories.ofFile(story.path)) === repository) inside.push(story);
  const head = await repository.head();
  const [committed, index, ignored, fileMode] = await Promise.all([
    repository.entries('commit'),
    repository.entries('index'),
    repository.ignoredAmong(inside.map(({ path }) => path)),
    runGit(repository.root, ['config', '--bool', 'core.fileMode'], { maySayNo: true }),
  ]);
  const facts = {
    repository,
    committed,
    index,
    keepsModes: fileMode.output.trim() !== 'false',
    isWanted,
    pace: paced(),
  };
  const isInSight = ({ path }: Story): boolean =>
    !ignored.has(path) && !index.get(repository.nameOf(path))?.isHidden;
  const included = new Set(
    inside.filter((story) => isInSight(story) && !(isNew(story, facts) && isGone(story))),
  );
  const [files, refused] = [[] as PlannedFile[], [] as Refusal[]];
  for (const story of included) {
    const planned = await planFile(story, facts).catch((error: unknown) => ({ reason: messageOf(error) }));
    if (planned && 'reason' in planned) refused.push({ ...planned, path: subject.nameOf(story.path) });
    else if (planned) files.push(planned);
    else if (isNew(story, facts)) included.delete(story);
  }
  if (refused.length > 0) throw new Inseparable(l10n.t('Nothing was committed.'), refused);
  const leftOut = stories.flatMap((story) => (included.has(story) ? [] : subject.nameOf(story.path)));
  if (files.length > 0) return { repository, head, index, files, leftOut };
  const nothing = l10n.t(
    'There is nothing to commit: its edits are committed already, or are no longer in the files.',
  );
  throw new Error(included.size > 0 ? nothing : leftOutInWords(leftOut));
}

/** Such a file is named if it is left out: a command may have renamed it, or rewritten every line. */
function isNew(story: Story, { repository, committed }: Facts): boolean {
  return (
    story.edits.at(-1)?.change !== 'delete' &&
    !namesOf(story).some((name) => committed.has(repository.nameOf(name)))
  );
}

function isGone(story: Story): boolean {
  return namesOf(story).every((name) => tryReadWorking(name) === undefined);
}

async function planFile(
  story: Story<OwnEdit>,
  facts: Facts,
): Promise<PlannedFile | Omit<Refusal, 'path'> | undefined> {
  const { repository, committed, index, isWanted, pace } = facts;
  const { from, now, path } = namesFor(story, facts);
  const entry = committed.get(repository.nameOf(from));
  const working = readWorking(now);
  const textAt = async (found: Entry | undefined): Promise<string | undefined> =>
    found && repository.textOf(found, from, working?.text);
  const base = await textAt(entry);

  const alphabet = new Alphabet();
  const steps = await stepsOf(
    story.edits,
    { committed: base, backups: readBackups(story.edits) },
    alphabet,
    pace,
  );
  const linesIn = (text: string | undefined): Lines | undefined =>
    text === undefined ? undefined : alphabet.file(text);
  let committedAt: Promise<number | undefined> | undefined;
  const isBeforeCommit = async ({ at }: OwnEdit): Promise<boolean> =>
    entry !== undefined && at <= ((await (committedAt ??= repository.committedAt(from))) ?? -1);
  const onto = async (
    text: string | undefined,
    isOld: (edit: OwnEdit) => Promise<boolean>,
  ): Promise<{ text: string | undefined } & Pick<PutIn<OwnEdit>, 'refused'>> => {
    const { file, refused } = await putIn(
      steps,
      {
        base: linesIn(text),
        working: linesIn(working?.text),
        isWanted,
        isOld,
        wasCommitted: (line) => repository.hasHad(from, line),
      },
      pace,
    );
    return { text: file && textOf(file), refused };
  };
  const { text, refused } = await onto(base, isBeforeCommit);
  if (refused) return { turn: refused.edit.turn, reason: reasonOf(refused.obstacle) };
  if (text === base && (from === path || text === undefined)) return undefined;

  const isExecutable = facts.keepsModes && working !== undefined && (working.mode & 0o100) !== 0;
  const mode = entry?.mode ?? (isExecutable ? EXECUTABLE : PLAIN);
  const stagedEntry = index.get(repository.nameOf(path)) ?? index.get(repository.nameOf(from));
  const stagedText = stagedEntry?.hash === entry?.hash ? base : await textAt(stagedEntry);
  // `git add -N` stages an empty file.
  const staged =
    stagedText === base || (!entry && !stagedText)
      ? { text }
      : await onto(stagedText, isBeforeCommit).then((first) =>
          first.refused ? onto(stagedText, () => Promise.resolve(true)) : first,
        );
  // The index may be all that has the lines which were staged in a file that is now deleted.
  const losesStaged = text === undefined && stagedText !== undefined && stagedText !== base;
  const clash = 'refused' in staged ? staged.refused : undefined;
  if (clash || losesStaged)
    return { turn: clash?.edit.turn, reason: l10n.t('other changes to the same lines are staged') };

  const changed = differences(linesOf(base ?? ''), linesOf(text ?? ''));
  return {
    path,
    movedFrom: from === path ? undefined : from,
    mode,
    text,
    staged: { text: staged.text, mode: stagedEntry?.mode ?? mode },
    working: working?.text,
    isVerbatim:
      entry !== undefined && base?.includes('\r\n') === true && (await repository.storedText(entry)) === base,
    added: sumOf(changed, 'added'),
    removed: sumOf(changed, 'removed'),
  };
}

/** The file's name in the last commit, in the working tree, and in this commit. */
function namesFor(
  story: Story<OwnEdit>,
  { repository, committed, isWanted }: Facts,
): Record<'from' | 'now' | 'path', string> {
  const names = namesOf(story);
  // A move that was discarded has left it under an earlier name.
  const now =
    story.edits.at(-1)?.change === 'delete' ? story.path : (names.findLast(readWorking) ?? story.path);
  const known = names.filter((name) => committed.has(repository.nameOf(name)));
  // With two of its names committed, the older is another file by now, unless the move went over the newer.
  const from = known.find((name) => !readWorking(name)) ?? known.at(-1) ?? story.firstPath;
  const wanted =
    story.edits.findLast((edit) => edit.movedTo !== undefined && isWanted(edit))?.movedTo ?? from;
  const [first, last, to] = [names.lastIndexOf(from), names.lastIndexOf(now), names.lastIndexOf(wanted)];
  return { from, now, path: names[Math.max(first, Math.min(to, last))] ?? from };
}
