import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/builders';
import { PROJECT_ROOT } from '../../support/project';

/** The built command line, in a copy of one of the small homes. Every file of the copy is new. */
function inHome(name: string) {
  const home = scratchFolder();
  cpSync(join(PROJECT_ROOT, 'test', 'fixtures', 'homes', name), home, { recursive: true });
  const cli = async (...args: string[]) => {
    const program = [join(PROJECT_ROOT, 'dist', 'cli.cjs'), ...args, '--json'];
    const env = { HOME: home, USERPROFILE: home, PATH: process.env.PATH };
    return JSON.parse((await promisify(execFile)(process.execPath, program, { env })).stdout);
  };
  return { home, cli };
}

const texts = (...all: unknown[]) => ({ messages: all.map((text) => ({ text })) });
const paste = expect.stringMatching(/^at step 0 [^<]*trace\s+why does checkout fail\?$/);

test.for([
  [
    'custom-command-dropped',
    'show 1111',
    texts(
      'Good morning',
      'Hello.',
      '/fix-issue coupon rounding is off by a cent',
      'Fixed.',
      '!make release',
      'That worked.',
    ),
  ],
  ['custom-command-dropped', 'search coupon', [{ snippet: '/fix-issue coupon rounding is off by a cent' }]],
  [
    'codex-plan-dropped',
    'show 1111',
    { messages: [{ role: 'user' }, { role: 'assistant', text: 'Step one: split the ledger table.' }] },
  ],
  ['codex-plan-dropped', 'search ledger', [{ agent: 'codex' }]],
  ['pasted-content-tag', 'sessions --all', [{ title: expect.stringMatching(/^at step 0 /) }]],
  ['pasted-content-tag', 'show 1111', texts(paste, 'The cart is empty.')],
  [
    'replayed-after-compaction',
    'show 1111',
    texts('Rename the cart module', 'Renamed.', 'Now the tests', 'Tests pass.'),
  ],
  ['replayed-after-compaction', 'show 1111 --last 1', texts('Tests pass.')],
  [
    'summary-of-other-session',
    'sessions --all',
    [{ title: 'Migrate the orders table' }, { title: 'Make the logo blue' }],
  ],
  ['title-only-stub', 'sessions --all', [{ title: 'Check the refund flow' }]],
  [
    'claude-cd-old-folder',
    'sessions --all',
    [
      { title: 'Add the tax rule', cwd: '/home/dev/shop' },
      { title: 'Look at the cart', cwd: '/home/dev/api' },
    ],
  ],
  [
    'touched-file-looks-recent',
    'sessions --all',
    [{ status: 'ended', updatedAt: '2026-03-01T10:00:20.000Z' }],
  ],
  ['subagent-tokens', 'show 1111', { tokens: { input: 9000, output: 180 } }],
  [
    'subagent-tokens',
    'show b2',
    { parentId: expect.stringMatching(/^1111/), ...texts('Count shelf B', 'Nine.') },
  ],
  ['fork-tokens-twice', 'show 1111', { tokens: { input: 1000, output: 20 } }],
  ['fork-tokens-twice', 'show 2222', { tokens: { input: 500, output: 10 } }],
  ['fork-tokens-twice', 'show 3333', { tokens: { input: 1000, output: 20 } }],
  ['fork-tokens-twice', 'show 4444', { tokens: { input: 500, output: 10 } }],
  ['search-misses-title', 'search quarterly', [{ snippet: 'Quarterly invoices' }]],
] as const)('%s: %s', async ([name, command, expected]) => {
  expect(await inHome(name).cli(...command.split(' '))).toMatchObject(expected);
});

test('a snapshot leaves out a transcript that was only touched', async () => {
  const { cli } = inHome('touched-file-looks-recent');
  expect(await cli('snapshot', '--auto')).toMatchObject({ groups: [] });
  expect(await cli('snapshot')).toMatchObject({ groups: [] });
});

test('of accounts that share their transcripts, a session belongs to the one that prompted it', async () => {
  const { home, cli } = inHome('shared-projects-account');
  const work = join(home, '.claude-work');
  symlinkSync(join(home, '.claude', 'projects'), join(work, 'projects'), 'junction');
  for (const folder of [work, join(home, '.claude')]) mkdirSync(join(folder, 'sessions'));
  const minutes = String(Math.ceil((Date.now() - Date.parse('2026-03-01')) / 60_000));
  expect(await cli('snapshot', '--auto', minutes, '--config-folder', work)).toMatchObject({
    groups: [{ sessions: [{ configFolder: work }] }],
  });
});
