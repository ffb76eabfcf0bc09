import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  type ClientFacts,
  matchByTiming,
  type SessionFacts,
} from '../../../extension/sessions/matchByTiming';

const START = 100_000;
const TURN = 200_000;
const LATER = 900_000;

/** As after a reload: nothing is heard from its terminal. */
const client = (terminalId: string, facts: Partial<ClientFacts> = {}): ClientFacts => ({
  terminalId,
  agent: 'codex',
  cwd: '/shop',
  notBefore: START,
  ...facts,
});
const heard = (terminalId: string, workingSince?: number, facts: Partial<ClientFacts> = {}) =>
  client(terminalId, { heardSince: START, workingSince, ...facts });
const thread = (id: string, facts: Partial<SessionFacts> = {}): SessionFacts => ({
  id,
  agent: 'codex',
  cwd: '/shop',
  loadedAt: START + 1000,
  turnStartedAt: TURN,
  ...facts,
});
const unused = (id: string) => thread(id, { cwd: undefined, turnStartedAt: undefined });
const showing = (id: string) => ({ shownId: id, savedId: id });

function verdicts(clients: ClientFacts[], sessions: SessionFacts[], now = LATER) {
  return Object.fromEntries(
    [...matchByTiming(clients, sessions, now)].map(([id, verdict]) => [
      id,
      verdict.kind === 'identified' ? verdict.sessionId : verdict.sessionIds,
    ]),
  );
}

it.each<[string, ClientFacts[], SessionFacts[], object]>([
  [
    'a turn tells two in one folder apart',
    [heard('x', TURN + 300), heard('y')],
    [thread('a'), unused('b')],
    { x: 'a' },
  ],
  [
    'a signal that was held up still finds its turn',
    [heard('x', TURN + 9000, { workingNotBefore: TURN })],
    [thread('a'), unused('b')],
    { x: 'a' },
  ],
  [
    'a signal that was held up does not take the turn that began as it arrived',
    [heard('x', TURN + 9000, { workingNotBefore: TURN })],
    [thread('a'), thread('b', { turnStartedAt: TURN + 9000 })],
    { x: ['a', 'b'] },
  ],
  [
    'a turn follows /new',
    [heard('x', TURN, showing('a'))],
    [thread('a', { turnStartedAt: START }), thread('b', { loadedAt: TURN - 1 })],
    { x: 'b' },
  ],
  [
    'turns at one moment are doubtful',
    [heard('x', TURN), heard('y', TURN)],
    [thread('a'), thread('b')],
    { x: ['a', 'b'], y: ['a', 'b'] },
  ],
  [
    'turns at one moment in two folders are not',
    [heard('x', TURN), heard('y', TURN, { cwd: '/blog' })],
    [thread('a'), thread('b', { cwd: '/blog' })],
    { x: 'a', y: 'b' },
  ],
  ["a turn that it was not heard to start is another's", [heard('x')], [thread('a')], {}],
  [
    "a stranger's thread raises no doubt about one that a turn confirms",
    [heard('x', TURN, showing('a'))],
    [thread('a'), thread('b', { loadedAt: START + 5000, turnStartedAt: START + 9000 })],
    {},
  ],
  [
    'an id on the command line',
    [client('x', { requestedId: 'b' })],
    [thread('a'), thread('b', { loadedAt: 0 })],
    { x: 'b' },
  ],
  ['the only one in its folder', [client('x')], [thread('a'), thread('b', { cwd: '/blog' })], { x: 'a' }],
  ['a folder never re-points a saved id', [client('x', { savedId: 'old' })], [thread('a')], { x: ['a'] }],
  [
    'a newer thread beside the one shown is doubtful',
    [client('x', showing('a'))],
    [thread('a'), thread('b', { loadedAt: TURN })],
    { x: ['b'] },
  ],
  [
    'two terminals and one thread are doubtful',
    [client('x'), client('y')],
    [thread('a')],
    { x: ['a'], y: ['a'] },
  ],
  ['an unused thread could be its own', [client('x')], [thread('a'), unused('b')], { x: ['a'] }],
  ['unused threads alone are not worth a question', [client('x')], [unused('a'), unused('b')], {}],
  [
    'a thread older than the command is not its own',
    [client('x')],
    [thread('a', { loadedAt: START - 1 })],
    {},
  ],
  ["nor is another agent's", [client('x', { agent: 'claude' })], [thread('a')], {}],
])('%s', (_, clients, sessions, expected) => {
  expect(verdicts(clients, sessions)).toEqual(expected);
});

it('waits until a rival for the turn would have shown itself', () => {
  expect(verdicts([heard('x', TURN)], [thread('a')], TURN + 1000)).toEqual({});
});

it('never gives a terminal the thread of another that is heard too', () => {
  const terminal = fc.record({
    cwd: fc.constantFrom('/shop', '/blog'),
    turn: fc.option(fc.integer({ min: TURN, max: TURN + 12_000 }), { nil: undefined }),
    lag: fc.integer({ min: -1500, max: 1500 }),
  });
  let identified = 0;
  fc.assert(
    fc.property(fc.array(terminal, { maxLength: 5 }), (terminals) => {
      const clients = terminals.map(({ cwd, turn, lag }, index) =>
        heard(`${index}`, turn && turn + lag, { cwd }),
      );
      const sessions = terminals.map(({ cwd, turn }, index) =>
        turn ? thread(`${index}`, { cwd, turnStartedAt: turn }) : unused(`${index}`),
      );
      for (const [id, verdict] of Object.entries(verdicts(clients, sessions))) {
        if (typeof verdict !== 'string') continue;
        identified++;
        expect(verdict).toBe(id);
      }
    }),
    { seed: 7, numRuns: 2000 },
  );
  expect(identified).toBeGreaterThan(1000);
});
