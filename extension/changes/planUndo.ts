// What taking one turn's edits out of the working files comes to. It changes nothing.
import * as l10n from '@vscode/l10n';
import { messageOf } from '../system/errors';
import { type Pace, paced } from '../system/pace';
import type { Entry, Repository } from './repository';
import { Alphabet, textOf } from './separate/lines';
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
    const reason = await planner.add(story).catch(messageOf);
    if (reason !== undefined) refused.unshift({ path: subject.nameOf(story.path), turn, reason });
  }
  if (refused.length > 0) throw new Inseparable(l10n.t('Nothing was undone.'), refused);
  return [...planner.rewrites.values()].filter(({ before, after }) => before?.text !== after?.text);
}

/** What it would put back is not known to the byte. */
function isInexact({ step, seen }: Outcome<OwnEdit>): boolean {
  if (!seen || step.kind !== 'update') return false;
  const { above, lines, below } = seen.after;
  return (
    step.unknown === 'spelling' || (step.unknown === 'ends' && hasMixedEnds([...above, ...lines, ...below]))
  );
}

class UndoPlanner {
  readonly rewrites = new Map<string, Rewrite>();
  readonly #entries = new Map<Repository, Promise<Map<string, Entry>>>();
  readonly #pace: Pace = paced();

  constructor(
    private readonly subject: Subject,
    private readonly turn: number,
  ) {}

  /** Returns why it cannot be undone, if so. */
  async add(story: Story<OwnEdit>): Promise<string | undefined> {
    const [pace, alphabet] = [this.#pace, new Alphabet()];
    const working = this.#read(story.path);
    const committed =
      (await this.#committed(story.firstPath, working)) ?? (await this.#committed(story.path, working));
    const all = await stepsOf(
      story.edits,
      { committed: committed?.text, backups: readBackups(story.edits) },
      alphabet,
      pace,
    );
    const steps = all.filter(({ edit }) => edit.turn === this.turn);
    const { file, outcomes } = await takeOut(steps, working && alphabet.file(working.text), pace, {
      sights: true,
    });
    const obstacle = outcomes.map(({ fate }) => fate).find(isObstacle);
    if (obstacle) return reasonOf(obstacle);
    if (outcomes.some(isInexact)) return reasonOf('unrecorded');
    if (working && !file && all[0] === steps[0] && (await this.#hasReplaced(all, working, alphabet)))
      return l10n.t('it replaced a file whose text was not recorded');

    const { firstPath, path } = partOf(story, this.turn);
    const isMoved = firstPath !== path && (working !== undefined || !this.#read(firstPath));
    if (isMoved && path !== story.path) return l10n.t('a later turn has moved it again');
    if (isMoved && !working && outcomes.length === 0) return reasonOf('missing');
    if (isMoved && file && this.#read(firstPath)) return reasonOf('inTheWay');
    if (isMoved && (await this.#committed(firstPath, working)) && (await this.#committed(path, working)))
      return l10n.t('it replaced a file whose text was not recorded');
    // A file that was deleted or moved has lost its mode, of which Git knows whether it could be run.
    // One that Git does not know may have been private.
    const own = working?.mode ?? (committed ? 0o644 : 0o600);
    const isRemade = isMoved || partOf(story, this.turn).edits.some(({ change }) => change === 'delete');
    const mode = isRemade && committed?.isExecutable ? own | ((own & 0o444) >> 2) : own;
    if (isMoved) this.#set(path, undefined);
    if (file || !isMoved) this.#set(isMoved ? firstPath : story.path, file && { text: textOf(file), mode });
    return undefined;
  }

  /** An agent's `add` can write over a file, and deleting that would not undo it. */
  async #hasReplaced(
    steps: readonly Step<OwnEdit>[],
    working: WorkingFile,
    alphabet: Alphabet,
  ): Promise<boolean> {
    const edit = steps[0]?.edit;
    if (!edit?.mayReplace) return false;
    if (working.bornAt > 0 && working.bornAt < edit.at - RECORDING_MS) return true;
    const committed = await this.#committed(edit.path, working);
    if (!committed) return false;
    const isOwnCommit = !(
      await takeOut(steps, alphabet.file(committed.text), this.#pace, { isCautious: true })
    ).file;
    const addedAt = await committed.repository.committedAt(edit.path, 'added');
    return !isOwnCommit || (addedAt ?? 0) < edit.at;
  }

  async #committed(
    path: string,
    working: Content | undefined,
  ): Promise<{ repository: Repository; text: string; isExecutable: boolean } | undefined> {
    const repository = await this.subject.repositories.ofFile(path);
    if (!repository) return undefined;
    if (!this.#entries.has(repository)) this.#entries.set(repository, repository.entries('commit'));
    const entry = (await this.#entries.get(repository))?.get(repository.nameOf(path));
    if (!entry) return undefined;
    return {
      repository,
      text: await repository.textOf(entry, path, working?.text),
      isExecutable: entry.mode === '100755',
    };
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
