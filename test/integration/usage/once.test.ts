import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FIXTURES, uuid } from '../../support/builders';
import {
  claude,
  codex,
  jsonLines,
  rolloutFile,
  SHOP,
  writeClaude,
  writeCodex,
  writeOld,
} from '../../support/transcripts';
import { scratchHistory } from '../history/scratchHistory';
import { counted, inputs, paid, totalsBy } from './spending';

const [a, b, c] = [uuid('a'), uuid('b'), uuid('c')];
const fixture = (name: string) => readFileSync(join(FIXTURES, name), 'utf8');

describe('Claude', () => {
  test.for([
    ['by its request', { sessionId: b, requestSessionId: a }],
    ['as a branch', { forkedFrom: { sessionId: a } }],
    ['not at all', {}],
  ] as const)(
    "a fork's copies, marked %s, count for its parent, also once that has expired",
    async ([, mark]) => {
      const { history, reopen, claudeHome, tokensOf } = scratchHistory();
      writeClaude(claudeHome, b, [paid('m1', 100, 0, mark), paid('m2', 20, 5)]);
      const parent = writeClaude(claudeHome, a, [paid('m1', 100)]);
      expect(await inputs(history)).toEqual({ [a]: 100, [b]: 20 });
      rmSync(parent);
      expect(await inputs(reopen())).toEqual({ [a]: 100, [b]: 20 });
      expect(await tokensOf(b)).toMatchObject({ input: 20 });
    },
  );

  test('forks of a parent that was never seen count its replies once, as its own', async () => {
    const { history, claudeHome } = scratchHistory();
    for (const id of [b, c])
      writeClaude(claudeHome, id, [
        paid('m1', 100, 0, { sessionId: id, requestSessionId: a }),
        paid(id, 5, 1),
      ]);
    expect(await inputs(history)).toEqual({ [a]: 100, [b]: 5, [c]: 5 });
  });

  test('a conversation that went on under another account counts as one', async () => {
    const { history, claudeHome, workHome } = scratchHistory();
    writeClaude(claudeHome, a, [paid('m1', 100), paid('m2', 20, 1)]);
    writeClaude(workHome, a, [paid('m1', 100), paid('m3', 3, 2)]);
    expect(await inputs(history)).toEqual({ [a]: 123 });
  });

  test('subagents count for their conversation and its project, without their copies of its replies', async () => {
    const { history, claudeHome, tokensOf } = scratchHistory();
    const file = writeClaude(claudeHome, a, [paid('m1', 1000)]);
    const folder = join(dirname(file), a, 'subagents');
    writeOld(
      join(folder, 'agent-s1.jsonl'),
      jsonLines([paid('m1', 1000), paid('m2', 200, 1, { cwd: '/tmp' })]),
    );
    writeOld(join(folder, 'workflows', 'run', 'agent-s2.jsonl'), jsonLines([paid('m3', 30, 2)]));
    writeOld(join(dirname(file), 'agent-old.jsonl'), jsonLines([paid('m4', 4, 3, { sessionId: a })]));
    writeOld(join(dirname(file), b, 'subagents', 'agent-s3.jsonl'), jsonLines([paid('m5', 5)]));
    expect(await inputs(history)).toEqual({ [a]: 1234, [b]: 5 });
    expect(await totalsBy(history, 'cwd')).toMatchObject({ [SHOP]: { input: 1239 } });
    expect(await tokensOf('s1')).toMatchObject({ input: 200 });
  });

  test('subagents of two conversations can have one id, since it used to be short', async () => {
    const { history, claudeHome } = scratchHistory();
    for (const id of [a, b]) {
      const file = writeClaude(claudeHome, id, [paid(id, 100)]);
      writeOld(join(dirname(file), id, 'subagents', 'agent-a1b2c3d.jsonl'), jsonLines([paid(`s${id}`, 20)]));
    }
    expect(await inputs(history)).toEqual({ [a]: 120, [b]: 120 });
  });

  test('a reply counts wherever in its line the kind stands', async () => {
    const { history, claudeHome } = scratchHistory();
    const replies = Array.from({ length: 400 }, (_, at) => ({ slug: 'x'.repeat(at), ...paid(`m${at}`, 1) }));
    writeClaude(claudeHome, a, replies);
    expect(await inputs(history)).toEqual({ [a]: 400 });
  });

  test('a reply that is counted while it streams ends with its last figures', async () => {
    const { history, reopen, claudeHome } = scratchHistory();
    const block = (output_tokens: number) =>
      claude.reply('', { id: 'm1', usage: { input_tokens: 7, output_tokens } });
    const file = writeClaude(claudeHome, a, [block(1)]);
    await inputs(history);
    const [start, rest] = jsonLines([block(90)]).split('"usage"');
    appendFileSync(file, start);
    expect(await totalsBy(reopen(), 'sessionId')).toMatchObject({ [a]: { input: 7, output: 1 } });
    appendFileSync(file, `"usage"${rest}`);
    expect(await totalsBy(reopen(), 'sessionId')).toMatchObject({ [a]: { input: 7, output: 90 } });
  });

  test('neither an error message nor what a tool says of usage is a reply', async () => {
    const { history, claudeHome } = scratchHistory();
    const usage = {
      input_tokens: 9,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: 9,
    };
    writeClaude(claudeHome, a, [
      claude.reply('API Error', { id: 'e', model: '<synthetic>', usage: { input_tokens: 0 } }),
      claude.user('done', { toolUseResult: { usage } }),
      { type: 'progress', data: { message: paid('m9', 9) } },
      claude.call('t', 'Write', { usage }),
      paid('m1', 1),
    ]);
    expect(await totalsBy(history, 'model')).toEqual({
      opus: expect.objectContaining({ input: 1, output: 0 }),
    });
  });

  // Only the first is spelt as Claude Code spells it, which is read without parsing.
  test.for([
    ['as recorded', (text: string) => text],
    ['with a BOM and CRLF', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['with spaces', (text: string) => text.replaceAll('":{', '": {').replaceAll('"type":"', '"type": "')],
  ] as const)(
    'a real conversation, its /branch, /clear and --fork-session count the same %s',
    async ([, save]) => {
      const { history, claudeHome } = scratchHistory();
      for (const name of readdirSync(join(FIXTURES, 'usage')))
        writeOld(join(claudeHome, 'projects', 'shop', name), save(fixture(`usage/${name}`)));
      const rows = Object.entries(await totalsBy(history, 'sessionId')).map(
        ([id, { input, output, cost }]) => `${id.slice(0, 4)} ${input} ${output} ${cost?.toFixed(4)}`,
      );
      // A request costs 0.0044. The third conversation has a compaction, which only its cost tells of.
      expect(new Set(rows)).toEqual(
        new Set(['aaaa 2000 40 0.0088', '13ac 1000 20 0.0044', '5d44 2000 40 0.0132', '8e19 1000 20 0.0044']),
      );
    },
  );
});

describe('Codex', () => {
  const turn = (turn_id: string) => codex.event({ type: 'task_started', turn_id });
  const recorded = (response_id: string, input_tokens: number, thread_id?: string) => ({
    type: 'token_usage_record',
    payload: { response_id, thread_id, usage: { input_tokens } },
  });

  test.for([
    [
      'subagents count, and theirs',
      [counted(100, 100)],
      [{ parent_thread_id: a }, counted(20, 20)],
      [{ parent_thread_id: b }, counted(3, 3)],
      { [a]: 123 },
    ],
    [
      "a subagent's inheritance counts once",
      [counted(100, 100)],
      [{ parent_thread_id: a, forked_from_id: a }, counted(120, 20)],
      [{}],
      { [a]: 120 },
    ],
    [
      "an old fork's copied records count once",
      [counted(60, 60), counted(100, 40)],
      [{ parent_thread_id: a, forked_from_id: a }, counted(60, 60), counted(65, 5)],
      [{}],
      { [a]: 105 },
    ],
    [
      'and so do those of its own fork',
      [counted(60, 60)],
      [{ forked_from_id: a }, counted(60, 60), counted(65, 5)],
      [{ forked_from_id: b }, counted(60, 60), counted(65, 5), counted(67, 2)],
      { [a]: 60, [b]: 5, [c]: 2 },
    ],
    [
      'forks that spend the same are two',
      [turn('1'), counted(60, 60)],
      ...['2', '3'].map((id) => [
        { forked_from_id: a },
        turn('1'),
        counted(60, 60),
        turn(id),
        counted(65, 5),
      ]),
      { [a]: 60, [b]: 5, [c]: 5 },
    ],
    [
      'threads that spend the same are two',
      [counted(60, 60)],
      [{}, counted(60, 60)],
      [{}],
      { [a]: 60, [b]: 60 },
    ],
    [
      'a total that begins anew',
      [counted(60, 60), counted(0, 0), counted(7, 7), counted(3, 3)],
      [{}],
      [{}],
      { [a]: 70 },
    ],
    [
      'a reply with a record and a count is one',
      [counted(1, 1), recorded('r1', 60), counted(1, 1), counted(61, 60), counted(66, 5)],
      [{}],
      [{}],
      { [a]: 66 },
    ],
  ] as const)('%s', async ([, own, second, third, expected]) => {
    const { history, codexHome, tokensOf } = scratchHistory();
    writeCodex(codexHome, a, [codex.meta(a), ...own]);
    for (const [id, [meta, ...records]] of [
      [b, second],
      [c, third],
    ] as const)
      writeCodex(codexHome, id, [codex.meta(id, meta), ...records]);
    // One conversation is counted first, from only the files that bear on it.
    const last = Object.keys(expected).at(-1)!;
    expect(await tokensOf(last)).toMatchObject({ input: expected[last] });
    expect(await inputs(history)).toEqual(expected);
  });

  test("a fork that begins by repeating its parent's count has spent none of it", async () => {
    const { history, codexHome } = scratchHistory();
    const parent = writeCodex(codexHome, a, [codex.meta(a), counted(100, 100)]);
    const history_base = { thread_id: a, end_byte_offset: statSync(parent).size };
    writeCodex(codexHome, b, [codex.meta(b, { history_base }), counted(100, 100), counted(105, 5)]);
    expect(await inputs(history)).toEqual({ [a]: 100, [b]: 5 });
  });

  test('and none of it if the parent has been deleted', async () => {
    const { history, codexHome } = scratchHistory();
    const meta = codex.meta(b, { history_base: { thread_id: a, end_byte_offset: 500 } });
    writeCodex(codexHome, b, [meta, counted(100, 100), turn('2'), counted(105, 5)]);
    expect(await inputs(history)).toEqual({ [b]: 5 });
  });

  test('a copied record counts for the thread that it names, though that was never seen', async () => {
    const { history, codexHome } = scratchHistory();
    const meta = codex.meta(b, { forked_from_id: a });
    writeCodex(codexHome, b, [meta, recorded('r1', 60, a), recorded('r2', 5, b)]);
    expect(await inputs(history)).toEqual({ [a]: 60, [b]: 5 });
  });

  test('an old fork of a fork that has been deleted counts its copies once', async () => {
    const { history, codexHome } = scratchHistory();
    const first = [turn(uuid('1')), counted(60, 60)];
    writeCodex(codexHome, a, [codex.meta(a), ...first]);
    const meta = codex.meta(c, { forked_from_id: b });
    writeCodex(codexHome, c, [meta, ...first, turn(uuid('2')), counted(65, 5)], 1);
    expect(await inputs(history)).toEqual({ [a]: 60, [c]: 5 });
  });

  test('a turn that was reverted has been paid for', async () => {
    const { history, codexHome } = scratchHistory();
    const first = writeCodex(codexHome, a, [codex.meta(a), counted(100, 100)]);
    const history_base = { thread_id: a, end_byte_offset: statSync(first).size };
    appendFileSync(first, jsonLines([counted(120, 20)]));
    writeOld(
      rolloutFile(codexHome, `${a}_${b}`, 1),
      jsonLines([codex.meta(a, { history_base }), counted(120, 20)]),
    );
    expect(await inputs(history)).toEqual({ [a]: 140 });
  });

  test('a rollout that is archived counts once', async () => {
    const { history, codexHome } = scratchHistory();
    const file = writeCodex(codexHome, a, [codex.meta(a), counted(1200, 1200)]);
    expect(await inputs(history)).toEqual({ [a]: 1200 });
    mkdirSync(join(codexHome, 'archived_sessions'));
    renameSync(file, join(codexHome, 'archived_sessions', basename(file)));
    expect(await inputs(history)).toEqual({ [a]: 1200 });
  });

  test("the cache's part is taken out of the input, and each reply has the model of its turn", async () => {
    const { history, codexHome } = scratchHistory();
    const context = (model: string) => ({ type: 'turn_context', payload: { model } });
    const total = (input_tokens: number, cached_input_tokens: number, output_tokens: number) =>
      codex.event({
        type: 'token_count',
        info: {
          total_token_usage: {
            input_tokens,
            cached_input_tokens,
            cache_write_input_tokens: 5,
            output_tokens,
          },
        },
      });
    writeCodex(codexHome, a, [
      codex.meta(a),
      context('sol'),
      total(100, 60, 7),
      context('mini'),
      total(300, 250, 9),
    ]);
    expect(await totalsBy(history, 'model')).toMatchObject({
      sol: { input: 35, cacheRead: 60, cacheWrite: 5, output: 7 },
      mini: { input: 10, cacheRead: 190, cacheWrite: 0, output: 2 },
    });
  });
});
