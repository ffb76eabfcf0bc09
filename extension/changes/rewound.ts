import { paced } from '../system/pace';
import { Alphabet } from './separate/lines';
import { stepsOf } from './separate/steps';
import { takeOut } from './separate/takeOut';
import { storiesOf } from './stories';
import type { OwnEdit } from './turns';
import { tryReadWorking } from './workingFile';

/** An agent does not record whether a rewind restored the code too. Only the files tell. */
export async function restoredAmong(
  rewound: readonly OwnEdit[],
  all: readonly OwnEdit[],
): Promise<Set<string>> {
  const [doubtful, restored, pace] = [new Set(rewound), new Set<string>(), paced()];
  for (const { path, edits } of storiesOf(all)) {
    const first = edits.findIndex((edit) => doubtful.has(edit));
    const working = first < 0 ? null : tryReadWorking(path);
    if (working === null) continue;
    const alphabet = new Alphabet();
    const steps = await stepsOf(edits.slice(first), {}, alphabet, pace);
    const { outcomes } = await takeOut(steps, working && alphabet.file(working.text), pace, {
      isCautious: true,
    });
    // Edits on top of one that is absent cannot be found either, and went with it.
    const turnsWith = (fate: string): Set<number> =>
      new Set(outcomes.flatMap((outcome) => (outcome.fate === fate ? outcome.step.edit.turn : [])));
    const [standing, since] = [turnsWith('out'), Math.min(...turnsWith('absent'))];
    for (const edit of edits)
      if (doubtful.has(edit) && edit.turn >= since && !standing.has(edit.turn)) restored.add(edit.id);
  }
  return restored;
}
