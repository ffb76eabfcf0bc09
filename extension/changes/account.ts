// What a session has changed, file by file and turn by turn.
import type { EditedFile, EditedTurn, SessionChanges } from '../../shared/changes';
import { digestOf } from '../system/digest';
import { messageOf } from '../system/errors';
import { paced } from '../system/pace';
import { netOf } from './net';
import type { Notes } from './notes';
import type { Repository } from './repository';
import { partOf, type Separation, type Separations } from './separation';
import { type Story, storiesOf } from './stories';
import type { Subject } from './subject';
import type { OwnEdit } from './turns';
import { commandsOf } from './words';
import { tallyOf } from './work';

export interface SeparatedFile extends Separation {
  readonly id: string;
  readonly story: Story<OwnEdit>;
  readonly change: EditedFile['change'];
  readonly committed: string | undefined;
}

export interface Looking {
  readonly separations: Separations;
  /** In Restricted Mode it may not, since a repository's settings can name programs. */
  readonly mayRunGit: boolean;
}

export function idOfFile(path: string): string {
  return digestOf(path, 16);
}

/** Those of one turn, an undone one too, or of all. `only` is a file's id. */
export async function separatedFiles(
  subject: Subject,
  { turn, only }: { readonly turn?: number; readonly only?: string },
  { separations, mayRunGit }: Looking,
): Promise<SeparatedFile[]> {
  const isOfTurn = (edit: OwnEdit): boolean => edit.turn === turn;
  const edits =
    subject.edits.some(isOfTurn) || turn === undefined ? subject.edits : subject.undone.filter(isOfTurn);
  const stories = storiesOf(edits).filter(
    (story) =>
      (only ?? idOfFile(story.path)) === idOfFile(story.path) && partOf(story, turn).edits.length > 0,
  );
  const committed = mayRunGit ? await committedTexts(subject, stories) : new Map<string, string>();
  const [files, pace] = [[] as SeparatedFile[], paced()];
  for (const story of stories) {
    const base = committed.get(story.firstPath) ?? committed.get(story.path);
    const { change, ...separation } = await separations.of(story, turn, base, pace);
    if (change) files.push({ ...separation, change, story, committed: base, id: idOfFile(story.path) });
    await pace();
  }
  return files.sort((a, b) => (a.story.path < b.story.path ? -1 : 1));
}

/** They only help to find edits again, so a repository that cannot be read does without. */
async function committedTexts(
  { repositories }: Subject,
  stories: readonly Story[],
): Promise<Map<string, string>> {
  const byRepository = new Map<Repository, string[]>();
  for (const path of new Set(stories.flatMap(({ firstPath, path }) => [firstPath, path]))) {
    const repository = await repositories.ofFile(path);
    if (repository && !byRepository.has(repository)) byRepository.set(repository, []);
    if (repository) byRepository.get(repository)?.push(path);
  }
  const all = await Promise.all(
    [...byRepository].map(([repository, paths]) => repository.storedTexts(paths).catch(() => [])),
  );
  return new Map(all.flatMap((texts) => [...texts]));
}

export async function accountOf(
  subject: Subject,
  turn: number | undefined,
  reviewed: Notes['reviewed'],
  looking: Looking,
): Promise<SessionChanges> {
  const all = await separatedFiles(subject, {}, looking);
  const files = turn === undefined ? all : await separatedFiles(subject, { turn }, looking);
  const problems = [...subject.problems];
  const otherFiles = looking.mayRunGit
    ? await otherFilesOf(subject, all).catch((error: unknown) => (problems.push(messageOf(error)), []))
    : [];
  return {
    files: files.map(({ id, story, change, added, removed, digest, isSeparate }) => {
      const { firstPath, path } = partOf(story, turn);
      return {
        id,
        path: subject.nameOf(story.path),
        movedFrom: firstPath === path ? undefined : subject.nameOf(firstPath),
        change,
        added,
        removed,
        isReviewed: reviewed[story.path] === digest,
        isAsRecorded: !isSeparate,
      };
    }),
    turns: await editedTurns(subject),
    shellCommands: commandsOf(subject, turn),
    otherFiles,
    problems,
  };
}

/** The checkout's uncommitted files that hold more than the session's edits. */
export async function otherFilesOf(
  { repository }: Subject,
  own: readonly SeparatedFile[],
): Promise<string[]> {
  if (!repository) return [];
  const paths = own.flatMap(({ isAlone, story }) => (isAlone ? [story.firstPath, story.path] : []));
  const accounted = new Set(paths.map((path) => repository.nameOf(path)));
  return (await repository.uncommitted()).filter((name) => !accounted.has(name));
}

export async function editedTurns({ turns, edits, undone }: Subject): Promise<EditedTurn[]> {
  const byTurn = (all: readonly OwnEdit[]): OwnEdit[][] => {
    const lists = turns.map((): OwnEdit[] => []);
    for (const edit of all) lists[edit.turn - 1]?.push(edit);
    return lists;
  };
  const [standing, taken, pace] = [byTurn(edits), byTurn(undone), paced()];
  const edited: EditedTurn[] = [];
  for (const [index, { number, prompt, at, shellCommands }] of turns.entries()) {
    const isUndone = standing[index]?.length === 0 && taken[index]?.length !== 0;
    const own = (isUndone ? taken : standing)[index] ?? [];
    if (own.length + shellCommands === 0) continue;
    edited.push({ ...tallyOf(storiesOf(own).map(netOf), shellCommands), number, prompt, at, isUndone });
    await pace();
  }
  return edited;
}
