// Both ends of the protocol that our plugins speak, in one process.
import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { conversationBehind } from '../../../extension/agents/callers';
import { openMailbox, sendAnswer } from '../../../extension/agents/reporting/letters';
import { Reporter } from '../../../extension/agents/reporting/reporter';
import { Reports } from '../../../extension/agents/reporting/reports';
import { createProcesses } from '../../../extension/system/processes';
import { until } from '../../support/until';

const FACTS = { cwd: '/shop', recorded: true };

function scene() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'aiw-')));
  const [reportsFolder, extrasFolder, folder] = ['.ai-workspace/reports/mine', 'kit', 'home'].map((name) =>
    join(root, name),
  );
  const settings = {
    agentLabel: 'Mine',
    reportsFolder,
    extrasFolder,
    homeVariable: 'MINE',
    defaultHome: folder,
  };
  const delivered: string[] = [];
  const reporter = new Reporter({ ...settings, servers: [] }, (text) => delivered.push(text));
  onTestFinished(() => {
    reporter.close();
    rmSync(root, { recursive: true });
  });
  const parts = { processes: createProcesses(process.platform), platform: process.platform, reportsFolder };
  const scan = async (home = folder) => {
    await Promise.resolve();
    return new Reports({ agent: 'mine', folder: home }, parts).scan();
  };
  const shown = async () => (await scan()).sessions[0];
  const inboxOf = (sessionId: string) => openMailbox({ extrasFolder, sessionId });
  reporter.show('one', FACTS, { state: 'idle' });
  return { root, reporter, settings, reportsFolder, extrasFolder, delivered, scan, shown, inboxOf };
}

test('a report gives the session on the screen, its status, and those that it has left', async () => {
  const { root, reporter, scan, shown } = scene();
  expect(await shown()).toMatchObject({
    id: 'one',
    owner: { pid: process.pid },
    activity: { state: 'idle' },
  });

  reporter.does({ state: 'working' });
  reporter.asks('a', { on: 'question', details: { text: 'Why?' } });
  expect(await shown()).toMatchObject({
    activity: { state: 'waiting', on: 'question' },
    requests: [{ details: { text: 'Why?' }, canAnswer: false }],
  });
  reporter.settled('a');
  expect(await shown()).toMatchObject({ activity: { state: 'working' }, requests: [] });

  reporter.show('two', { ...FACTS, recorded: false }, { state: 'idle' });
  expect(await scan()).toMatchObject({
    sessions: [{ id: 'two', conversation: undefined }],
    left: { one: expect.any(Number) },
  });
  expect(await scan(join(root, 'other'))).toMatchObject({ sessions: [], otherHomes: [join(root, 'home')] });
  const origin = { env: {}, userHome: root, parentPid: process.pid };
  expect(await conversationBehind(origin)).toEqual({ agentLabel: 'Mine', id: 'two' });
});

test('of several sessions in one agent, a tool call is that of the one that its server was started for', async () => {
  const { root, reportsFolder, scan } = scene();
  await scan();
  const report = JSON.parse(readFileSync(join(reportsFolder, readdirSync(reportsFolder)[0]), 'utf8'));
  const older = { ...report, writer: { pid: 1, startedAt: 1 }, shown: { ...report.shown, id: 'older' } };
  writeFileSync(join(reportsFolder, '1-1.json'), JSON.stringify(older));

  const origin = { env: { SESSION: 'older' }, userHome: root, parentPid: process.pid };
  expect(await conversationBehind(origin)).toMatchObject({ id: 'older' });
});

test('a report whose pid has gone to another process proves nothing, hides no other, and is deleted in time', async () => {
  const { reportsFolder, scan } = scene();
  await scan();
  const report = JSON.parse(readFileSync(join(reportsFolder, readdirSync(reportsFolder)[0]), 'utf8'));
  const writer = { pid: process.pid, startedAt: 1, procStart: '1' };
  const stale = join(reportsFolder, '1-1.json');
  writeFileSync(stale, JSON.stringify({ ...report, writer, shown: { ...report.shown, id: 'old' } }));
  writeFileSync(join(reportsFolder, '2-2.json'), '{"pid":');

  expect(await scan()).toMatchObject({ sessions: [{ id: 'one' }], left: { old: expect.any(Number) } });
  utimesSync(`${stale}.ended`, 1, 1);
  await scan();
  expect(readdirSync(reportsFolder).filter((name) => name.startsWith('1-1.'))).toEqual([]);
});

