// An agent records neither whether a rewind restored the code, nor how far a patch got before it failed.
// Only the files tell.
import { paced } from '../system/pace';
import { Alphabet } from './separate/lines';
import { stepsOf } from './separate/steps';
import { type Fate, takeOut } from './separate/takeOut';
import { storiesOf } from './stories';
import type { OwnEdit } from './turns';
import { tryReadWorking } from './workingFile';

/** The ids of those that are not in the files. */
export async function absentAmong(
  doubtful: ReadonlySet<OwnEdit>,
  all: readonly OwnEdit[],
): Promise<Set<string>> {
  const [absent, pace] = [new Set<string>(), paced()];
  for (const { path, edits } of storiesOf(all)) {
    const first = edits.findIndex((edit) => doubtful.has(edit));
    if (first < 0) continue;
    const [working, alphabet] = [tryReadWorking(path), new Alphabet()];
    const steps = working === null ? [] : await stepsOf(edits.slice(first), {}, alphabet, pace);
    const { outcomes } = await takeOut(steps, working ? alphabet.file(working.text) : undefined, pace, {
      isCautious: true,
    });
    const having = (fate: Fate): OwnEdit[] =>
      outcomes.flatMap((outcome) => (outcome.fate === fate ? outcome.step.edit : []));
    const standing = new Set(having('out'));
    const standingTurns = new Set([...standing].map(({ turn }) => turn));
    // Edits on top of one that is absent cannot be found either, and went with it.
    const restoredFrom = having('absent')[0]?.turn ?? Infinity;
    for (const edit of edits.filter((each) => doubtful.has(each))) {
      const isAbsent = edit.mayHaveFailed
        ? !standing.has(edit)
        : edit.turn >= restoredFrom && !standingTurns.has(edit.turn);
      if (isAbsent) absent.add(edit.id);
    }
  }
  return absent;
}
