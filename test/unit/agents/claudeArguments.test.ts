import { describe, expect, it } from 'vitest';
import type { Invocation, Launch, Start } from '../../../extension/agents';
import { launchArguments, parseArguments } from '../../../extension/agents/claude/arguments';
import { extrasNameOf, PLUGIN_COPY_NAME, THREAD_TOOLS } from '../../../extension/agents/extras';
import { uuid } from '../../support/builders';

const ID = uuid('a');
const BYPASS = '--dangerously-skip-permissions';

describe('reading a Claude command line', () => {
  it.each<[string, string[], Partial<Invocation>]>([
    ['no arguments', [], {}],
    [
      'flags and a prompt',
      ['--model', 'opus', 'fix the build', '--mcp-config', 'm.json'],
      { flags: ['--model=opus', '--mcp-config=m.json'], once: ['--', 'fix the build'] },
    ],
    ['a prompt after a switch', ['--verbose', 'hi'], { flags: ['--verbose'], once: ['--', 'hi'] }],
    ['a prompt that looks like a flag', ['--', BYPASS], { once: ['--', BYPASS] }],
    ['a flag with many values', ['--add-dir', 'a', 'b c'], { flags: ['--add-dir=a', '--add-dir=b c'] }],
    ['another spelling', ['--allowed-tools=Bash(x=1)'], { flags: ['--allowedTools=Bash(x=1)'] }],
    ['joined short flags', ['-cd'], { start: { kind: 'last' }, flags: ['--debug'] }],
    ['an unknown switch', ['--novel', '--ide'], { flags: ['--novel', '--ide'] }],
    ['an unknown flag before what may be a prompt', ['--novel', 'hi'], { once: ['--novel', 'hi'] }],
    ['a flag for the first launch', ['-w', 'topic'], { once: ['--worktree=topic'] }],
    ['two names', ['--name=first', '-n', '-second'], { name: '-second' }],
    ['bypass as a switch', [BYPASS], { fullAccess: true }],
    ['bypass as a mode', ['--permission-mode', 'bypassPermissions'], { fullAccess: true }],
    ['another mode', ['--permission-mode', 'plan'], { flags: ['--permission-mode=plan'] }],
    ['a settings file', ['--settings', 's.json'], { flags: ['--settings=s.json'] }],
  ])('%s', (_, args, expected) => {
    const nothing = { start: { kind: 'new' }, flags: [], fullAccess: false, once: [] };
    expect(parseArguments(args)).toEqual({ ...nothing, ...expected });
  });

  it.each<[string[], Start]>([
    [['--session-id', ID], { kind: 'new', id: ID }],
    [['-r', ID.toUpperCase()], { kind: 'resume', id: ID }],
    [['--continue'], { kind: 'last' }],
    [['--resume'], { kind: 'pick' }],
    [['--resume', 'login bug'], { kind: 'custom', args: ['--resume=login bug'] }],
    [['-r', ID, '--fork-session'], { kind: 'custom', args: [`--resume=${ID}`, '--fork-session'] }],
  ])('%j chooses the conversation and is not stored', (args, start) => {
    expect(parseArguments(args)).toEqual({ start, flags: [], fullAccess: false, once: [] });
  });

  it.each([
    ['--settings', '{"env":{"KEY":"secret"}}', '--settings', 'path'],
    ['--mcp-config', ' \n{"mcpServers":{}}', '--mcp-config', 'path'],
    ['--agents', '{}', '--agents', 'path'],
    ['--system-prompt', 'Be brief', '--system-prompt-file', 'path'],
    ['--append-system-prompt', 'Be\nbrief', '--append-system-prompt-file', 'path'],
    ['--plugin-url', 'https://example.com/p?key=secret', '--plugin-url', 'text'],
  ])('an inline value of %s is sensitive', (typed, value, flag, pass) => {
    expect(parseArguments([typed, value]).flags).toEqual([{ flag, value, pass }]);
    expect(parseArguments([`${typed}=${value}`]).flags).toEqual([{ flag, value, pass }]);
  });

  it.each(['/data/programs/', 'C:\\My Data\\programs\\'])(
    "records no flag of our plugins in %s, but the user's own",
    (folder) => {
      const own = ['--plugin-dir=/src/ai-workspace', '--allowedTools=Read'];
      const approval = `--allowedTools=${THREAD_TOOLS}`;
      const ours = [extrasNameOf('one'), PLUGIN_COPY_NAME].map((name) => `--plugin-dir=${folder}${name}`);
      expect(parseArguments([...own, ...ours, approval]).flags).toEqual(own);
      expect(parseArguments([...own, approval]).flags).toEqual([...own, approval]);
    },
  );
});

describe('writing a Claude command line', () => {
  const plain: Launch = {
    start: { kind: 'new' },
    name: 'api',
    flags: [],
    fullAccess: false,
    once: [],
    joinDaemon: false,
  };

  it.each<[Start, string[]]>([
    [{ kind: 'new' }, []],
    [{ kind: 'new', id: ID }, ['--session-id', ID]],
    [{ kind: 'resume', id: ID }, ['--resume', ID]],
    [{ kind: 'last' }, ['--continue']],
    [{ kind: 'pick' }, ['--resume']],
    [{ kind: 'custom', args: ['--from-pr=7'] }, ['--from-pr=7']],
  ])('starts %j', (start, words) => {
    expect(launchArguments({ ...plain, start })).toEqual([...words, '--name=api']);
  });

  it('reads back what it wrote, with the prompt safe from a flag that takes many values', () => {
    const invocation = {
      start: { kind: 'resume', id: ID },
      name: '--help',
      flags: ['--model=opus', '--mcp-config=m.json'],
      fullAccess: true,
      once: ['--', 'fix the build'],
    } as const;
    expect(parseArguments(launchArguments({ ...plain, ...invocation }))).toEqual(invocation);
  });
});
