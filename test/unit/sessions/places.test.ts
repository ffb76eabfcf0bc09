import { expect, it } from 'vitest';
import { Dismissals } from '../../../extension/sessions/dismissals';
import type { FoundSession } from '../../../extension/sessions/session';
import { placeOf, wayToSession } from '../../../extension/sessions/places';
import { foundSession, presence, presentTerminal } from '../../support/builders';

const process = (pid: number) => ({ pid, start: 0 });
const windowOf = (id: string, base: number) =>
  presence(id, {
    host: process(base),
    terminals: [presentTerminal('saved', { shell: process(base + 1), sessionId: `thread-${id}` })],
    otherShells: [process(base + 2)],
  });
const [here, other] = [windowOf('here', 100), windowOf('other', 200)];

it.each<[string, Partial<FoundSession>, object]>([
  ['a terminal of no workspace', { ancestors: [102] }, { kind: 'tab', shellPid: 102 }],
  [
    'a daemon thread that a terminal shows',
    { id: 'thread-here', host: 'daemon' },
    { kind: 'tab', shellPid: 101 },
  ],
  ['a script, wherever it was started', { host: 'script', ancestors: [101] }, { kind: 'out-of-reach' }],
  ["another window's terminal", { ancestors: [202] }, { kind: 'window', window: other }],
  [
    "another window's daemon thread",
    { id: 'thread-other', host: 'daemon' },
    { kind: 'window', window: other },
  ],
  ["this window's panel", { host: 'panel', ancestors: [100] }, { kind: 'app' }],
  ["another window's panel", { host: 'panel', ancestors: [200] }, { kind: 'window', window: other }],
  ['the panel of an editor without us', { host: 'panel', ancestors: [300] }, { kind: 'out-of-reach' }],
  ['an outside terminal', { ancestors: [300] }, { kind: 'out-of-reach' }],
  ["an app's task", { host: 'app' }, { kind: 'app' }],
])('places %s', (_, fields, expected) => {
  expect(placeOf(foundSession('a', fields), here, [other], true)).toEqual(expected);
});

it("cannot reach an app's task in an editor without the app", () => {
  expect(placeOf(foundSession('a', { host: 'app' }), here, [], false)).toEqual({ kind: 'out-of-reach' });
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
