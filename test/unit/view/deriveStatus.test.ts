import { expect, it } from 'vitest';
import type { Activity } from '../../../extension/agents';
import { deriveStatus, type StatusFacts } from '../../../extension/view/deriveStatus';
import type { Run } from '../../../extension/windows/thisWindow';
import type { RowStatus } from '../../../shared/view';
import { agentTerminal, liveSession, openTerminal, plainTerminal } from '../../support/builders';

type Facts = Partial<StatusFacts>;

const NOW = 15 * 60_000;
const idle: Activity = { state: 'idle' };
const working: Activity = { state: 'working' };
const permission: Activity = { state: 'waiting', on: 'permission' };
const perhapsPermission: Activity = { ...permission, uncertain: true };

const saying = (words: string): string => expect.stringContaining(words);
const inTab = (run: Run): Facts => ({ open: openTerminal('a', run) });
const starting = (ago: number): Facts => inTab({ phase: 'starting', since: NOW - ago });
const live = (recorded: Activity | undefined, signalled?: Activity): Facts => ({
  open: openTerminal('a', { phase: 'live', since: 0 }, { signals: { activity: signalled } }),
  session: liveSession('A', { activity: recorded }),
});
const inDaemon = (activity: Activity): Facts => ({
  session: liveSession('A', { owner: { kind: 'daemon' }, activity }),
});

it.each<[string, Facts, RowStatus]>([
  ['just launched', starting(0), { status: 'loading' }],
  ['at a trust dialog', starting(10_000), { status: 'loading', detail: saying('Check the terminal') }],
  ['never registered', starting(90_000), { status: 'error', detail: saying('Check the terminal') }],
  ['registered without a status', live(undefined), { status: 'loading' }],
  ['idle', live(idle), { status: 'idle' }],
  [
    'idle after a restore',
    { ...live(idle), outcome: { kind: 'resumed' } },
    { status: 'idle', hint: 'resumed' },
  ],
  [
    'idle and blank after a restore',
    { ...live(idle), outcome: { kind: 'fresh' } },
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
    { status: 'error', detail: 'x'.repeat(300) },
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
    inTab({ phase: 'live', since: 0 }),
    { status: 'open', hint: saying('not identified') },
  ],
  [
    'quit',
    inTab({ phase: 'exited', since: 0, wasLive: true, code: 0 }),
    { status: 'open', hint: 'Claude exited', remedy: 'resume' },
  ],
  [
    'crashed in mid-turn',
    { ...live(working), ...inTab({ phase: 'exited', since: 0, wasLive: true, code: 1 }) },
    { status: 'error', detail: saying('code 1'), remedy: 'retry' },
  ],
  [
    'a plain shell',
    { terminal: plainTerminal('a'), ...inTab({ phase: 'shell', since: 0 }) },
    { status: 'open' },
  ],
  ['saved', {}, { status: 'closed' }],
  ['about to open', { outcome: { kind: 'pending' } }, { status: 'loading' }],
  ['skipped', { outcome: { kind: 'declined' } }, { status: 'closed', hint: 'skipped' }],
  [
    'not launched',
    { outcome: { kind: 'failed', reason: 'No folder' } },
    { status: 'error', detail: 'No folder', remedy: 'retry' },
  ],
  ['open in another window', { inOtherWindow: true }, { status: 'open', hint: 'in another window' }],
  [
    'working in another window',
    { inOtherWindow: true, session: liveSession('A', { activity: working }) },
    { status: 'working', hint: 'in another window' },
  ],
  [
    'running outside the editor',
    { session: liveSession('A') },
    { status: 'idle', hint: 'running elsewhere' },
  ],
  ['working in the daemon', inDaemon(working), { status: 'working', hint: 'in the background' }],
  ['merely loaded in the daemon', inDaemon(idle), { status: 'closed' }],
])('%s', (_, facts, status) => {
  expect(deriveStatus({ terminal: agentTerminal('a'), inOtherWindow: false, now: NOW, ...facts })).toEqual(
    status,
  );
});

it.for([
  ['idle, from before the turn', idle, working, 5000, 'working'],
  ['idle, from the moment of the prompt', idle, working, -100, 'working'],
  ['idle, while a command that needed no approval runs', idle, perhapsPermission, 5000, 'working'],
  ['idle, long after the files last moved', idle, working, -60_000, 'idle'],
  ['waiting, for a call that has its result', permission, working, 5000, 'working'],
  ['waiting, for a call that has none', permission, working, -100, 'waiting'],
] as const)('a signal that may be held up: %s', ([, activity, recorded, later, status]) => {
  const open = openTerminal('a', { phase: 'live', since: 0 }, { signals: { activity }, signalledAt: NOW });
  const session = liveSession('A', { activity: recorded, lastUnblockedAt: NOW + later });
  expect(deriveStatus({ terminal: agentTerminal('a'), open, session, now: NOW } as StatusFacts).status).toBe(
    status,
  );
});
