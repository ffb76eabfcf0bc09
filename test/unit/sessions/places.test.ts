import { expect, it } from 'vitest';
import { wayToSession } from '../../../extension/sessions/apps';
import { Dismissals } from '../../../extension/sessions/dismissals';
import type { Session } from '../../../extension/sessions/session';
import { placeOf } from '../../../extension/sessions/state/places';
import { foundSession, presence, presentTerminal, runningSession } from '../../support/builders';
import { derive, LIVE } from '../../support/states';

const process = (pid: number) => ({ pid, start: 0 });
const windowOf = (id: string, base: number) =>
  presence(id, {
    host: process(base),
    socket: id,
    terminals: [
      presentTerminal('saved', { shell: process(base + 1), sessionId: `thread-${id}`, state: LIVE }),
    ],
    otherShells: [process(base + 2)],
  });
const [here, other] = [windowOf('here', 100), windowOf('other', 200)];
const windows = [
  { is: 'here', presence: here },
  { is: 'living', presence: other },
  { is: 'closed', presence: windowOf('closed', 400) },
  { is: 'returning', presence: windowOf('reloaded', 500) },
  { is: 'closed', presence: { ...windowOf('command line', 600), socket: undefined } },
].map(({ is, presence: each }) => ({
  is,
  presence: { ...each, terminals: each.terminals.map((one) => ({ ...one, id: each.id })) },
}));

it.each<[string, Partial<Session>, object]>([
  ['a terminal of no workspace', { ancestors: [102] }, { kind: 'tab', shellPid: 102 }],
  [
    'a daemon thread that a terminal shows',
    { id: 'thread-here', host: 'daemon' },
    { kind: 'tab', shellPid: 101 },
  ],
  ['a script, wherever it was started', { host: 'script', ancestors: [101] }, { kind: 'outside' }],
  ["another window's terminal", { ancestors: [202] }, { kind: 'window', window: other }],
  [
    "another window's daemon thread",
    { id: 'thread-other', host: 'daemon' },
    { kind: 'window', window: other },
  ],
  ["this window's panel", { host: 'panel', ancestors: [100] }, { kind: 'app' }],
  ["another window's panel", { host: 'panel', ancestors: [200] }, { kind: 'window', window: other }],
  ['the panel of an editor without us', { host: 'panel', ancestors: [300] }, { kind: 'outside' }],
  ['an outside terminal', { ancestors: [300] }, { kind: 'outside' }],
  ['a terminal whose window was closed', { ancestors: [401] }, { kind: 'closed-window', returning: false }],
  ['a tab that is yet to come back', { ancestors: [502] }, { kind: 'closed-window', returning: true }],
  ['what the command line restored into tmux', { ancestors: [601] }, { kind: 'outside' }],
  ["an app's task", { host: 'app' }, { kind: 'app' }],
])('places %s', (_, fields, expected) => {
  const owner = { daemon: { kind: 'daemon' }, terminal: { kind: 'interactive', pid: 1 } }[
    fields.host ?? 'terminal'
  ];
  const session = runningSession('a', { ancestors: [], owner: owner ?? { kind: 'headless' }, ...fields });
  const { place } = derive({ windows, sessions: [session], apps: ['claude'] }).bySession.get(session.id);
  expect(place).toMatchObject({ ...expected, ...(expected.window && { window: { id: 'other' } }) });
});

it("cannot reach an app's task in an editor without the app", () => {
  expect(placeOf(foundSession('a', { host: 'app' }), windows, false)).toEqual({ kind: 'outside' });
});

it.each([
  [[], 1, 'view'],
  [['Fix the cart'], 2, 'tab'],
  [['Fix the…'], 2, 'tab'],
  [['Claude Code'], 1, 'tab'],
  [['Write docs'], 2, undefined],
])('with the tabs %j for %i sessions, the way is %s', (labels, sessions, expected) => {
  expect(wayToSession('Fix the cart', labels, sessions)).toBe(expected);
});

it.each([
  [['working', 'idle'], true],
  [['waiting', 'working'], true],
  [['working', 'idle', 'working'], false],
  [['working', 'waiting'], false],
  [['idle', undefined], false],
] as const)('a session dismissed at the start of %j stays away: %s', ([first, ...later], expected) => {
  const inState = (state: 'idle' | 'working' | 'waiting') =>
    foundSession('a', { activity: { state, on: 'question' } });
  const dismissals = new Dismissals();
  dismissals.add(inState(first));
  for (const state of later) dismissals.review(state ? [inState(state)] : []);
  expect(dismissals.has('a')).toBe(expected);
});
