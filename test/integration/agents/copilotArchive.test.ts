import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { agentOf, type Bookmark, type Pass } from '../../../extension/agents';
import { Alphabet, textOf } from '../../../extension/changes/separate/lines';
import { stepsOf } from '../../../extension/changes/separate/steps';
import { takeOut } from '../../../extension/changes/separate/takeOut';
import { doneIn } from '../../../extension/changes/turns';
import { paced } from '../../../extension/system/pace';
import { totalOf } from '../../../shared/usage';
import { scratchFolder } from '../../support/builders';
import { event, recorded, writeCopilot } from '../../support/copilotEvents';
import { jsonLines, SHOP, writeOld } from '../../support/transcripts';

/** The session of the fixture `dialogs`, of which `fork` is a fork. */
const PARENT = '11111111-1111-4111-8111-111111111114';
const FORK = 'e6e0b3e8-74b9-4cc3-9a1f-d6d2e7de5dc0';

const prompt = (content: string, more = {}) => event('user.message', { content, ...more });
const run = (toolCallId: string, envelope = {}) =>
  event('tool.execution_start', { toolCallId, toolName: 'bash', arguments: { command: 'make' } }, envelope);

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

async function setUp(events: string | readonly unknown[], id = PARENT, workspace?: string) {
  const home = scratchFolder();
  const file = writeCopilot(home, id, events, workspace);
  const archive = agentOf('copilot').openArchive(home);
  const transcript = (await archive.find(id))!;
  const follower = await archive.followDeeds!(transcript, 'whole');
  const done = async () => doneIn(await follower.read(transcript, true));
  return { home, file, archive, transcript, done };
}

/** As it would be read while it grows, by a line at a time. */
async function lineByLine<Part>(file: string, text: string, read: (from?: Bookmark) => Promise<Pass<Part>>) {
  writeFileSync(file, '');
  const parts: (Part & { bookmark: Bookmark })[] = [];
  for (const line of text.split(/(?<=\n)/)) {
    appendFileSync(file, line);
    const bookmark = parts.at(-1)?.bookmark;
    parts.push(
      ...(await all((await read(bookmark && (JSON.parse(JSON.stringify(bookmark)) as Bookmark))).findings)),
    );
  }
  return parts;
}