test('an agent that died at rest explains no later write, and what it left half written is deleted', async () => {
  const { reportsFolder, scan } = scene();
  await scan();
  const [own] = readdirSync(reportsFolder);
  const report = JSON.parse(readFileSync(join(reportsFolder, own), 'utf8'));
  const writer = { pid: process.pid, startedAt: 1, procStart: '1' };
  for (const name of ['1-1.json', '1-1.json.part', '2-2.json.ended']) {
    writeFileSync(join(reportsFolder, name), JSON.stringify({ ...report, writer }));
    utimesSync(join(reportsFolder, name), 1000, 1000);
  }

  expect((await scan()).left).toEqual({ one: 1_000_000 });
  expect(readdirSync(reportsFolder).sort()).toEqual(['1-1.json', '1-1.json.ended', own].sort());
});

test('a message is taken once, at rest and in its own conversation, and until then can be taken back', async () => {
  const { reporter, delivered, inboxOf } = scene();
  reporter.does({ state: 'working' });
  await inboxOf('one').put('a', 'withdrawn');
  await inboxOf('one').put('b', 'kept');
  await inboxOf('two').put('c', 'for another');
  expect(await inboxOf('one').withdraw('a')).toBe(true);

  reporter.does({ state: 'idle' });
  await until('the message', () => delivered.length > 0);
  expect([await inboxOf('one').withdraw('b'), await inboxOf('two').withdraw('c')]).toEqual([false, true]);
  expect(delivered).toEqual(['kept']);
});

test('an answer counts only if the agent took it', async () => {
  const { reporter, extrasFolder, shown } = scene();
  const given = [];
  reporter.asks('a', {
    on: 'permission',
    details: {},
    answer: async (decision) => (given.push(decision), reporter.settled('a'), true),
  });
  reporter.asks('b', { on: 'permission', details: {}, answer: () => Promise.reject(new Error('404')) });
  const [a, b] = (await shown()).requests.map(({ id }) => id);

  const both = await Promise.all([a, a].map((id) => sendAnswer(extrasFolder, id, { kind: 'allow' })));
  expect(both.sort()).toEqual([false, true]);
  expect(given).toEqual([{ kind: 'allow' }]);
  expect(await sendAnswer(extrasFolder, b, { kind: 'allow' })).toBe(false);

  reporter.close();
  await expect(sendAnswer(extrasFolder, b, { kind: 'allow' })).rejects.toThrow('Your answer was not sent.');
  expect(readdirSync(join(extrasFolder, 'mailbox'))).toEqual([]);
});

test.each([
  ['in a turn', () => ({ state: 'working' }), true],
  ['having just stopped it', () => ({ state: 'idle', stoppedAt: Date.now() }), true],
  ['long after a stop', () => ({ state: 'idle', stoppedAt: Date.now() - 60_000 }), false],
  ['at rest', () => ({ state: 'idle' }), false],
])('the next process can tell whether a plugin was unloaded in a turn: %s', (_, doing, expected) => {
  const { reporter, settings } = scene();
  const endedInTurn = (promptedAt: number, then = () => undefined) => {
    const next = new Reporter({ ...settings, servers: [] }, () => undefined);
    next.show('one', FACTS, { state: 'idle' });
    const answer = next.wasEndedInTurn(promptedAt);
    then(next);
    next.close();
    return answer;
  };
  const promptedAt = Date.now();
  reporter.does(doing());
  reporter.close();

  expect(endedInTurn(Date.now() + 1)).toBe(false);
  const hasAnotherTurn = (next) => ['working', 'idle'].forEach((state) => next.does({ state }));
  expect(endedInTurn(promptedAt, hasAnotherTurn)).toBe(expected);
  expect(endedInTurn(promptedAt)).toBe(false);
});

test("another machine's report is no session here though its pid fits, and is left for that machine to end", async () => {
  const { root, reportsFolder, scan } = scene();
  await scan();
  const [name] = readdirSync(reportsFolder);
  const report = JSON.parse(readFileSync(join(reportsFolder, name), 'utf8'));
  const origin = { ...report.origin, machine: 'build-2', machineId: 'theirs', bootId: 'theirs' };
  writeFileSync(join(reportsFolder, name), JSON.stringify({ ...report, origin }));

  expect(await scan()).toMatchObject({ sessions: [], elsewhere: { one: expect.any(Number) } });
  expect(readdirSync(reportsFolder)).toEqual([name]);
  expect(await conversationBehind({ env: {}, userHome: root, parentPid: process.pid })).toBeUndefined();

  writeFileSync(join(reportsFolder, `${name}.ended`), '');
  expect((await scan()).elsewhere).toEqual({});
});
