import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { registerClaude, runningProcess, scratchFolder, uuid } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';
import {
  claude,
  claudeTurns,
  codex,
  jsonLines,
  SHOP,
  writeClaude,
  writeCodex,
  writeOld,
} from '../../support/transcripts';

const [past, thread, live] = [uuid('a'), `ab${uuid('b').slice(2)}`, uuid('c')];
const PROGRAM = [process.execPath, join(PROJECT_ROOT, 'dist', 'cli.cjs')];

function scratchUser() {
  const home = scratchFolder();
  const claudeHome = join(home, '.claude');
  mkdirSync(join(claudeHome, 'sessions'), { recursive: true });
  const usage = { input_tokens: 10, output_tokens: 2 };
  writeClaude(
    claudeHome,
    past,
    [...claudeTurns(1), claude.user('Где корзина?'), claude.reply('here', { usage })],
    1,
  );
  writeCodex(join(home, '.codex'), thread, [codex.meta(thread), codex.user('购物车')], 2);
  const env = { PATH: '/usr/bin:/bin', HOME: home, TZ: 'Asia/Tokyo' };
  const cli = (...args: string[]) =>
    spawnSync(PROGRAM[0], [PROGRAM[1], ...args], { env, cwd: home, encoding: 'utf8' });
  const json = (...args: string[]) => {
    const { status, stdout, stderr } = cli(...args, '--json');
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return JSON.parse(stdout);
  };
  return { home, claudeHome, env, cli, json };
}

describe('sessions', () => {
  test('lists the live ones with their subagents, and with --all the past ones too', async () => {
    const { json, claudeHome } = scratchUser();
    expect(json('sessions')).toEqual([]);
    registerClaude(claudeHome, (await runningProcess()).id, {
      sessionId: live,
      status: 'busy',
      startedAt: 0,
      statusUpdatedAt: Date.now(),
    });
    const child = join(
      writeClaude(claudeHome, live, [claude.user('work')]).replace('.jsonl', ''),
      'subagents',
      'agent-a1.jsonl',
    );
    writeOld(child, jsonLines([claude.user('help')]), 3);

    const running = [
      { id: live, title: 'work', status: 'working' },
      { id: 'a1', parentId: live, status: 'working' },
    ];
    expect(json('sessions')).toMatchObject(running);
    const unsaved = { name: null, workspace: null, unread: false };
    expect(json('sessions', '--all').slice(2)).toEqual([
      {
        agent: 'codex',
        id: thread,
        cwd: SHOP,
        title: '购物车',
        ...unsaved,
        branch: null,
        status: 'ended',
        updatedAt: '2026-03-04T10:02:00.000Z',
      },
      {
        agent: 'claude',
        id: past,
        cwd: SHOP,
        title: 'question 0',
        ...unsaved,
        branch: 'main',
        status: 'ended',
        updatedAt: '2026-03-04T10:01:00.000Z',
      },
    ]);
  });

  test('a process that reports no status is live', async () => {
    const { json, claudeHome } = scratchUser();
    registerClaude(claudeHome, (await runningProcess()).id, { sessionId: live, status: undefined });
    expect(json('sessions')).toMatchObject([{ id: live, cwd: SHOP, title: null, status: 'open' }]);
  });

  test('prints a table in local time', () => {
    expect(scratchUser().cli('sessions', '--all').stdout.split('\n')).toEqual([
      'TITLE       STATUS  SINCE             AGENT   FOLDER          ID',
      `购物车      ended   2026-03-04 19:02  codex   ${SHOP}  ${thread}`,
      `question 0  ended   2026-03-04 19:01  claude  ${SHOP}  ${past}`,
      '',
    ]);
  });

  test('explains a skipped file apart from the results, and still succeeds', () => {
    const { cli, claudeHome } = scratchUser();
    const damaged = writeClaude(claudeHome, uuid('d'), ['rubbish']);
    const { status, stdout, stderr } = cli('sessions', '--all', '--json');
    expect([status, JSON.parse(stdout).length]).toEqual([0, 2]);
    expect(stderr).toContain(damaged);
  });

  test('reads the folders of the variables and of --config-folder', () => {
    const { json, home, env } = scratchUser();
    for (const digit of '12') writeClaude(join(home, digit), uuid(digit), [claude.user(`account ${digit}`)]);
    Object.assign(env, { CLAUDE_CONFIG_DIR: join(home, '1') });
    expect(json('sessions', '--all', '--config-folder', '2')).toHaveLength(4);
  });
});

