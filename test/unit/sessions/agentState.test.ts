import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Activity } from '../../../extension/agents';
import { liveRow } from '../../../extension/cli/rows';
import { statusIn } from '../../../extension/view/agentRows';
import { buildSessions } from '../../../extension/view/buildSessions';
import { buildView } from '../../../extension/view/buildView';
import { type Run, TerminalState } from '../../../extension/windows/terminalState';
import { plainTerminal, runningSession, workspace } from '../../support/builders';
import { derive, inTab, LIVE, savedWith } from '../../support/states';

const NOW = 15 * 60_000;
const idle: Activity = { state: 'idle' };
const working: Activity = { state: 'working' };
const permission: Activity = { state: 'waiting', on: 'permission' };
const perhapsPermission: Activity = { ...permission, uncertain: true };

const saying = (words: string): string => expect.stringContaining(words);
const inRun = (run: Run, state = {}) => ({ open: [inTab('a', { run, ...state })] });
const starting = (ago: number, screen: object = {}) =>
  inRun({ phase: 'starting', since: NOW - ago }, { screen });
const live = (recorded: Activity | undefined, signalled?: Activity, state = {}) => ({
  ...inRun(LIVE.run, { signals: { activity: signalled }, ...state }),
  sessions: [runningSession('A', { activity: recorded })],
});
const inDaemon = (activity: Activity) => ({
  sessions: [runningSession('A', { owner: { kind: 'daemon' }, activity })],
});
const stateOf = (facts) =>
  derive({ terminals: [savedWith('a', 'A')], now: NOW, ...facts }).byTerminal.get('a');
const thinking: Activity = { ...working, unanswered: true };

it.each([
  ['just launched', starting(0), { status: 'loading' }],
  ['at a trust dialog', starting(1000, { dialog: NOW }), { status: 'waiting', detail: saying('trust') }],
  [
    'still there after an hour',
    starting(3_600_000, { dialog: NOW - 3_599_000 }),
    { status: 'waiting', detail: saying('trust') },
  ],
  [
    'signalling a dialog at its start',
    inRun({ phase: 'starting', since: NOW }, { signals: { activity: { state: 'waiting', on: 'dialog' } } }),
    { status: 'waiting', detail: saying('trust') },
  ],
  [
    'stuck where its screen cannot be read',
    starting(100_000, null),
    { status: 'waiting', uncertain: true, detail: saying('Check the terminal') },
  ],
  [
    'retrying, by its screen',
    live(thinking, undefined, { screen: { retry: 5 } }),
    { status: 'working', unanswered: true, retrying: true },
  ],
  [
    'past a retry, since its reply has begun',
    live(working, undefined, { screen: { retry: 5 } }),
    { status: 'working' },
  ],
  ['slow to start', starting(10_000), { status: 'loading', detail: saying('Check the terminal') }],
  ['never registered', starting(90_000), { status: 'error', detail: saying('Check the terminal') }],
  ['registered without a status', live(undefined), { status: 'open' }],
  ['idle', live(idle), { status: 'idle' }],
  [
    'idle after a restore',
    { ...live(idle), outcomes: { a: { kind: 'resumed' } } },
    { status: 'idle', hint: 'resumed' },
  ],
  [
    'idle and blank after a restore',
    { ...live(idle), outcomes: { a: { kind: 'fresh' } } },
    { status: 'idle', hint: 'new' },
  ],
  ['in a turn with no write for 15 minutes', live(working), { status: 'working' }],
  ['asking permission', live(permission), { status: 'waiting', detail: 'Asks for permission' }],
  [
    'asking a question',
    live({ state: 'waiting', on: 'question' }),
    { status: 'waiting', detail: 'Has a question' },
  ],
  [
    'perhaps asking',
    live(perhapsPermission),
    { status: 'waiting', uncertain: true, detail: saying('may be running') },
  ],
  [
    'failed at length',
    live({ state: 'error', reason: 'x'.repeat(999) }),
    { status: 'error', detail: `${'x'.repeat(299)}…` },
  ],
  ['failed without a reason', live(idle, { state: 'error' }), { status: 'error', detail: saying('failed') }],
  ['signalling against its files', live(perhapsPermission, working), { status: 'working' }],
  [
    'signalling what its files suspect',
    live(perhapsPermission, permission),
    { status: 'waiting', detail: 'Asks for permission' },
  ],
  [
    'signalling what its files refine',
    live({ ...working, unanswered: true }, working),
    { status: 'working', unanswered: true },
  ],
  [
    'running an unknown conversation',
    inRun({ phase: 'live', since: 0 }),
    { status: 'open', hint: saying('not identified') },
  ],
  [
    'quit',
    inRun({ phase: 'exited', since: 0, wasLive: true, code: 0 }),
    { status: 'open', hint: 'Claude exited', remedy: 'resume' },
  ],
  [
    'crashed in mid-turn',
    { ...live(working), ...inRun({ phase: 'exited', since: 0, wasLive: true, code: 1 }) },
    { status: 'error', detail: saying('code 1'), remedy: 'retry' },
  ],
  [
    'a plain shell',
    { terminals: [plainTerminal('a')], ...inRun({ phase: 'shell', since: 0 }) },
    { status: 'open' },
  ],
  ['saved', {}, { status: 'closed' }],
  ['about to open', { outcomes: { a: { kind: 'pending' } } }, { status: 'loading' }],
  ['skipped', { outcomes: { a: { kind: 'declined' } } }, { status: 'closed', hint: 'skipped' }],
  [
    'not launched',
    { outcomes: { a: { kind: 'failed', reason: 'No folder' } } },
    { status: 'error', detail: 'No folder', remedy: 'retry' },
  ],
  ['asleep', { terminals: [savedWith('a', 'A', { asleep: true })] }, { status: 'closed', asleep: true }],
  ['running outside the editor', { sessions: [runningSession('A')] }, { status: 'idle' }],
  ['working in the daemon', inDaemon(working), { status: 'working' }],
  ['merely loaded in the daemon', inDaemon(idle), { status: 'idle' }],
])('%s', (_, facts, status) => {
  expect(statusIn(stateOf(facts))).toEqual(status);
});

