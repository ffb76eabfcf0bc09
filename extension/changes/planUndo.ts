// What taking one turn's edits out of the working files comes to. It changes nothing.
import * as l10n from '@vscode/l10n';
import { messageOf } from '../system/errors';
import { type Pace, paced } from '../system/pace';
import { type Entry, EXECUTABLE, LINK, type Repository } from './repository';
import { Alphabet, type Lines, textOf } from './separate/lines';
import { hasMixedEnds } from './separate/spelling';
import { type Step, stepsOf } from './separate/steps';
import { isObstacle, type Outcome, takeOut } from './separate/takeOut';
import { partOf } from './separation';
import { type Story, storiesOf } from './stories';
import { Inseparable, readBackups, reasonOf, type Refusal, type Subject } from './subject';
import type { OwnEdit } from './turns';
import { type Content, readWorking, type WorkingFile } from './workingFile';

/** A file is made before its record is written, but not by more than this. */
const RECORDING_MS = 3000;
/** Within so many lines, one kind of line end tells which a replaced line had. */
const NEAR = 40;

/** Undefined stands for no file. */
export interface Rewrite {
  readonly path: string;
  readonly before: Content | undefined;
  readonly after: Content | undefined;
}

export async function planUndo(subject: Subject, turn: number): Promise<Rewrite[]> {
  const planner = new UndoPlanner(subject, turn);
  const refused: Refusal[] = [];
  // The newest first, since a later file may have taken the name that an earlier one moved from.
  for (const story of storiesOf(subject.edits).reverse()) {
    if (partOf(story, turn).edits.length === 0) continue;
    await planner
      .add(story)
      .catch((error: unknown) =>
        refused.unshift({ path: subject.nameOf(story.path), turn, reason: messageOf(error) }),
      );
  }
  if (refused.length > 0) throw new Inseparable(l10n.t('Nothing was undone.'), refused);
  return [...planner.rewrites.values()].filter(({ before, after }) => before?.text !== after?.text);
}

/** What it has put back in the file is not known to the byte. */
function isInexact({ step, at }: Outcome<OwnEdit>, file: Lines): boolean {
  if (at === undefined || step.kind !== 'update') return false;
  return (
    step.unknown === 'text' ||
    (step.unknown === 'ends' && hasMixedEnds(file.slice(Math.max(0, at - NEAR), at + NEAR)))
  );
}

function replacedUnseen(): Error {
  return new Error(l10n.t('it replaced a file whose text was not recorded'));
}

interface Committed {
  readonly repository: Repository;
  readonly text: string;
  readonly mode: string;
}

class UndoPlanner {
  readonly rewrites = new Map<string, Rewrite>();
  readonly #entries = new Map<Repository, Promise<Map<string, Entry>>>();
  readonly #pace: Pace = paced();

  constructor(
    private readonly subject: Subject,
    private readonly turn: number,
  ) {}