describe("listing Copilot's sessions", () => {
  it('has folders with events and earlier single files, whatever else lies there', async () => {
    const { home, archive } = await setUp([prompt('Hi')], 'both');
    const state = join(home, 'session-state');
    for (const id of ['both', 'flat']) writeOld(join(state, `${id}.jsonl`), jsonLines([prompt('Old')]));
    writeOld(join(state, 'unspoken', 'workspace.yaml'), 'name: x');
    writeOld(join(state, 'notes.txt'), '');
    symlinkSync('loop', join(state, 'loop'));

    const { transcripts, problems } = await archive.list();
    const titles = await Promise.all(
      transcripts.map(async (each) => [each.id, (await archive.label(each)).title]),
    );
    expect(Object.fromEntries(titles)).toEqual({ both: 'Hi', flat: 'Old' });
    expect(problems).toEqual([expect.stringContaining('loop')]);
    expect(await archive.find('../session-state/both')).toBeUndefined();
  });

  it('follows a rename, which changes no event', async () => {
    const { file, archive, transcript } = await setUp(
      recorded('dialogs'),
      PARENT,
      'name: Made up\nuser_named: false',
    );
    expect(await archive.label(transcript)).toMatchObject({
      title: 'Made up',
      cwd: SHOP,
      branch: 'main',
      blank: false,
    });
    writeFileSync(
      join(dirname(file), 'workspace.yaml'),
      '\uFEFFname: Mine\r\nuser_named: true\r\ncwd: /moved\r\n',
    );
    expect((await archive.restat(transcript))?.stamp).not.toBe(transcript.stamp);
    expect(await archive.label(transcript)).toMatchObject({
      title: 'Mine',
      name: 'Mine',
      autoTitle: 'first: "hello" # there',
      cwd: '/moved',
    });
  });

  it('takes our envelope off a name that is the first prompt', async () => {
    const sent = 'The user typed this reply in X.\n\nGo on\n\nmessage_id: a-1';
    const { archive, transcript } = await setUp(
      [prompt(sent)],
      PARENT,
      `name: ${JSON.stringify(sent)}\nuser_named: false`,
    );
    expect((await archive.label(transcript)).title).toBe('Go on');
  });

  it('tells a blank session from a damaged one', async () => {
    const { file, archive, transcript } = await setUp([event('session.start'), event('session.shutdown')]);
    expect((await archive.label(transcript)).blank).toBe(true);
    writeFileSync(file, 'junk\n');
    await expect(archive.label(transcript)).rejects.toThrow('no JSON');
  });

  it('infers life only for a session with neither a lock nor an exit', async () => {
    const { home, archive } = await setUp([prompt('Old')], 'quiet');
    const now = { timestamp: new Date().toISOString() };
    const said = event('user.message', { content: 'Hi' }, now);
    for (const [id, events] of Object.entries({
      open: [said],
      locked: [said],
      left: [said, event('session.shutdown')],
    }))
      writeFileSync(writeCopilot(home, id, ''), jsonLines(events));
    writeFileSync(join(home, 'session-state', 'locked', 'inuse.7.lock'), '7');
    const live = async () => (await archive.scanLive(Date.now(), () => archive.list())).sessions;
    expect(await live()).toMatchObject([{ id: 'open', inferred: true }]);
    mkdirSync(join(home, 'session-state', '.session-operation-locks'));
    expect(await live()).toEqual([]);
  });
});

describe('reading a Copilot session', () => {
  it('has dialogs, refusals, escapes and errors, the same from either end', async () => {
    const { archive, transcript } = await setUp(recorded('dialogs'));
    const entries = await all(archive.read(transcript, { detailed: true }));
    expect(entries.filter((entry) => 'via' in entry)).toMatchObject([
      { role: 'assistant', text: 'Which?\n- A\n- B' },
      { role: 'user', text: '!echo mine', via: 'command' },
      { role: 'assistant', text: 'Which one?\n\nColour\n- red\n- blue' },
      { role: 'user', text: 'red' },
      { role: 'user', text: 'not so' },
    ]);
    expect(entries.filter((entry) => entry.kind === 'result' && entry.failed)).toMatchObject([
      { outcome: 'refused' },
      { text: expect.stringContaining('structured') as string },
      { callId: '', text: '400 Scripted failure' },
      { outcome: 'refused', text: '' },
    ]);
    expect((await all(archive.read(transcript, { detailed: true, backwards: true }))).reverse()).toEqual(
      entries,
    );
    expect(await all(archive.read(transcript, { messagesOnly: true }))).toEqual(
      entries.filter(({ kind }) => kind === 'message'),
    );
  });

  it("shows edits and commands, and leaves a subagent's events out", async () => {
    const { archive, transcript } = await setUp(recorded('edits'));
    const entries = await all(archive.read(transcript, { detailed: true }));
    const results = entries.filter((entry) => entry.kind === 'result');
    expect(results[1]?.act?.files).toMatchObject([
      { path: `${SHOP}/cart.txt`, hunks: '@@ -17 +17 @@\n line 17\n line 18\n line 19\n-line 20\n+end' },
    ]);
    expect(results).toContainEqual(expect.objectContaining({ text: 'hi', exitCode: 3, failed: true }));
    expect(results).toContainEqual(expect.objectContaining({ outcome: 'running' }));
    const messages = entries.flatMap((entry) => (entry.kind === 'message' ? entry.text : []));
    expect(messages.slice(0, 2)).toEqual(['PLAY odd', 'Played odd.']);
    expect(JSON.stringify(entries)).not.toContain('sub.txt');
  });

  it('tells the model, the context and the call that is open', async () => {
    const usage = {
      model: 'm',
      inputTokens: 100,
      cacheReadTokens: 60,
      outputTokens: 5,
      maxPromptTokens: 1000,
    };
    const { file, archive, transcript } = await setUp([
      event('session.usage_record', { usage }),
      run('a'),
      event(
        'session.usage_record',
        { usage: { ...usage, model: 'small', inputTokens: 7 } },
        { agentId: 's' },
      ),
    ]);
    expect(await archive.progress(transcript)).toEqual({
      model: 'm',
      context: { used: 105, window: 1000 },
      doing: 'Run make',
    });
    appendFileSync(
      file,
      jsonLines([event('abort'), event('session.compaction_complete', { postCompactionTokens: 20 })]),
    );
    expect(await archive.progress(transcript)).toEqual({ model: 'm', context: { used: 20, window: 1000 } });
  });

  it.each([
    ['edits', ['cart.txt', 'new.txt', 'sub.txt'], ['echo ok', 'echo sub']],
    ['olderEdits', ['cart.txt', 'new.txt'], []],
  ])('finds the files and commands of %s, also by a line at a time', async (name, files, commands) => {
    const { file, archive, transcript } = await setUp(recorded(name));
    const texts = (await all((await archive.sift(transcript, undefined)).findings)).flatMap(
      (part) => part.texts,
    );
    const of = (kind: string) => texts.flatMap((each) => (each.kind === kind ? each.text : []));
    expect(of('file')).toEqual(expect.arrayContaining(files.map((each) => `${SHOP}/${each}`)));
    expect(of('file')).not.toContain(`${SHOP}/old.txt`);
    expect(of('command')).toEqual(expect.arrayContaining(commands));
    expect(of('user')).not.toContain('PLAY sub');
    const parts = await lineByLine(file, recorded(name), (from) => archive.sift(transcript, from));
    expect(parts.flatMap((part) => part.texts)).toEqual(expect.arrayContaining(texts));
  });
});

