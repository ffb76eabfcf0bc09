import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { assertProfileIn } from '../../../extension/attention/accounts/ties';
import { carryConversation } from '../../../extension/history/carry';
import { lastAccountOf } from '../../../extension/launch/lastAccount';
import { withoutCarried } from '../../../extension/history/carriedReadings';
import { readQuotas } from '../../../extension/sessions/quota/readQuotas';
import { agentTerminal, FIXTURES, scratchFolder, uuid } from '../../support/builders';
import {
  claude,
  codex,
  jsonLines,
  rolloutFile,
  writeClaude,
  writeCodex,
  writeOld,
} from '../../support/transcripts';
import { scratchHistory } from './scratchHistory';

const id = uuid('a');
const read = (file: string) => readFileSync(file, 'utf8');
const at = (minute: number) => ({ timestamp: `2026-03-05T10:0${minute}:00.000Z` });
const [one, two, other] = [claude.user('one', at(1)), claude.user('two', at(2)), claude.user('other', at(3))];
const exit = claude.user('<command-name>/exit</command-name>', at(9));
const call = { ...claude.call('c', 'Bash', { command: 'ls' }), ...at(2) };

test.each([
  ['is a start of it', [one], [one, two]],
  ['lacks only a call', [one, claude.userTitle('x')], [one, call]],
  ['was looked at since', [one, exit], [one, two]],
  ['went on too, but earlier', [one, two], [one, other]],
  ['is a start of it, and the clock was set back', [other], [other, one]],
])('a conversation is shown from its latest copy, when a newer file %s', async (_, stale, latest) => {
  const { history, claudeHome, workHome } = scratchHistory();
  writeClaude(workHome, id, latest);
  utimesSync(writeClaude(claudeHome, id, stale), new Date(), new Date());
  expect((await history.list()).sessions.map(({ home }) => home.folder)).toEqual([workHome]);
  expect((await history.find(id)).home.folder).toBe(workHome);
});

test('Claude is carried with its side files, there and back', async () => {
  const { claudeHome, workHome } = scratchHistory();
  const file = writeClaude(claudeHome, id, [one]);
  const sides = [`${id}/subagents/agent-1.jsonl`, `${id}/tool-results/a.txt`].map((name) =>
    join(dirname(file), name),
  );
  sides.push(join(claudeHome, 'file-history', id, 'a@v1'), join(claudeHome, 'tasks', id, '1.json'));
  for (const side of sides) writeOld(side, side);
  const there = (path: string) => path.replace(claudeHome, workHome);
  await carryConversation(id, { agent: 'claude', folder: claudeHome }, workHome, scratchFolder());
  expect([file, ...sides].map(there).map(read)).toEqual([file, ...sides].map(read));
  expect(statSync(there(file)).mode & 0o777).toBe(0o600);

  appendFileSync(there(file), jsonLines([two]));
  appendFileSync(file, jsonLines([exit]));
  await carryConversation(id, { agent: 'claude', folder: workHome }, claudeHome, scratchFolder());
  expect(read(file)).toBe(jsonLines([one, two]));
  const aside = readdirSync(dirname(file)).filter((name) => name.endsWith('.replaced'));
  expect(aside.map((name) => read(join(dirname(file), name)))).toEqual([jsonLines([one, exit])]);
});

test.each([
  ['other turns', [one, two], [one, other]],
  ['more turns', [one], [one, two]],
])('an account that has %s is left as it is', async (_, ours, theirs) => {
  const { claudeHome, workHome } = scratchHistory();
  writeClaude(claudeHome, id, ours);
  writeOld(join(claudeHome, 'file-history', id, 'a@v1'), 'a');
  const file = writeClaude(workHome, id, theirs);
  await expect(
    carryConversation(id, { agent: 'claude', folder: claudeHome }, workHome, scratchFolder()),
  ).rejects.toThrow(file);
  expect([read(file), readdirSync(workHome)]).toEqual([jsonLines(theirs), ['projects']]);
});

test('accounts that share their transcripts need no copy', async () => {
  const { claudeHome, workHome } = scratchHistory();
  const file = writeClaude(claudeHome, id, [one]);
  mkdirSync(workHome);
  symlinkSync(join(claudeHome, 'projects'), join(workHome, 'projects'));
  const { ino, mtimeMs } = statSync(file);
  await carryConversation(id, { agent: 'claude', folder: claudeHome }, workHome, scratchFolder());
  expect(statSync(file)).toMatchObject({ ino, mtimeMs });
});

