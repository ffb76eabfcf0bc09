import { expect, test } from 'vitest';
import { terminalAgentOf } from '../../../extension/agents';

const pi = terminalAgentOf('pi');
const ID = '0198c0de-0000-7000-8000-000000000001';
const launch = { start: { kind: 'new' }, flags: [], fullAccess: false, once: [], joinDaemon: false };
const split = (line: string) => line.split(' ').filter(Boolean);

test.each([
  ['', { start: { kind: 'new' }, flags: [], once: [] }],
  ['-c', { start: { kind: 'last' } }],
  ['-r', { start: { kind: 'pick' } }],
  [`--session ${ID.toUpperCase()}`, { start: { kind: 'resume', id: ID } }],
  ['--session 0198', { start: { kind: 'custom', args: ['--session=0198'] } }],
  [`--session-id ${ID}`, { start: { kind: 'custom', args: [`--session-id=${ID}`] } }],
  ['-n cart -nt -xt bash', { name: 'cart', flags: ['--no-tools', '--exclude-tools=bash'] }],
  ['--api-key k', { flags: [{ flag: '--api-key', value: 'k', pass: 'text' }] }],
  ['-e a.ts -e /k/ai-workspace-0123456789ab/reporter.mjs', { flags: ['--extension=a.ts'] }],
  ['--plan -p @a.md hello', { flags: ['--plan'], once: ['--print', '--', '@a.md', 'hello'] }],
])('`pi %s` is read', (line, expected) => {
  expect(pi.parseArguments(split(line))).toMatchObject(expected);
});

test.each([
  [{ start: { kind: 'new', id: ID }, name: '-x' }, ['--session-id', ID, '--name', '-x']],
  [{ start: { kind: 'resume', id: ID } }, ['--session', ID]],
  [{ start: { kind: 'custom', args: ['--fork=a b'] } }, ['--fork', 'a b']],
  [{ flags: ['--model=a=b', '--its-own=1'] }, ['--model', 'a=b', '--its-own=1']],
  [{ once: ['--', '--model=x', '@a.md', '@a.md is wrong'] }, ['--', '--model=x', '@a.md', ' @a.md is wrong']],
  [{ start: { kind: 'new', id: ID }, name: 'x', refused: ['--session-id', '--name'] }, []],
  [{ start: { kind: 'new', id: ID }, refused: ['--session-id', '--extension'] }, ['--session-id', ID]],
])('%j is launched as %j', (given, expected) => {
  expect(pi.launchArguments({ ...launch, ...given })).toEqual(expected);
});

test.each([
  ['--model=a', {}, '--model=a'],
  [
    '--model=a:high --verbose',
    { provider: 'p', model: 'b', thinking: 'low' },
    '--verbose --provider=p --model=b --thinking=low',
  ],
  ['--provider=p --model=a', { model: '' }, ''],
  ['--model=p/a --api-key=k', { provider: 'p', model: 'b' }, '--api-key=k --provider=p --model=b'],
  [
    '--model=big:high --api-key=k',
    { provider: 'p', model: 'big-2' },
    '--api-key=k --provider=p --model=big-2',
  ],
  ['--model=p/a --api-key=k', { provider: 'q', model: 'b' }, '--provider=q --model=b'],
  ['--model=p/a --api-key=k', { model: '' }, '--model=p/a --api-key=k'],
])('`%s` after the choices %j is `%s`', (flags, choices, expected) => {
  expect(pi.withChoices({ flags: split(flags), fullAccess: false }, choices, {}).flags).toEqual(
    split(expected),
  );
});

test.each([
  ['', true],
  ['-c --model a', true],
  ['-p hello', false],
  ['--mode rpc', false],
  ['install npm:x', false],
])('whether `pi %s` shows a conversation', (line, expected) => {
  expect(pi.isInteractive(split(line))).toBe(expected);
});
