import { expect, test, vi } from 'vitest';
import { nextTerminal } from '../../../extension/windows/openTerminal';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { openTerminal } from '../../support/builders';

const command = { line: 'claude', since: 1 };
const started = { type: 'commandStarted', command, readsScreen: true };
const typed = { type: 'promptReached', isBusy: false };
const seen = { type: 'sessionSeen', sessionId: 's' };
const client = { agent: 'codex', args: ['resume', 's'], process: { pid: 1, start: 1 } };
const signal = (state: string) => ({
  type: 'signalled',
  command,
  signals: { activity: { state } },
  lastOutputAt: 0,
});

/** The nth event happens at time n. */
const after = (events: object[]) =>
  events.reduce(
    (terminal, event, index) => nextTerminal(terminal, event, index + 1),
    openTerminal('api', { phase: 'opening', since: 0 }),
  );

test.each([
  [
    'a plain terminal is done once it has a shell',
    [{ type: 'shellStarted', getsAgent: false }],
    { run: { phase: 'shell' } },
  ],
  [
    'an agent starts at the prompt',
    [{ type: 'shellStarted', getsAgent: true }, typed],
    { run: { phase: 'starting' } },
  ],
  [
    'a busy shell is not typed into',
    [{ ...typed, isBusy: true }],
    { run: { phase: 'exited', inTheWay: true } },
  ],
  ['an agent that the user started first stays', [seen, typed], { run: { phase: 'live', since: 1 } }],
  [
    'a session is live since it was first seen',
    [typed, seen, seen],
    { run: { phase: 'live', since: 2 }, sessionId: 's' },
  ],
  ['no session yet is no exit', [typed, { type: 'sessionGone' }], { run: { phase: 'starting' } }],
  [
    'an exit before any session',
    [typed, started, { type: 'commandEnded', code: 2 }],
    { run: { phase: 'exited', wasLive: false, code: 2 } },
  ],
  [
    'Enter at an empty prompt is no exit',
    [typed, { ...started, command: { line: '' } }, { type: 'commandEnded', code: 0 }],
    { run: { phase: 'starting' } },
  ],
  [
    'the exit code may come after the files have told',
    [typed, seen, { type: 'sessionGone' }, { type: 'commandEnded', code: 1 }],
    { run: { phase: 'exited', wasLive: true, code: 1 }, sessionId: undefined },
  ],
  [
    'a later command leaves the exit code',
    [typed, seen, { type: 'commandEnded', code: 0 }, { type: 'commandEnded', code: 9 }],
    { run: { code: 0 } },
  ],
  [
    'a client lives without a session',
    [{ type: 'clientFound', client }, { type: 'sessionGone' }],
    { run: { phase: 'live' } },
  ],
  [
    'a client that moves on forgets what it asked for',
    [{ type: 'clientFound', client }, seen, { type: 'clientLeftSession' }],
    { client: { args: [] }, sessionId: undefined },
  ],
  [
    'going on after a dialog is no new turn',
    [started, signal('working'), signal('waiting'), signal('working')],
    { workingSince: 2, signalledAt: 4 },
  ],
  [
    'output after the end of its command is dropped',
    [started, { type: 'commandEnded' }, signal('working')],
    { signals: undefined },
  ],
])('%s', (_, events, expected) => {
  expect(after(events)).toMatchObject(expected);
});

test('late work on one run leaves the next run of that terminal alone', () => {
  const window = new ThisWindow();
  const tab = { close: vi.fn() };
  const first = window.add({ id: 'api', name: 'api', run: { phase: 'opening', since: 0 } });
  window.close(first);
  const second = window.add({ id: 'api', name: 'api', tab, run: { phase: 'opening', since: 1 } });

  window.apply(first, seen);
  window.close(first);

  expect(window.get('api')).toBe(second);
  expect(tab.close).not.toHaveBeenCalled();
});
