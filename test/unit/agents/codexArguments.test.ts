import { describe, expect, it } from 'vitest';
import type { Invocation, Launch, Start } from '../../../extension/agents';
import { launchArguments, parseArguments, runsAsScript } from '../../../extension/agents/codex/arguments';
import { uuid } from '../../support/builders';

const ID = uuid('a');

describe('reading a Codex command line', () => {
  it.each<[string, string[], Partial<Invocation>]>([
    ['no arguments', [], {}],
    [
      'flags and a prompt',
      ['-m', 'large', '--search', 'fix the build'],
      { flags: ['--model=large', '--search'], once: ['--', 'fix the build'] },
    ],
    ['a value joined to its flag', ['-mlarge', '-p=team'], { flags: ['--model=large', '--profile=team'] }],
    ['a value that looks like a command', ['-p', 'resume'], { flags: ['--profile=resume'] }],
    ['flags for the first launch', ['-C', 'sub', '-i', 'a.png'], { once: ['--cd=sub', '--image=a.png'] }],
    ['an unknown flag before what may be a prompt', ['--novel', 'hi'], { once: ['--novel', 'hi'] }],
    ['--yolo', ['--yolo'], { fullAccess: true }],
    ['--yolo spelled out', ['-s', 'danger-full-access', '-a', 'never'], { fullAccess: true }],
    ['half of it', ['-a', 'never'], { flags: ['--ask-for-approval=never'] }],
    ['--yolo by its long name', ['--dangerously-bypass-approvals-and-sandbox'], { fullAccess: true }],
    [
      'a config value, which is sensitive',
      ['-c', 'env.KEY="secret"'],
      { flags: [{ flag: '--config', value: 'env.KEY="secret"', pass: 'text' }] },
    ],
    ['resume by id', ['resume', ID.toUpperCase()], { start: { kind: 'resume', id: ID } }],
    [
      'resume between a flag and a prompt',
      ['--yolo', 'resume', ID, 'go on'],
      { start: { kind: 'resume', id: ID }, fullAccess: true, once: ['--', 'go on'] },
    ],
    ['resume from the picker', ['resume'], { start: { kind: 'pick' } }],
    ['resume the last', ['resume', '--last', 'go on'], { start: { kind: 'last' }, once: ['--', 'go on'] }],
    ['resume by title', ['resume', 'login'], { start: { kind: 'custom', args: ['resume', 'login'] } }],
    ['resume from any folder', ['resume', '--all'], { start: { kind: 'custom', args: ['resume', '--all'] } }],
    [
      'a fork, which is not the thread it names',
      ['fork', ID],
      { start: { kind: 'custom', args: ['fork', ID] } },
    ],
  ])('%s', (_, args, expected) => {
    const nothing = { start: { kind: 'new' }, flags: [], fullAccess: false, once: [] };
    expect(parseArguments(args)).toEqual({ ...nothing, ...expected });
  });
});

describe('writing a Codex command line', () => {
  const plain: Launch = {
    start: { kind: 'new' },
    name: 'api',
    flags: [],
    fullAccess: false,
    once: [],
    joinDaemon: false,
  };
  const embedded = ['--no-daemon', expect.stringMatching(/^--config=tui\.terminal_title=.*thread-id/)];

  it.each<[Start, string[]]>([
    [{ kind: 'new', id: ID }, []],
    [{ kind: 'resume', id: ID }, ['resume', ID]],
    [{ kind: 'last' }, ['resume', '--last']],
    [{ kind: 'pick' }, ['resume']],
    [{ kind: 'custom', args: ['fork', ID] }, ['fork', ID]],
  ])('starts %j embedded', (start, words) => {
    expect(launchArguments({ ...plain, start })).toEqual([...words, ...embedded]);
  });

  it('joins the daemon without any flag that would embed it', () => {
    const flags = ['--profile=team', '--model=large', '--config=a=1'];
    const launch: Launch = {
      ...plain,
      start: { kind: 'resume', id: ID },
      flags,
      fullAccess: true,
      joinDaemon: true,
    };
    expect(launchArguments(launch)).toEqual(['resume', ID, '--yolo', '--model=large']);
  });

  it.each<Partial<Launch>>([{ flags: ['--remote=unix://'] }, { once: ['--cloud'] }])(
    'does not embed %j',
    (remote) => {
      expect(launchArguments({ ...plain, ...remote })).toEqual(remote.flags ?? remote.once);
    },
  );

  it('reads back what it wrote, less the flags that it added', () => {
    const invocation = {
      start: { kind: 'resume', id: ID },
      flags: ['--model=large'],
      fullAccess: true,
      once: ['--', 'go on'],
    } as const;
    expect(parseArguments(launchArguments({ ...plain, ...invocation }))).toEqual(invocation);
  });
});

it.each([
  [['exec', 'fix it'], true],
  [['-m', 'gpt-5', 'review'], true],
  [['--profile', 'exec'], false],
  [['resume', 'review'], false],
])('%j runs as a script: %s', (args, expected) => {
  expect(runsAsScript(args)).toBe(expected);
});
