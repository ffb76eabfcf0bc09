import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, uuid } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';
import { claude, codex, SHOP, writeClaude, writeCodex } from '../../support/transcripts';
import { costState, counted, paid } from '../usage/spending';

const [a, b] = [uuid('a'), uuid('b')];

function cliIn(home: string) {
  const env = { PATH: '/usr/bin:/bin', HOME: home, TZ: 'Asia/Tokyo' };
  return (...args: string[]) =>
    spawnSync(process.execPath, [join(PROJECT_ROOT, 'dist', 'cli.cjs'), 'usage', ...args], {
      env,
      encoding: 'utf8',
    });
}

/** Claude's second reply comes after midnight in Tokyo. */
function scratchUser(...moreOfCodex: object[]) {
  const home = scratchFolder();
  mkdirSync(join(home, '.claude', 'sessions'), { recursive: true });
  const replies = [paid('m1', 1000), paid('m2', 3000, 300), costState(0, { opus: [2, 4000] })];
  writeClaude(join(home, '.claude'), a, [claude.user('Fix the \x1b[2Jcart'), ...replies]);
  writeCodex(join(home, '.codex'), b, [
    codex.meta(b, { cwd: '/home/dev/api' }),
    counted(50, 50),
    ...moreOfCodex,
  ]);
  return { home, cli: cliIn(home) };
}

const row = (key: string, input: number, cost?: number) => ({
  key,
  input,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cost,
});

test.for([
  [[], [row('2026-03-04', 1050, 0.5), row('2026-03-05', 3000, 1.5)]],
  [['--since', '5 March 2026'], [row('2026-03-05', 3000, 1.5)]],
  [
    ['--by', 'Project'],
    [row(SHOP, 4000, 2), row('/home/dev/api', 50)],
  ],
  [
    ['--by', 'model'],
    [row('opus', 4000, 2), row('unknown', 50)],
  ],
  [
    ['--by', 'agent'],
    [row('claude', 4000, 2), row('codex', 50)],
  ],
  [
    ['--by', 'session'],
    [row(a, 4000, 2), row(b, 50)],
  ],
] as const)('usage %j as JSON', ([args, rows]) => {
  const { status, stdout, stderr } = scratchUser().cli(...args, '--json');
  expect({ status, stderr, json: JSON.parse(stdout) }).toEqual({
    status: 0,
    stderr: '',
    json: { rows, quotas: [] },
  });
});

test('the table has titles as text, a total, and says that its cost is not all', () => {
  const lines = scratchUser().cli('--by', 'session').stdout.split('\n');
  expect(lines.map((line) => line.split(/ {2,}/))).toEqual([
    ['TITLE', 'ID', 'INPUT', 'OUTPUT', 'CACHE WRITE', 'CACHE READ', 'COST'],
    [expect.stringMatching(/^Fix the [ -~\p{So}]*cart$/u), a, '4,000', '0', '0', '0', '$2.00'],
    ['', b, '50', '0', '0', '0'],
    ['Total', '4,050', '0', '0', '0', '$2.00+'],
    ['+ No cost is recorded for some of these tokens.'],
    [''],
  ]);
});

test("an account's quota comes with its reset and the time of its reading", () => {
  const seenAt = new Date().toISOString();
  const primary = { used_percent: 42.5, window_minutes: 300, resets_at: Date.UTC(2100, 0) / 1000 };
  const { home, cli } = scratchUser({
    ...codex.event({ type: 'token_count', rate_limits: { primary } }),
    timestamp: seenAt,
  });
  const configFolder = join(home, '.codex');
  expect(JSON.parse(cli('--json').stdout).quotas).toEqual([
    {
      agent: 'codex',
      configFolder,
      windowMinutes: 300,
      usedPercent: 42.5,
      resetsAt: '2100-01-01T00:00:00.000Z',
      seenAt,
    },
  ]);
  expect(cli().stdout).toMatch(/\nCodex .* 5-hour +42% +2100-01-01 09:00/);
});

test.for([
  [[], 0, 'No usage is on record.'],
  [['--by', 'week'], 2, 'It must be one of day, project, model, agent, session.'],
  [['--since', '03/04/2026'], 2, 'can be 2026-04-03 or 2026-03-04'],
] as const)('in an empty home, usage %j exits with %i', ([args, code, words]) => {
  const { status, stdout, stderr } = cliIn(scratchFolder())(...args);
  expect({ status, said: stdout + stderr }).toEqual({ status: code, said: expect.stringContaining(words) });
});