test("Codex is carried with its subagents, and with as much of a fork's parent as it began with", async () => {
  const { codexHome, workHome } = scratchHistory();
  const [parent, child, stranger] = ['b', 'c', 'd'].map((each) => uuid(each));
  const start = [codex.meta(parent), codex.user('shared')];
  writeCodex(codexHome, parent, [...start, codex.user('private')]);
  const base = { thread_id: parent, end_byte_offset: jsonLines(start).length };
  const file = writeCodex(codexHome, id, [codex.meta(id, { history_base: base }), codex.user('forked')]);
  writeCodex(codexHome, child, [codex.meta(child, { parent_thread_id: id })]);
  writeCodex(codexHome, stranger, [codex.meta(stranger)]);
  const carry = () => carryConversation(id, { agent: 'codex', folder: codexHome }, workHome, scratchFolder());
  await carry();
  expect([id, parent].map((each) => read(rolloutFile(workHome, each)))).toEqual([
    read(file),
    jsonLines(start),
  ]);
  expect([child, stranger].map((each) => existsSync(rolloutFile(workHome, each)))).toEqual([true, false]);

  // Its databases point into its files, so one that differs is never replaced.
  appendFileSync(rolloutFile(workHome, id), jsonLines([codex.event({ type: 'there' })]));
  appendFileSync(file, jsonLines([codex.event({ type: 'here' })]));
  await expect(carry()).rejects.toThrow('another version');
  writeOld(rolloutFile(codexHome, `${id}_${uuid('e')}`, 1), read(file));
  await expect(carry()).rejects.toThrow('rewound');
});

test("a carried rollout's readings stay with the account that they were of", async () => {
  const { root, codexHome, workHome } = scratchHistory();
  const count = (used_percent: number, ahead: number) => ({
    ...codex.event({
      type: 'token_count',
      info: { total_token_usage: { total_tokens: used_percent } },
      rate_limits: { primary: { used_percent, window_minutes: 300 } },
    }),
    timestamp: new Date(Date.now() + ahead).toISOString(),
  });
  const [own, child] = [uuid('b'), uuid('c')];
  writeCodex(workHome, own, [codex.meta(own), count(10, -9000)]);
  writeCodex(codexHome, child, [codex.meta(child, { parent_thread_id: id }), count(99, -2000)]);
  writeCodex(codexHome, id, [codex.meta(id), count(100, -1000)]);
  const homes = [codexHome, workHome].map((folder) => ({ agent: 'codex', folder }));
  const used = async () =>
    (await readQuotas(homes, root, (error) => expect.fail(String(error)))).map((each) => each.usedPercent);
  await carryConversation(id, homes[0], workHome, root);
  expect(await used()).toEqual([100, 10]);
  appendFileSync(rolloutFile(workHome, id), jsonLines([count(11, 1)]));
  expect(await used()).toEqual([100, 11]);
});

test('a thread that was rewound after its move is not taken back by the turns that it gave up', async () => {
  const { root, codexHome, workHome, homes, history } = scratchHistory();
  const said = (text: string, day: number) => ({
    ...codex.user(text),
    timestamp: `2020-01-0${day}T10:00:00Z`,
  });
  const start = [codex.meta(id), said('one', 1)];
  for (const home of [codexHome, workHome]) writeCodex(home, id, [...start, said('two', 2)]);
  const history_base = { thread_id: id, end_byte_offset: jsonLines(start).length };
  writeOld(rolloutFile(workHome, `${id}_${uuid('e')}`, 1), jsonLines([codex.meta(id, { history_base })]));
  const folders = [codexHome, workHome];
  const facts = { folders, archiveIn: terminalAgentOf('codex').openArchive, userHome: root };
  for (const home of folders)
    expect(await lastAccountOf(agentTerminal('api', { agent: 'codex', home }), id, facts)).toEqual({
      folder: workHome,
    });
  homes.push({ agent: 'codex', folder: workHome });
  expect((await history.find(id)).home.folder).toBe(workHome);
});

test('a note of a carried session opens in its first format', async () => {
  const readings = [1798803000000, 1798803000001].map((at) => ({ sessionId: uuid('b'), at, windows: [] }));
  const reader = withoutCarried({ read: async () => ({ readings }) }, join(FIXTURES, 'stored', 'quota-v1'));
  expect((await reader.read([])).readings).toEqual([readings[1]]);
});

test('Codex does not go to an account that lacks its profile', async () => {
  const { workHome } = scratchHistory();
  const terminal = agentTerminal('api', { agent: 'codex', flags: ['--profile=careful'] });
  const file = join(workHome, 'careful.config.toml');
  await expect(assertProfileIn(workHome, terminal)).rejects.toThrow(file);
  writeOld(file, '');
  await expect(assertProfileIn(workHome, terminal)).resolves.toBeUndefined();
});
