import { readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIXTURES, fixture, uuid } from '../../support/builders';
import { codex, jsonLines, rolloutFile, SHOP, writeCodex, writeOld } from '../../support/transcripts';
import { scratchHistory } from './scratchHistory';

const [id, other] = [uuid('a'), uuid('b')];
const turn = (word: string) => [codex.item('user', word), codex.user(word), codex.reply(`${word}!`)];
const saidIn = (...words: string[]) => words.flatMap((word) => [`user: ${word}`, `assistant: ${word}!`]);
const oldMeta = codex.meta(id, { history_mode: undefined });

test.for([
  ['today', fixture('codex/plainChat.jsonl'), ['user: hello there', 'assistant: Mock reply to: hello there']],
  [
    'the legacy mode',
    fixture('codex/legacy.jsonl'),
    ['user: hello legacy', 'assistant: Mock reply to: hello legacy'],
  ],
  [
    'a version without events',
    jsonLines([
      oldMeta,
      codex.item('user', '<environment_context>x</environment_context>'),
      codex.item('user', 'one'),
      codex.item('assistant', 'one!'),
    ]),
    saidIn('one'),
  ],
  [
    'a version with events for prompts alone',
    jsonLines([
      oldMeta,
      codex.event({ type: 'user_message', message: 'one' }),
      codex.item('user', 'one'),
      codex.item('assistant', 'one!'),
    ]),
    saidIn('one'),
  ],
  [
    'a version without envelopes',
    jsonLines([
      { id },
      codex.item('user', 'one').payload,
      { record_type: 'state' },
      codex.item('assistant', 'one!').payload,
    ]),
    saidIn('one'),
  ],
] as const)('each message counts once in a rollout of %s', async ([, text, messages]) => {
  const { said, codexHome } = scratchHistory();
  writeOld(rolloutFile(codexHome, id), text);
  expect(await said(id)).toEqual(messages);
});

test('a compressed rollout reads as the plain one does, from either end', async () => {
  const { entries, history, codexHome } = scratchHistory();
  writeOld(rolloutFile(codexHome, id), fixture('codex/plainChat.jsonl'));
  writeOld(
    `${rolloutFile(codexHome, other)}.zst`,
    readFileSync(join(FIXTURES, 'codex', 'plainChat.jsonl.zst')),
  );
  expect(await entries(other)).toEqual(await entries(id));
  expect(await entries(other, { backwards: true })).toEqual((await entries(id)).reverse());
  expect((await history.list()).sessions.map(({ title }) => title)).toEqual(['hello there', 'hello there']);
});

test('a damaged compressed rollout is named, and hides no other', async () => {
  const { history, codexHome } = scratchHistory();
  writeCodex(codexHome, id, [codex.meta(id), ...turn('one')]);
  const damaged = writeOld(
    `${rolloutFile(codexHome, other)}.zst`,
    'this is not Zstandard, whatever its name says',
  );
  expect(await history.list()).toMatchObject({
    sessions: [{ title: 'one' }],
    problems: [expect.stringContaining(damaged)],
  });
});

function forkedHistory() {
  const parts = scratchHistory();
  const shared = [codex.meta(other), ...turn('one')];
  const base = writeCodex(parts.codexHome, other, [...shared, ...turn('left behind')]);
  const history_base = { thread_id: other, end_byte_offset: Buffer.byteLength(jsonLines(shared)) };
  return { ...parts, base, history_base };
}

test('a fork begins with what it shares with its origin', async () => {
  const { said, entries, history, codexHome, history_base } = forkedHistory();
  writeCodex(codexHome, id, [codex.meta(id, { history_base }), ...turn('two')]);
  expect(await said(id)).toEqual(saidIn('one', 'two'));
  expect(await entries(id, { backwards: true })).toEqual((await entries(id)).reverse());
  expect(await history.find(id)).toMatchObject({ title: 'one', cwd: SHOP });
});

test('a fork whose origin is gone says so', async () => {
  const { entries, codexHome, history_base, base } = forkedHistory();
  writeCodex(codexHome, id, [codex.meta(id, { history_base }), ...turn('two')]);
  rmSync(base);
  expect(await entries(id)).toMatchObject([
    { failed: true, text: expect.stringContaining(other) },
    { text: 'two' },
    { text: 'two!' },
  ]);
});

test('a reverted thread is listed once, without what was taken back', async () => {
  const { said, history, codexHome, history_base } = forkedHistory();
  expect(await said(other)).toEqual(saidIn('one', 'left behind'));
  writeOld(
    rolloutFile(codexHome, `${other}_${id}`, 1),
    jsonLines([codex.meta(other, { history_base }), ...turn('two')]),
  );
  expect(await said(other)).toEqual(saidIn('one', 'two'));
  expect((await history.list()).sessions).toHaveLength(1);
});

test('a new name shows although the rollout has not changed', async () => {
  const { history, reopen, codexHome } = scratchHistory();
  writeCodex(codexHome, id, [codex.meta(id), ...turn('one')]);
  await history.list();
  const names = ['First', 'Second'].map((thread_name) => ({ id, thread_name }));
  writeOld(join(codexHome, 'session_index.jsonl'), jsonLines(names));
  expect((await reopen().list()).sessions).toMatchObject([{ title: 'Second' }]);
});

test('a subagent names its parent and is not listed', async () => {
  const { history, codexHome } = scratchHistory();
  const source = { subagent: { thread_spawn: { parent_thread_id: other } } };
  const file = writeCodex(codexHome, id, [codex.meta(id, { source }), ...turn('one')]);
  expect(await history.find(id)).toMatchObject({
    parentId: other,
    transcript: { modifiedAt: statSync(file).mtimeMs },
  });
  expect((await history.list()).sessions).toEqual([]);
});

test('tokens are the last running total', async () => {
  const { tokensOf, history, codexHome } = scratchHistory();
  const count = (input_tokens: number) =>
    codex.event({
      type: 'token_count',
      info: {
        total_token_usage: { input_tokens, output_tokens: 5 },
        last_token_usage: { input_tokens: 40, output_tokens: 2 },
        model_context_window: 1000,
      },
    });
  writeCodex(codexHome, id, [
    codex.meta(id),
    ...turn('one'),
    count(50),
    count(90),
    count(90),
    codex.event({ type: 'token_count', info: null }),
  ]);
  const session = (await history.find(id))!;
  expect(await tokensOf(id)).toMatchObject({ input: 90, output: 5 });
  expect(session.context).toEqual({ used: 42, window: 1000 });
});

test('a review is a subagent too, although it names no parent', async () => {
  const { history, codexHome } = scratchHistory();
  writeCodex(codexHome, id, [codex.meta(id, { source: { subagent: 'review' } }), ...turn('one')]);
  expect((await history.list()).sessions).toEqual([]);
});

test('a year that was moved to another disk is followed', async () => {
  const { history, codexHome, root } = scratchHistory();
  writeCodex(codexHome, id, [codex.meta(id), ...turn('one')]);
  renameSync(join(codexHome, 'sessions', '2026'), join(root, 'moved'));
  symlinkSync(join(root, 'moved'), join(codexHome, 'sessions', '2026'));
  symlinkSync(join(root, 'moved'), join(root, 'moved', '03', '04', '05'));
  expect(await history.list()).toMatchObject({ sessions: [{ title: 'one' }], problems: [] });
});
