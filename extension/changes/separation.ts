// A file with a session's edits and without them, for showing. It changes nothing.
import type { Pace } from '../system/pace';
import { digestOf } from '../system/digest';
import { type Net, netOf } from './net';
import { Alphabet, textOf, withoutReturns } from './separate/lines';
import { type Step, stepsOf } from './separate/steps';
import { isObstacle, takeOut } from './separate/takeOut';
import type { Story } from './stories';
import type { OwnEdit } from './turns';
import { basisOf } from './work';
import { type Content, tryReadWorking } from './workingFile';

export interface Separation extends Omit<Net, 'passages'> {
  /** The edits can be told apart in the working file. */
  readonly isSeparate: boolean;
  /** That file without those that can, unless they made it. */
  readonly before?: string;
  readonly exists: boolean;
  /** Of the working file and the edits. */
  readonly digest: string;
  /** Without these edits, the working file is as committed. */
  readonly isAlone: boolean;
}

/** Remembers each file's latest, since a session at work changes one file at a time. */
export class Separations {
  readonly #known = new Map<string, { readonly basis: string; readonly separation: Separation }>();

  /** Of one turn's edits, or of all. */
  async of(
    story: Story<OwnEdit>,
    turn: number | undefined,
    committed: string | undefined,
    pace: Pace,
  ): Promise<Separation> {
    const key = `${turn} ${story.edits[0]?.id}`;
    const working = tryReadWorking(story.path);
    const digest = digestOf(JSON.stringify([working?.text, story.edits.at(-1)?.id]), 16);
    const basis = digestOf([basisOf(story), digest, committed].join(' '), 16);
    const known = this.#known.get(key);
    if (known?.basis === basis) return known.separation;
    const separation = { ...(await separate(story, turn, { working, committed }, pace)), digest };
    this.#known.set(key, { basis, separation });
    return separation;
  }
}

/** The part of a story that one turn wrote. */
export function partOf({ edits }: Story<OwnEdit>, turn: number | undefined): Story<OwnEdit> {
  const own = edits.filter((edit) => turn === undefined || edit.turn === turn);
  const last = own.at(-1);
  return { edits: own, firstPath: own[0]?.path ?? '', path: last?.movedTo ?? last?.path ?? '' };
}

async function separate(
  story: Story<OwnEdit>,
  turn: number | undefined,
  {
    working,
    committed,
  }: { readonly working: Content | undefined | null; readonly committed: string | undefined },
  pace: Pace,
): Promise<Omit<Separation, 'digest'>> {
  const { change, added, removed } = netOf(partOf(story, turn));
  const common = { change, added, removed, exists: working !== undefined };
  if (working !== null && !working?.text.includes('\0')) {
    const alphabet = new Alphabet();
    const all = await stepsOf(story.edits, { committed }, alphabet, pace);
    const steps = all.filter(({ edit }) => turn === undefined || edit.turn === turn);
    const { file, outcomes } = await takeOut(steps, working && alphabet.file(working.text), pace);
    const isSeparate = outcomes.every(({ fate }) => !isObstacle(fate));
    if (isSeparate && (outcomes.length === 0 ? working : outcomes.some(({ fate }) => fate === 'out'))) {
      const before = file && textOf(file);
      const baseText =
        committed === undefined || committed === before
          ? committed
          : await withoutEdits(committed, steps, alphabet, pace);
      // It wrote over a committed file, whose last commit is the best that is known of it.
      const hasReplaced = before === undefined && baseText !== undefined;
      const isAlone =
        hasReplaced || (before && withoutReturns(before)) === (baseText && withoutReturns(baseText));
      return { ...common, isSeparate: true, before: before ?? baseText, isAlone };
    }
    return { ...common, isSeparate: false, before: file && textOf(file), isAlone: false };
  }
  return { ...common, isSeparate: false, isAlone: false };
}

async function withoutEdits(
  committed: string,
  steps: readonly Step[],
  alphabet: Alphabet,
  pace: Pace,
): Promise<string | undefined> {
  const { file } = await takeOut(steps, alphabet.file(committed), pace, { isCautious: true });
  return file && textOf(file);
}