describe('what a Copilot session has spent', () => {
  it.each([
    ['each request and a compaction', 'dialogs', 13],
    ["a subagent's requests", 'edits', 3],
    ['the totals of each run, and a compaction', 'olderEdits', 24],
    ['totals that go on across runs', 'olderTotals', 2],
  ])('counts %s', async (_, name, requests) => {
    const { file, archive, transcript } = await setUp('');
    const reader = await archive.readSpending();
    const parts = await lineByLine(file, recorded(name), (from) => reader.read(transcript, from));
    expect(totalOf(parts.flatMap(({ replies }) => replies))).toMatchObject({
      input: 300 * requests,
      cacheRead: 900 * requests,
      output: 34 * requests,
    });
  });

  it("knows a fork's copies as its parent's", async () => {
    const { home, archive, transcript } = await setUp(recorded('fork'), FORK);
    writeCopilot(home, PARENT, recorded('dialogs'));
    writeCopilot(home, 'other', recorded('edits'));
    const reader = await archive.readSpending();
    const { transcripts } = await reader.list(transcript);
    const [fork = [], parent = [], ...others] = await Promise.all(
      transcripts.map(async (each) =>
        (await all((await reader.read(each, undefined)).findings)).flatMap((part) => part.replies),
      ),
    );
    expect(others).toEqual([]);
    expect(fork.slice(0, -1)).toEqual(parent.map((reply) => ({ ...reply, askedBy: PARENT })));
    expect(fork.at(-1)?.askedBy).toBeUndefined();
  });
});

