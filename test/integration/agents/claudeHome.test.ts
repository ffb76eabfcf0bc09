import { appendFileSync, mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { findTranscript } from '../../../extension/agents/claude/transcript';
import { createProcesses } from '../../../extension/system/processes';
import { fixture, runningProcess, scratchFolder, uuid } from '../../support/builders';

const [A, B] = [uuid('a'), uuid('b')];
const SAMPLE = JSON.parse(fixture('claude/registry.json'));
const CHAT = fixture('claude/plainChat.jsonl');
const FAILED = fixture('claude/apiError.jsonl');

async function setUp() {
  const folder = scratchFolder();
  const claude = await runningProcess();
  const { pid, start } = claude.id;
  const home = terminalAgentOf('claude').openHome(folder, {
    processes: createProcesses(process.platform),
    platform: process.platform,
  });
  const registryFile = join(folder, 'sessions', `${pid}.json`);

  function write(file: string, text: string): string {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  }
  // The session is older than the sample transcripts, and younger than its process off Linux.
  const times = { startedAt: Date.now(), sessionSince: 0, procStart: String(start) };
  return {
    folder,
    claude,
    home,
    register: (fields = {}) =>
      write(registryFile, JSON.stringify({ ...SAMPLE, ...times, pid, sessionId: A, ...fields })),
    record: (id: string, text: string, project = '-home-dev-code-app') =>
      write(join(folder, 'projects', project, `${id}.jsonl`), text),
    sessions: async () => (await home.scan()).sessions,
  };
}

it.each([0, 1])('finds the newer of two copies of a transcript, when copy %i is stale', async (stale) => {
  const { folder, record } = await setUp();
  const copies = ['-a', '-b'].map((project) => record(A, CHAT, project));
  utimesSync(copies[stale], 1000, 1000);
  expect(await findTranscript(folder, A)).toBe(copies[1 - stale]);
});

describe('scanning a Claude folder', () => {
  it('finds nothing in a folder that Claude has not used', async () => {
    const { home, folder } = await setUp();
    expect(await home.scan()).toMatchObject({ sessions: [], watch: [join(folder, 'sessions')] });
  });

  it('lists sessions in one order, whichever is read first', async () => {
    const { folder, claude, register } = await setUp();
    const other = await runningProcess();
    register();
    const record = {
      ...SAMPLE,
      startedAt: Date.now(),
      sessionId: B,
      pid: other.id.pid,
      procStart: `${other.id.start}`,
    };
    writeFileSync(join(folder, 'sessions', `${other.id.pid}.json`), JSON.stringify(record));
    const processes = createProcesses(process.platform);
    const idsWithSlow = async (slow: number) => {
      const find = (pid: number) => delay(pid === slow ? 50 : 0).then(() => processes.find(pid));
      const { sessions } = await terminalAgentOf('claude')
        .openHome(folder, { processes: { ...processes, find }, platform: process.platform })
        .scan();
      return sessions.map(({ id }) => id);
    };

    const ids = await idsWithSlow(claude.id.pid);
    expect(ids.toSorted()).toEqual([A, B]);
    expect(await idsWithSlow(other.id.pid)).toEqual(ids);
  });

  it('lists a session before its first message, and watches where its transcript appears', async () => {
    const { home, folder, claude, register, record, sessions } = await setUp();
    register();
    const first = await home.scan();
    const owner = { kind: 'interactive', pid: claude.id.pid };
    expect(first.sessions).toMatchObject([
      {
        id: A,
        homeFolder: folder,
        owner,
        cwd: SAMPLE.cwd,
        activity: { state: 'idle' },
        conversation: undefined,
      },
    ]);
    expect(first.watch).toContain(record(A, CHAT));
    expect(await sessions()).toMatchObject([{ conversation: { mode: { fullAccess: false } } }]);
  });

  it('drops a killed session whose file stays behind', async () => {
    const { claude, register, sessions } = await setUp();
    register();
    expect(await sessions()).toHaveLength(1);
    await claude.kill();
    expect(await sessions()).toEqual([]);
  });

  it('keeps a session whose optional fields are missing or of another shape', async () => {
    const { register, sessions } = await setUp();
    register({ procStart: undefined, waitingFor: null, name: 7 });
    expect(await sessions()).toHaveLength(1);
  });

  it('drops a session whose file is removed', async () => {
    const { register, sessions } = await setUp();
    const file = register();
    expect(await sessions()).toHaveLength(1);
    rmSync(file);
    expect(await sessions()).toEqual([]);
  });

  it.each([
    ['a pid that has gone to another process', { procStart: '1', startedAt: 1 }],
    ['no process start, and a pid that is younger than it', { procStart: undefined, startedAt: 1 }],
    ['an id that is a path', { sessionId: '../other' }],
  ])('ignores a file with %s', async (_, fields) => {
    const { register, sessions } = await setUp();
    register(fields);
    expect(await sessions()).toEqual([]);
  });

  it.each(['', '{"pid":1,"sess'])('keeps the last good value of a file caught as %j', async (torn) => {
    const { register, sessions } = await setUp();
    writeFileSync(register(), torn);
    expect(await sessions()).toEqual([]);
    const file = register({ status: 'busy' });
    await sessions();
    writeFileSync(file, torn);
    expect(await sessions()).toMatchObject([{ id: A, activity: { state: 'working' } }]);
  });

  it.each([{ entrypoint: 'sdk-cli' }, { entrypoint: 'claude-vscode' }, { kind: 'bg' }])(
    'lists %j as belonging to no terminal',
    async (fields) => {
      const { register, sessions } = await setUp();
      register(fields);
      expect(await sessions()).toMatchObject([{ id: A, owner: { kind: 'headless' } }]);
    },
  );

  it('follows /clear, and carries nothing over', async () => {
    const { register, record, sessions } = await setUp();
    register();
    record(A, FAILED, '-first-folder');
    expect(await sessions()).toMatchObject([{ id: A, activity: { state: 'error' } }]);
    register({ sessionId: B });
    expect(await sessions()).toMatchObject([{ id: B, activity: { state: 'idle' }, conversation: undefined }]);
  });

  it('reads past a 20 MB line, and waits for the end of a torn one', async () => {
    const { register, record, sessions } = await setUp();
    register();
    const file = record(A, `${CHAT}{"type":"attachment","text":"${'x'.repeat(20e6)}"}\n${FAILED}`);
    expect(await sessions()).toMatchObject([{ activity: { state: 'error' } }]);
    const reply = CHAT.split('\n').find((line) => line.includes('"type":"assistant"')) ?? '';
    appendFileSync(file, reply.slice(0, 50));
    expect(await sessions()).toMatchObject([{ activity: { state: 'error' } }]);
    appendFileSync(file, `${reply.slice(50)}\n`);
    expect(await sessions()).toMatchObject([{ activity: { state: 'idle' } }]);
  });
});

describe('finding a Claude conversation', () => {
  it('goes by id, in any project', async () => {
    const { home, record } = await setUp();
    record(A, CHAT, '-first-folder');
    expect(await home.findConversation(A)).toMatchObject({ mode: { fullAccess: false } });
    expect(await home.findConversation(B)).toBeUndefined();
  });

  it('does not call a transcript gone while a project cannot be read', async () => {
    const { home, folder, record } = await setUp();
    record(A, CHAT);
    symlinkSync('loop', join(folder, 'projects', 'loop'));
    expect(await home.findConversation(A)).toBeDefined();
    await expect(home.findConversation(B)).rejects.toThrow('ELOOP');
  });
});
