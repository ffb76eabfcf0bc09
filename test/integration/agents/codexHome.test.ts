import { refuseListing } from '../faults/machine';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';
import { createProcesses } from '../../../extension/system/processes';
import { fixture, runningProcess, scratchFolder, uuid } from '../../support/builders';

const [A, B] = [uuid('a'), uuid('b')];
const CHAT = fixture('codex/plainChat.jsonl');
const SUBAGENT = fixture('codex/subagent.jsonl');
const MID_TURN = `${CHAT.split('\n').slice(0, 2).join('\n')}\n`;
/** Before every turn of the sample rollouts. */
const LOADED_AT = new Date(2020, 0, 1, 12);

function setUp() {
  const folder = scratchFolder();
  const locks = join(folder, 'thread-writer-locks');
  const home = terminalAgentOf('codex').openHome(folder, {
    processes: createProcesses(process.platform),
    platform: process.platform,
  });

  /** A process with these arguments that holds the threads' locks. */
  function load(ids: string[], args: string[] = []) {
    mkdirSync(locks, { recursive: true });
    const files = ids.map((id) => join(locks, `${id}.lock`));
    for (const file of files) {
      writeFileSync(file, '');
      utimesSync(file, LOADED_AT, LOADED_AT);
    }
    // With -F each `flock` becomes the next command, so that one process ends up with every lock.
    const lockers = files.flatMap((file) => ['flock', '-F', file]);
    return runningProcess('exec "$@"', [...lockers, 'sh', '-c', 'echo ready; read -r line', ...args]);
  }

  function record(id: string, text: string, { where = 'sessions/2020/01/01', hour = 12, suffix = '' } = {}) {
    mkdirSync(join(folder, where), { recursive: true });
    const file = join(folder, where, `rollout-2020-01-01T${hour}-00-00-${id}.jsonl${suffix}`);
    writeFileSync(file, text);
    return file;
  }
  const sessions = async () => (await home.scan()).sessions.toSorted((a, b) => a.id.localeCompare(b.id));
  return { folder, home, load, record, sessions };
}

describe('scanning a Codex folder', () => {
  it('finds nothing in a folder that Codex has not used', async () => {
    expect(await setUp().sessions()).toEqual([]);
  });

  it('lists a thread from its lock, and reads its rollout once there is one', async () => {
    const { home, folder, load, record, sessions } = setUp();
    const codex = await load([A]);
    const owner = { kind: 'interactive', pid: codex.id.pid };
    expect(await sessions()).toMatchObject([
      { id: A, homeFolder: folder, owner, activity: { state: 'idle' }, conversation: undefined },
    ]);
    const file = record(A, fixture('codex/pendingQuestion.jsonl'));
    expect(await sessions()).toMatchObject([
      { owner, cwd: '/home/dev/proj', activity: { state: 'waiting', on: 'question' }, conversation: {} },
    ]);
    expect((await home.scan()).watch).toContain(file);
  });

  it('drops a killed thread whose lock file and unfinished turn stay behind', async () => {
    const { load, record, sessions } = setUp();
    const codex = await load([A]);
    record(A, MID_TURN, { where: 'sessions/2019/06/30' });
    expect(await sessions()).toMatchObject([{ activity: { state: 'working' } }]);
    await codex.kill();
    expect(await sessions()).toEqual([]);
  });

  it.each([
    [['codex', '--no-daemon'], 'interactive'],
    [['codex', 'app-server', '--listen', 'unix://', '--managed-daemon'], 'daemon'],
    [['codex', 'app-server'], 'headless'],
  ])('takes the owner %j as %s', async (args, kind) => {
    const { load, record, sessions } = setUp();
    await load([A], args);
    record(A, CHAT);
    expect(await sessions()).toMatchObject([{ owner: { kind } }]);
  });

  it('gives the terminal to the parent, although its subagent is newer', async () => {
    const { load, record, sessions } = setUp();
    await load([A, B]);
    record(A, CHAT);
    record(B, SUBAGENT, { hour: 13 });
    expect(await sessions()).toMatchObject([
      { id: A, owner: { kind: 'interactive' } },
      { id: B, owner: { kind: 'headless' } },
    ]);
  });

  it.each([
    ['during a turn is a subagent', MID_TURN, 'headless'],
    ['between turns comes from /new', CHAT, 'interactive'],
  ])('a second thread with a half-written rollout %s', async (_, parent, kind) => {
    const { load, record, sessions } = setUp();
    await load([A, B]);
    record(A, parent);
    record(B, SUBAGENT.slice(0, 100));
    expect(await sessions()).toMatchObject([{ owner: { kind: 'interactive' } }, { owner: { kind } }]);
  });
});

describe('finding a Codex conversation', () => {
  it.each([
    ['of any day', {}, { mode: { fullAccess: false } }],
    ['in the archive', { where: 'archived_sessions' }, { mode: { fullAccess: false } }],
    ['that is compressed', { suffix: '.zst' }, {}],
  ])('finds one %s', async (_, place, conversation) => {
    const { home, record } = setUp();
    record(A, CHAT, place);
    expect(await home.findConversation(A)).toMatchObject(conversation);
    expect(await home.findConversation(B)).toBeUndefined();
  });
});

describe('a day of Codex history that cannot be listed', () => {
  const OLD_DAY = 'sessions/2019/06/30';

  it('hides no other day, and its own threads are not called gone', async () => {
    const { home, folder, load, record, sessions } = setUp();
    await load([A]);
    record(A, CHAT);
    record(B, CHAT, { where: OLD_DAY });
    const mend = refuseListing(join(folder, OLD_DAY), 'EACCES');
    expect(await sessions()).toMatchObject([{ id: A, conversation: {} }]);
    expect(await home.listChoices()).toMatchObject([{ id: A }]);
    expect(await home.findConversation(A)).toBeDefined();
    await expect(home.findConversation(B)).rejects.toThrow('EACCES');
    mend();
    expect(await home.findConversation(B)).toBeDefined();
  });

  it('fails the scan if the cause may pass, so that the next one looks again', async () => {
    const { folder, load, record, sessions } = setUp();
    await load([A]);
    record(A, SUBAGENT, { where: OLD_DAY });
    const mend = refuseListing(join(folder, OLD_DAY), 'EMFILE');
    await expect(sessions()).rejects.toThrow('EMFILE');
    mend();
    expect(await sessions()).toMatchObject([{ id: A, owner: { kind: 'headless' } }]);
  });
});