describe('what a Copilot session has done', () => {
  const numbered = (count: number, end = '\n') =>
    Array.from({ length: count }, (_, at) => `line ${at + 1}${end}`).join('');
  const CART = numbered(20);

  it.each([
    [
      'edits',
      'cart.txt',
      CART,
      CART.replace('line 3', 'line three').replace('line 10', 'ten').replace('line 20', 'end'),
    ],
    [
      'edits',
      'crlf.txt',
      numbered(8, '\r\n'),
      numbered(8, '\r\n').replace('line 3\r\nline 4', 'x\r\ny\r\nz'),
    ],
    ['edits', 'noeol.txt', 'a\nb\nc', 'a\nb\nC\n'],
    ['edits', 'eol.txt', 'a\nb\n', 'a\nb'],
    ['edits', 'tabs.txt', '\ta\n\t\tb\n-- c\n', '\ta\n\t\tB\n-- c\n'],
    ['edits', 'sp ace é.txt', 'a\n', ''],
    ['edits', 'new2.txt', undefined, 'a\r\nb'],
    ['edits', 'sub.txt', undefined, 's\n'],
    ['patches', 'cart.txt', CART, CART.replace('line 2', 'two').replace('line 18', 'eighteen')],
    ['patches', 'mv.txt', numbered(6), numbered(6).replace('line 2', '2')],
    ['patches', 'p1.txt', undefined, 'a\n'],
    ['olderEdits', 'noeol.txt', 'a\nb\nc', 'a\nb\nC\n'],
  ])('can take the %s of %s out again', async (name, path, before, after) => {
    const edits = (await (await setUp(recorded(name))).done()).edits.filter(
      (edit) => edit.path === `${SHOP}/${path}`,
    );
    const alphabet = new Alphabet();
    const { file, outcomes } = await takeOut(
      await stepsOf(edits, {}, alphabet, paced()),
      alphabet.file(after),
      paced(),
    );
    expect(new Set(outcomes.map(({ fate }) => fate))).toEqual(new Set(['out']));
    expect(file && textOf(file)).toBe(before);
  });

  it.each([
    ['edits', ['latin.txt', 'sec.txt']],
    ['patches', ['gone.txt', 'eol.txt']],
  ])('marks as rough those of the %s that are not recorded exactly', async (name, paths) => {
    const { edits } = await (await setUp(recorded(name))).done();
    expect(edits.flatMap(({ isRough, path }) => (isRough ? path : []))).toEqual(
      paths.map((path) => `${SHOP}/${path}`),
    );
    expect(edits.map(({ path }) => path)).not.toContain(`${SHOP}/old.txt`);
  });

  it("takes a deleted file's line ends from the copy that Copilot keeps", async () => {
    const { file, done } = await setUp(recorded('patches'));
    const hash = createHash('sha256').update('x\r\ny\r\n').digest('hex');
    writeOld(join(dirname(file), 'rewind-file-snapshots', 'backups', hash), 'x\r\ny\r\n');
    expect((await done()).edits.find(({ change }) => change === 'delete')).toMatchObject({
      isRough: false,
      hunks: [{ lines: ['-x\r\n', '-y\r\n'] }],
    });
  });

  it("counts no refused command, none of the user's, and nothing that a fork has copied", async () => {
    const parent = await (await setUp(recorded('dialogs'))).done();
    expect(parent.edits).toMatchObject([{ turn: 2 }]);
    expect(parent.turns.map(({ shellCommands }) => shellCommands)).toEqual(Array(9).fill(0));
    expect((await (await setUp(recorded('fork'), FORK)).done()).edits).toEqual([]);
  });

  it("gives a subagent's work to the turn that started it, and forgets what a rewind cuts out", async () => {
    const first = [
      prompt('One'),
      event('subagent.started', {}, { agentId: 's' }),
      prompt('Also', { delivery: 'steering' }),
    ];
    const { file, done } = await setUp([
      ...first,
      prompt('Two'),
      run('a', { agentId: 's' }),
      run('b'),
      run('c'),
    ]);
    expect((await done()).turns).toMatchObject([
      { prompt: 'One', shellCommands: 1 },
      { prompt: 'Two', shellCommands: 2 },
    ]);
    renameSync(writeOld(`${file}.new`, jsonLines(first)), file);
    expect((await done()).turns).toMatchObject([{ prompt: 'One', shellCommands: 0 }]);
  });
});
