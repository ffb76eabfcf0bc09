import { appendFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { uuid } from '../../support/builders';
import { claude, codex, jsonLines, writeClaude, writeCodex } from '../../support/transcripts';
import { scratchHistory } from './scratchHistory';

const id = uuid('a');
/** Each record's text is its uuid. */
const ask = (uuid: string, parentUuid: string | null, fields = {}) => ({
  parentUuid,
  ...claude.user(uuid, { uuid, ...fields }),
});
const reply = (uuid: string, parentUuid: string) => ({ parentUuid, ...claude.reply(uuid, {}, { uuid }) });
const FIRST = { turnPosition: { promptIndex: 1 } };
const start = [ask('q1', null), reply('a1', 'q1'), ask('q2', 'a1'), reply('a2', 'q2')];
const boundary = (logicalParentUuid: string) => ({
  parentUuid: null,
  logicalParentUuid,
  type: 'system',
  uuid: 'b',
});
const result = (uuid: string, parentUuid: string) => ({ parentUuid, ...claude.result('t', 'ok'), uuid });
const bulk = (parentUuid: string) => [
  { ...result('r1', parentUuid), toolUseResult: 'x'.repeat(5_000_000) },
  result('r2', 'r1'),
];

/** A rewound message is in brackets. Reading backwards must agree, and a plain reading must lack them. */
async function outline({ entries }: ReturnType<typeof scratchHistory>) {
  const read = async (reading) =>
    (await entries(id, { messagesOnly: true, ...reading })).map(
      (entry) => entry.kind === 'message' && (entry.rewound ? `(${entry.text})` : entry.text),
    );
  const backwards = await read({ withRewound: true, backwards: true });
  expect(await read({ withRewound: true })).toEqual(backwards.reverse());
  expect(await read({})).toEqual(backwards.filter((text) => !String(text).startsWith('(')));
  return backwards.join(' ');
}

test.for([
  ['a rewind', [ask('q3', 'a1')], 'q1 a1 (q2) (a2) q3'],
  ['a rewind to the very start', [ask('q3', null, FIRST)], '(q1) (a1) (q2) (a2) q3'],
  ['a prompt with no parent and no position', [ask('q3', null)], 'q1 a1 q2 a2 q3'],
  ['a rewind and then a compaction', [boundary('a1'), ask('q3', 'b')], 'q1 a1 (q2) (a2) q3'],
  ['a branch that is taken up again', [ask('q3', 'a1'), ask('q4', 'a2')], 'q1 a1 q2 a2 (q3) q4'],
  ['the branches of parallel calls', [result('r', 'q2'), ask('q3', 'r')], 'q1 a1 q2 a2 q3'],
  ['a parent that is missing', [ask('q3', 'gone')], 'q1 a1 q2 a2 q3'],
  [
    'a later prompt without a parent',
    [ask('q3', null, { turnPosition: { promptIndex: 3 } })],
    'q1 a1 q2 a2 q3',
  ],
  ['records written again', [...start.slice(0, 2), boundary('a1'), ask('q3', 'b')], 'q1 a1 q2 a2 q3'],
  ['a rewind over megabytes', [...bulk('a2'), reply('a3', 'r2'), ask('q3', 'a1')], 'q1 a1 (q2) (a2) (a3) q3'],
  [
    'records written again megabytes later',
    [...bulk('a2'), reply('a3', 'r2'), ...start.slice(2)],
    'q1 a1 q2 a2 a3',
  ],
] as const)('Claude: %s', async ([, records, expected]) => {
  const scratch = scratchHistory();
  writeClaude(scratch.claudeHome, id, [...start, ...records]);
  expect(await outline(scratch)).toBe(expected);
});

test('a transcript is followed through any rewinds, and read anew once it is replaced', async () => {
  const scratch = scratchHistory();
  const file = writeClaude(scratch.claudeHome, id, []);
  let serial = 0;
  const follows = fc.asyncProperty(fc.array(fc.nat(3), { minLength: 1, maxLength: 6 }), async (rewinds) => {
    writeFileSync(file, '');
    const standing: number[] = [];
    for (const turns of rewinds) {
      standing.length = Math.max(0, standing.length - turns);
      const parent = standing.length > 0 ? `a${standing.at(-1)}` : null;
      standing.push(++serial);
      appendFileSync(
        file,
        jsonLines([ask(`q${serial}`, parent, parent ? {} : FIRST), reply(`a${serial}`, `q${serial}`)]),
      );
      expect(await scratch.said(id)).toEqual(
        standing.flatMap((turn) => [`user: q${turn}`, `assistant: a${turn}`]),
      );
    }
  });
  await fc.assert(follows, { seed: 1, numRuns: 40 });
});

test("an old Codex's rollbacks add up", async () => {
  const scratch = scratchHistory();
  const turn = (n: number) => [
    codex.event({ type: 'user_message', message: `q${n}` }),
    codex.event({ type: 'agent_message', message: `a${n}` }),
  ];
  const back = (num_turns: number) => codex.event({ type: 'thread_rolled_back', num_turns });
  const meta = codex.meta(id, { history_mode: undefined });
  writeCodex(scratch.codexHome, id, [
    meta,
    ...[1, 2, 3].flatMap(turn),
    back(1),
    ...turn(4),
    back(2),
    ...turn(5),
  ]);
  expect(await outline(scratch)).toBe('q1 a1 (q2) (a2) (q3) (a3) (q4) (a4) q5 a5');
});