it.for([
  ['idle, from before the turn', idle, working, 5000, 'working'],
  ['idle, from the moment of the prompt', idle, working, -100, 'working'],
  ['idle, while a command that needed no approval runs', idle, perhapsPermission, 5000, 'working'],
  ['idle, long after the files last moved', idle, working, -60_000, 'idle'],
  ['waiting, for a call that has its result', permission, working, 5000, 'working'],
  ['waiting, for a call that has none', permission, working, -100, 'waiting'],
] as const)('a signal that may be held up: %s', ([, activity, recorded, later, status]) => {
  const sessions = [runningSession('A', { activity: recorded, lastUnblockedAt: NOW + later })];
  expect(stateOf({ ...live(recorded, activity, { signalledAt: NOW }), sessions }).status).toBe(status);
});

const asleep = { terminals: [savedWith('a', 'A', { asleep: true })] };
const outside = { sessions: [runningSession('A')] };

it.each([
  ['idle', live(idle), 'resting', true, undefined],
  ['after a failed turn', live({ state: 'error' }), 'resting', true, undefined],
  ['waiting in another window', { ...live(permission), is: 'living' }, 'waiting', true, undefined],
  ['about to open', { outcomes: { a: { kind: 'pending' } } }, 'starting', true, undefined],
  ['stuck at its start', starting(30_000), 'waiting', true, undefined],
  ['stuck since before the clock was set back', starting(-3_600_000), 'waiting', true, undefined],
  ['never registered', starting(90_000), 'waiting', true, undefined],
  ['exited', inRun({ phase: 'exited', since: 0, wasLive: true, code: 0 }), 'gone', false, 'not running'],
  ['closed', {}, 'gone', false, 'not running'],
  ['asleep', asleep, 'asleep', true, undefined],
  ['falling asleep', { ...asleep, ...outside }, 'resting', true, 'wakes once'],
  ['resumed in tmux', outside, 'resting', false, 'outside the editor'],
  ['shown by another terminal', { ...outside, open: [inTab('b')] }, 'resting', false, 'another terminal'],
  ['left by its window', { ...live(idle), is: 'closed' }, 'resting', true, 'window of "a" is closed'],
  ['coming back after a reload', { ...live(idle), is: 'returning' }, 'resting', true, undefined],
  ['not identified', inRun(LIVE.run, { signals: { activity: idle } }), 'resting', false, 'not identified'],
])('for a message, an agent that is %s', (_, facts, phase, takesMessages, obstacle) => {
  const state = stateOf(facts);
  expect(state).toMatchObject({ phase, takesMessages });
  expect(state.obstacle).toEqual(obstacle && saying(obstacle));
});