describe('show', () => {
  test('gives the tokens and the messages, for an id in any case or cut short', () => {
    const { json } = scratchUser();
    expect(json('show', past).messages).toHaveLength(4);
    expect(json('show', past, '--last', '0').messages).toEqual([]);
    expect(json('show', 'AAA', '--last', '2')).toMatchObject({
      id: past,
      tokens: { input: 10, output: 2 },
      messages: [
        { role: 'user', text: 'Где корзина?' },
        { role: 'assistant', text: 'here' },
      ],
    });
  });

  test("finds a session although another agent's folder cannot be read", () => {
    const { json, home } = scratchUser();
    writeOld(join(home, '.bob', 'db', 'bob.db'), 'not a database');
    expect(json('show', 'aa')).toMatchObject({ id: past });
  });

  test('ends quietly when its reader has seen enough', () => {
    const { env, claudeHome } = scratchUser();
    writeClaude(claudeHome, past, claudeTurns(10_000));
    const script = `set -o pipefail; "$@" show ${past} | head -n 1`;
    expect(spawnSync('bash', ['-c', script, 'bash', ...PROGRAM], { env, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: 'Title    question 0\n',
      stderr: '',
    });
  });
});

test('search gives a snippet, and succeeds without a hit too', () => {
  const { json } = scratchUser();
  expect(json('search', 'КОРЗИНА', 'где')).toEqual([
    {
      ...{ agent: 'claude', id: uuid('a'), title: 'question 0', cwd: '/home/dev/shop' },
      ...{ updatedAt: '2026-03-04T10:01:00.000Z', foundIn: 'message', snippet: 'Где корзина?' },
    },
  ]);
  expect(json('search', 'absent')).toEqual([]);
  expect(json('search', '"корзина где"')).toEqual([]);
});

test.for([
  [['--project', 'SHOP', '--agent', 'Claude', '--since', '4 March 2026'], 1],
  [['--project', '/home/dev'], 1],
  [['--project', 'api'], 0],
  [['--agent', 'codex'], 0],
  [['--since', '2026/03/06'], 0],
  [['--file', 'cart.ts'], 0],
])('search %j narrows its hits to %i', ([filters, count]) => {
  expect(scratchUser().json('search', 'корзина', ...filters)).toHaveLength(count);
});

test('doctor names what was found and what was not', () => {
  const { cli, home, claudeHome } = scratchUser();
  writeClaude(claudeHome, uuid('d'), ['rubbish']);
  const { status, stdout } = cli('doctor', '--config-folder', 'missing');
  expect(status).toBe(0);
  for (const text of [
    'Claude: ~/.claude (1 stored, 0 live)',
    '~/.bob (no such folder)',
    '~/missing is not read',
    `~/.claude/projects/…/${uuid('d')}.jsonl`,
    'A held lock is seen: ok',
  ]) {
    expect(stdout).toContain(text);
  }
  for (const name of [home, 'shop']) expect(stdout).not.toContain(name);
});

test("an agent's text cannot drive the terminal", () => {
  const { cli, claudeHome } = scratchUser();
  const text = 'needle \x1b]0;owned\x07 \x9b2J \u202e';
  writeClaude(claudeHome, past, [claude.user(text, { cwd: `/tmp/${text}` })]);
  for (const args of [
    ['sessions', '--all'],
    ['show', past],
    ['search', 'needle'],
  ]) {
    const { stdout } = cli(...args);
    expect(stdout).toContain('needle');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test.for([
  [['--help'], 0, 'Usage'],
  [['show', '--help'], 0, '--last'],
  [['show', 'nothing'], 1, 'No session has the id'],
  [['show', 'a'], 1, '2 sessions'],
  [[], 2, 'Usage'],
  [['sesions'], 2, 'unknown command'],
  [['sessions', '--every'], 2, 'unknown option'],
  [['sessions', 'all'], 2, 'too many arguments'],
  [['show'], 2, 'missing required argument'],
  [['show', past, '--last', '-1'], 2, 'whole number'],
  [['search', ' '], 2, 'blank'],
] as const)('%j exits with %i', ([args, code, words]) => {
  const { status, stdout, stderr } = scratchUser().cli(...args);
  expect(status).toBe(code);
  expect(code === 0 ? stdout : stderr).toContain(words);
});