  /** Throws why it cannot be undone. */
  async add(story: Story<OwnEdit>): Promise<void> {
    const part = partOf(story, this.turn);
    const working = this.#read(story.path);
    // A file of its own that a command has removed needs no undoing.
    if (!working && story.edits.at(-1)?.change !== 'delete' && part.edits[0]?.change === 'add') return;
    const committed =
      (await this.#committed(story.firstPath, working)) ?? (await this.#committed(story.path, working));
    const text = await this.#textWithout(story, working, committed);

    const isMoved = part.firstPath !== part.path && (working !== undefined || !this.#read(part.firstPath));
    if (isMoved) await this.#refuseMovingBack(story, part, working, text !== undefined);
    const isRemade = isMoved || part.edits.some(({ change }) => change === 'delete');
    if (isRemade && committed?.mode === LINK) throw new Error(reasonOf('unrecorded'));
    // A file that was deleted or moved has lost its mode. One that Git does not know may have been private.
    const own = working?.mode ?? (committed ? 0o644 : 0o600);
    const mode = isRemade && committed?.mode === EXECUTABLE ? own | ((own & 0o444) >> 2) : own;
    if (isMoved) this.#set(part.path, undefined);
    if (text !== undefined || !isMoved)
      this.#set(isMoved ? part.firstPath : story.path, text === undefined ? undefined : { text, mode });
  }

  async #textWithout(
    story: Story<OwnEdit>,
    working: WorkingFile | undefined,
    committed: Committed | undefined,
  ): Promise<string | undefined> {
    const [pace, alphabet] = [this.#pace, new Alphabet()];
    const all = await stepsOf(
      story.edits,
      { committed: committed?.text, backups: readBackups(story.edits) },
      alphabet,
      pace,
    );
    const [lines, steps] = [
      working && alphabet.file(working.text),
      all.filter(({ edit }) => edit.turn === this.turn),
    ];
    const { file, outcomes } = await takeOut(steps, lines, pace);
    const obstacle = outcomes.map(({ fate }) => fate).find(isObstacle);
    if (obstacle) throw new Error(reasonOf(obstacle));
    if (
      file &&
      (file.some(({ isGuessed }) => isGuessed) || outcomes.some((outcome) => isInexact(outcome, file)))
    )
      throw new Error(reasonOf('unrecorded'));
    // What a later turn has taken away would come back with the undoing of that one.
    const countAbsent = (among: readonly Outcome<OwnEdit>[]): number =>
      among.filter(({ step, fate }) => fate === 'absent' && step.edit.turn === this.turn).length;
    const since = countAbsent(outcomes) > 0 ? all.filter(({ edit }) => edit.turn >= this.turn) : [];
    if (
      since.length > steps.length &&
      countAbsent((await takeOut(since, lines, pace)).outcomes) < countAbsent(outcomes)
    )
      throw new Error(reasonOf('changed'));
    if (file || !working) return file && textOf(file);

    // An agent says that it made a file that was empty.
    if (committed?.text === '') return '';
    const made = all.findIndex((step) => step.kind === 'add' && step.edit.turn === this.turn);
    if (await this.#hasReplaced(all, made, working, alphabet)) throw replacedUnseen();
    return undefined;
  }

  /** An agent's `add` can write over a file, and deleting that would not undo it. */
  async #hasReplaced(
    steps: readonly Step<OwnEdit>[],
    index: number,
    working: WorkingFile,
    alphabet: Alphabet,
  ): Promise<boolean> {
    const edit = steps[index]?.edit;
    if (!edit?.mayReplace) return false;
    const previous = this.subject.edits
      .slice(0, this.subject.edits.indexOf(edit))
      .findLast(({ path, movedTo }) => edit.path === path || edit.path === movedTo);
    if (previous) return previous.change !== 'delete' && (previous.movedTo ?? edit.path) === edit.path;
    if (working.bornAt > 0 && working.bornAt < edit.at - RECORDING_MS) return true;
    const committed = await this.#committed(edit.path, working);
    if (!committed) return false;
    const { file } = await takeOut(steps, alphabet.file(committed.text), this.#pace, { isCautious: true });
    return (
      file !== undefined || ((await committed.repository.committedAt(edit.path, 'added')) ?? 0) < edit.at
    );
  }

  async #refuseMovingBack(
    story: Story<OwnEdit>,
    { firstPath, path, edits }: Story<OwnEdit>,
    working: Content | undefined,
    remains: boolean,
  ): Promise<void> {
    if (story.edits.at(-1) !== edits.at(-1))
      throw new Error(l10n.t('a later turn has edited it under its new name'));
    if (!working && edits.at(-1)?.change !== 'delete') throw new Error(reasonOf('missing'));
    if (remains && this.#read(firstPath)) throw new Error(reasonOf('inTheWay'));
    if ((await this.#committed(firstPath, working)) && (await this.#committed(path, working)))
      throw replacedUnseen();
  }

  async #committed(path: string, working: Content | undefined): Promise<Committed | undefined> {
    const repository = await this.subject.repositories.ofFile(path);
    if (!repository) return undefined;
    if (!this.#entries.has(repository)) this.#entries.set(repository, repository.entries('commit'));
    const entry = (await this.#entries.get(repository))?.get(repository.nameOf(path));
    return (
      entry && { repository, mode: entry.mode, text: await repository.textOf(entry, path, working?.text) }
    );
  }

  /** As the plan so far leaves it. */
  #read(path: string): WorkingFile | undefined {
    const planned = this.rewrites.get(path);
    if (planned) return planned.after && { ...planned.after, bornAt: 0 };
    const before = readWorking(path);
    this.rewrites.set(path, { path, before, after: before });
    return before;
  }

  #set(path: string, after: Content | undefined): void {
    this.#read(path);
    this.rewrites.set(path, { path, before: this.rewrites.get(path)?.before, after });
  }
}