it('gives one agent one status and one age in every list, every window and the command line', () => {
  const activity = fc.constantFrom(
    idle,
    { ...idle, cutOffAt: 1 },
    working,
    thinking,
    permission,
    perhapsPermission,
    { state: 'limited' },
    { state: 'error' },
    undefined,
  );
  const signal = fc.constantFrom(idle, working, permission, { state: 'error' }, undefined);
  const time = fc.nat(10_000);
  const rowFacts = {
    isReadOnly: () => false,
    isUnread: () => false,
    willContinue: () => false,
    hasOtherAccount: () => false,
    isDismissed: () => false,
  };
  const cardFacts = {
    ...rowFacts,
    storeProblems: [],
    agentProblems: [],
    isAwaited: () => false,
    resultsOf: () => [],
  };
  const shown = ({ status, uncertain = false, retrying = false, since }) => ({
    status,
    uncertain,
    retrying,
    since: +new Date(since),
  });

  fc.assert(
    fc.property(
      activity,
      signal,
      time,
      time,
      time,
      fc.option(time, { nil: undefined }),
      (recorded, signalled, activeAt, signalledAt, lastUnblockedAt, retry) => {
        const sessions = [
          runningSession('A', {
            activity: recorded,
            activeAt: activeAt + 1,
            updatedAt: NOW,
            lastUnblockedAt,
          }),
        ];
        const open = [
          inTab('a', { ...LIVE, signals: { activity: signalled }, signalledAt, screen: { retry } }),
        ];
        // The others know the terminal only from its window's file.
        const published = [
          { ...open[0], state: TerminalState.parse(JSON.parse(JSON.stringify(open[0].state))) },
        ];
        const workspaces = [workspace('shop', [savedWith('a', 'A')])];
        const windows = [
          derive({ workspaces, sessions, open }),
          derive({ workspaces, sessions, open: published, is: 'living' }),
        ];
        const rows = windows.map((states) => [
          buildView({ ...cardFacts, workspaces, states }).workspaces[0].terminals[0],
          buildSessions({ ...rowFacts, states })[0],
        ]);
        const inCli = liveRow(
          derive({ sessions, open: published, is: 'living' }).bySession.get('A'),
          sessions[0],
        );

        for (const row of rows.flat()) expect(shown(row)).toEqual(shown(inCli));
        for (const [inWorkspaces, inSessions] of rows) expect(inWorkspaces.menu).toEqual(inSessions.menu);
      },
    ),
    { seed: 15, numRuns: 300 },
  );
});

it('calls a turn finished only when its subagents are', () => {
  const lastReply = { at: 1, text: 'Done' };
  const child = runningSession('child', { parentId: 'a', activity: working });
  const { bySession } = derive({
    sessions: [runningSession('a', { lastReply }), runningSession('b', { lastReply }), child],
  });
  expect([...bySession.values()].filter(({ finished }) => finished).map(({ id }) => id)).toEqual(['b']);
});
