import { expect, it } from 'vitest';
import type { Owner } from '../../../extension/agents';
import { matchSessions, type TerminalEvidence } from '../../../extension/sessions/matchSessions';
import type { RunningSession } from '../../../extension/sessions/session';
import { liveSession } from '../../support/builders';

const under = (id: string, pid: number, ancestors: number[], loadedAt = 0): RunningSession => ({
  ...liveSession(id, { owner: { kind: 'interactive', pid }, loadedAt }),
  ancestors,
});
const heldBy = (id: string, kind: Exclude<Owner['kind'], 'interactive'>): RunningSession => ({
  ...liveSession(id, { owner: { kind } }),
  ancestors: [],
});

it.each<[string, Partial<TerminalEvidence>, RunningSession[], string | undefined]>([
  ['a child of the shell', {}, [under('a', 11, [10]), under('b', 21, [20])], 'a'],
  ['one behind a wrapper', {}, [under('a', 12, [11, 10])], 'a'],
  ['nothing that only shares its folder', {}, [under('a', 31, [30])], undefined],
  [
    'the newest of those that one process holds',
    {},
    [under('old', 11, [10], 1), under('new', 11, [10], 2)],
    'new',
  ],
  [
    'the one that the title names',
    { titlePrefix: 'ol' },
    [under('old', 11, [10], 1), under('new', 11, [10], 2)],
    'old',
  ],
  [
    'the agent, not one that it runs as a tool',
    {},
    [under('a', 11, [10]), under('tool', 13, [12, 11, 10], 9)],
    'a',
  ],
  ['no daemon thread without further evidence', {}, [heldBy('a', 'daemon')], undefined],
  ['the daemon thread that it was launched on', { presumedSessionId: 'a' }, [heldBy('a', 'daemon')], 'a'],
  ['a thread of an unknown owner by its title', { titlePrefix: 'ab' }, [heldBy('abc', 'unknown')], 'abc'],
  [
    'the title over the launch',
    { presumedSessionId: 'a', titlePrefix: 'b' },
    [heldBy('a', 'daemon')],
    undefined,
  ],
  [
    'ancestry over the launch',
    { presumedSessionId: 'a' },
    [heldBy('a', 'daemon'), under('b', 11, [10])],
    'b',
  ],
  ['nothing that another terminal shows', { presumedSessionId: 'a' }, [under('a', 21, [20])], undefined],
  ['nothing headless', { presumedSessionId: 'a' }, [heldBy('a', 'headless')], undefined],
])('a terminal shows %s', (_, evidence, sessions, expected) => {
  const terminals = [
    { id: 'ours', shellPid: 10, ...evidence },
    { id: 'other', shellPid: 20 },
  ];
  expect(matchSessions(terminals, sessions).get('ours')?.id).toBe(expected);
});

it('gives a terminal no panel session of an editor that was started from it', () => {
  const panel: RunningSession = {
    ...under('A', 30, [20, 10]),
    owner: { kind: 'headless', role: 'panel', pid: 30 },
  };
  expect(matchSessions([{ id: 'a', shellPid: 10 }], [panel]).size).toBe(0);
  expect(matchSessions([{ id: 'a', shellPid: 10 }], [under('A', 30, [20, 10])]).size).toBe(1);
});
