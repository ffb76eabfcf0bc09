// What a committed file comes to with one session's edits, and nothing else of the working file. Those that stand in
// the working file are merged from there. Those that someone has since rewritten are made again from their records.
import type { Edit } from '../../agents';
import type { Pace } from '../../system/pace';
import { find } from './change';
import { isGarbled, leavesOwnWork } from './lastChecks';
import { EDGE, type Lines, textOf } from './lines';
import { merged } from './merge';
import { Remaker } from './remaker';
import type { Step } from './steps';
import { type Obstacle, type Outcome, takeOut } from './takeOut';
import { type Sides, uncommittedAmong } from './uncommitted';

export interface PutIn<Each extends Edit> {
  readonly file: Lines | undefined;
  readonly refused?: { readonly edit: Each; readonly obstacle: Obstacle };
}

export async function putIn<Each extends Edit>(
  steps: readonly Step<Each>[],
  sides: Sides<Each>,
  pace: Pace,
): Promise<PutIn<Each>> {
  const { base, isWanted } = sides;
  const isLatest = steps.slice(-1).every(({ edit }) => isWanted(edit));
  if (isLatest && (base && textOf(base)) === (sides.working && textOf(sides.working))) return { file: base };
  const uncommitted = await uncommittedAmong(steps, sides, pace);
  const wanted = uncommitted.filter(({ edit }) => isWanted(edit));
  // Later turns may have covered what this one wrote.
  const later = uncommitted.slice(uncommitted.findLastIndex(({ edit }) => isWanted(edit)) + 1);
  const earlier = await takeOut(later, sides.working, pace);
  const start = earlier.outcomes.every(({ fate }) => fate === 'out') ? earlier.file : sides.working;
  // Objects of their own tell later which lines no edit has touched.
  const working = start?.map((line) => (line === EDGE ? line : { ...line }));
  const { file: without, outcomes } = await takeOut(wanted, working, pace);

  const refusal = (outcome: Outcome<Each> | undefined, obstacle: Obstacle): PutIn<Each> => ({
    file: base,
    refused: outcome && { edit: outcome.step.edit, obstacle },
  });

  const remaker = new Remaker({ ...sides, working }, without);
  for (const outcome of outcomes) {
    await pace();
    const obstacle = await remaker.take(outcome);
    if (obstacle) return refusal(outcome, obstacle);
  }
  const { file } = remaker;
  const standing = outcomes.filter(({ fate }) => fate === 'out');
  // It has made the whole file, or deleted it.
  if (standing.length > 0 && (!without || !working)) return { file: working };
  const result = standing.length > 0 && file && without && working ? merged(file, without, working) : file;
  if (standing.length > 0 && !result) {
    const culprit = standing.find(({ change }) => !file || !change || find(change, file)?.side !== 'before');
    return refusal(culprit ?? standing[0], 'uncommitted');
  }
  const hindered = outcomes.find(({ fate }) => fate !== 'out');
  if (result && base && working && isGarbled(result, base, working, outcomes))
    return refusal(hindered ?? outcomes[0], 'changed');
  if (!hindered || !result) return { file: result };
  if (result.some(({ isGuessed }) => isGuessed)) return refusal(hindered, 'unrecorded');
  return leavesOwnWork(result, working ?? [], outcomes) ? refusal(hindered, 'changed') : { file: result };
}
