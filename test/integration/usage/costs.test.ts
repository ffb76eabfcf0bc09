import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { uuid } from '../../support/builders';
import { jsonLines, writeClaude, writeOld } from '../../support/transcripts';
import { scratchHistory } from '../history/scratchHistory';
import { costState, minute, paid, totalsBy } from './spending';

const [a, b, c] = [uuid('a'), uuid('b'), uuid('c')];
const DAY = 24 * 60;

/** As the table spells them. */
async function costsBy(...given: Parameters<typeof totalsBy>) {
  const spelt = ({ cost, lacksCost }) => cost && `${Number(cost.toFixed(6))}${lacksCost ? '+' : ''}`;
  return Object.fromEntries(
    Object.entries(await totalsBy(...given)).map(([key, total]) => [key, spelt(total)]),
  );
}

const opus = (since: number, usd: number, tokens: number) => costState(since, { opus: [usd, tokens] });
const first = [paid('m1', 100, 1), opus(0, 1, 100)];
const copied = (sessionId: string) => paid('m1', 100, 1, { sessionId, requestSessionId: a });

test.for([
  ['none is made up', { [a]: [paid('m1', 100)] }, { [a]: undefined }],
  ['a total that is written twice', { [a]: [...first, opus(0, 1, 100)] }, { [a]: '1' }],
  [
    'a resumed conversation goes on from its total',
    { [a]: [...first, paid('m2', 100, 5), opus(0, 3, 200)] },
    { [a]: '3' },
  ],
  ['or begins another', { [a]: [...first, paid('m2', 100, 5), opus(4, 2, 100)] }, { [a]: '3' }],
  ['one that still runs has more than its total', { [a]: [...first, paid('m2', 100, 5)] }, { [a]: '1+' }],
  [
    'a run that crashed left none',
    { [a]: [...first, paid('m2', 100, 5), paid('m3', 100, 9), opus(0, 3, 200)] },
    { [a]: '3+' },
  ],
  [
    'a guess is no cost',
    { [a]: [paid('m1', 100), { ...opus(0, 1, 100), hasUnknownModelCost: true }] },
    { [a]: undefined },
  ],
  [
    'a total without models',
    { [a]: [paid('m1', 100), { type: 'cost-state', totalCostUSD: 2 }] },
    { [a]: '2' },
  ],
  [
    'a branch begins a total of its own',
    { [a]: first, [b]: [copied(b), paid('m2', 100, 5), opus(4, 2, 100)] },
    { [a]: '1', [b]: '2' },
  ],
  [
    "forks go on from their parent's, whatever it and the other spend later",
    {
      [a]: [...first, paid('m4', 100, 3), opus(0, 9, 200)],
      [b]: [copied(b), paid('m2', 100, 5), opus(0, 3, 200)],
      [c]: [copied(c), paid('m3', 100, 9), opus(0, 5, 200)],
    },
    { [a]: '9', [b]: '2', [c]: '4' },
  ],
  [
    'also those that hold none of its replies, as after a compaction',
    {
      [a]: [...first, opus(0, 1.5, 150)],
      [b]: [paid('m2', 100, 5), opus(0, 3.5, 250)],
      [c]: [paid('m3', 100, 9), opus(0, 5.5, 250)],
    },
    { [a]: '1.5', [b]: '2', [c]: '4' },
  ],
  [
    'or whose parent ended with an error',
    {
      [a]: [paid('m1', 100, 1), paid('error', 0, 2), opus(0, 1, 100)],
      [b]: [copied(b), paid('m2', 100, 5), opus(0, 3, 200)],
    },
    { [a]: '1', [b]: '2' },
  ],
  [
    'or was open again, after another fork had ended',
    {
      [a]: [...first, paid('m3', 100, 7)],
      [b]: [copied(b), paid('m2', 100, 5), opus(0, 3, 200)],
      [c]: [copied(c), paid('m3', 100, 7, { requestSessionId: a }), paid('m4', 100, 9), opus(0, 5, 200)],
    },
    { [a]: '1+', [b]: '2', [c]: '4' },
  ],
  [
    'a parent that was never seen gets its share',
    { [b]: [copied(b), paid('m2', 300, 5), opus(0, 4, 400)] },
    { [a]: '1', [b]: '3' },
  ],
] as const)('%s', async ([, transcripts, expected]) => {
  const { history, claudeHome } = scratchHistory();
  for (const [id, records] of Object.entries(transcripts)) writeClaude(claudeHome, id, records);
  expect(await costsBy(history, 'sessionId')).toStrictEqual(expected);
});

test('a copy under another account adds only what was spent there', async () => {
  const { history, claudeHome, workHome } = scratchHistory();
  writeClaude(claudeHome, a, first);
  writeClaude(workHome, a, [...first, paid('m2', 100, 5), opus(0, 3, 200)]);
  expect(await costsBy(history, 'sessionId')).toEqual({ [a]: '3' });
});

test('a total is shared out over days by tokens, and over models as it is recorded', async () => {
  const { history, claudeHome } = scratchHistory();
  const total = costState(0, { 'opus[1m]': [8, 400], sonnet: [1, 500], haiku: [0.25, 10] });
  const file = writeClaude(claudeHome, a, [paid('m1', 100, 1), paid('m2', 300, DAY), total]);
  const late = paid('m3', 500, DAY + 1, {}, 'sonnet');
  writeOld(join(dirname(file), a, 'subagents', 'agent-s1.jsonl'), jsonLines([late]));
  expect(await costsBy(history, 'model')).toEqual({ opus: '8', sonnet: '1', haiku: '0.25' });
  expect(await costsBy(history, 'sessionId', minute(DAY / 2))).toEqual({ [a]: '7.25' });
});
