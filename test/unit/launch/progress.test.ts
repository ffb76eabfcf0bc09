import { expect, it } from 'vitest';
import type { Outcome } from '../../../extension/terminals/outcomes';
import { progressOf, START_TIMEOUT_MS } from '../../../extension/terminals/progress';
import type { Run } from '../../../extension/windows/terminalState';
import { agentTerminal, openTerminal, plainTerminal } from '../../support/builders';

const NOW = START_TIMEOUT_MS;
const exited = (code: number | undefined, wasLive: boolean): Run => ({
  phase: 'exited',
  since: 0,
  code,
  wasLive,
});
const failed = (words: string) => ({ state: 'failed', reason: expect.stringContaining(words) });

it.each<[Outcome, object]>([
  [{ kind: 'pending' }, { state: 'pending' }],
  [{ kind: 'elsewhere' }, { state: 'elsewhere' }],
  [{ kind: 'declined' }, { state: 'declined' }],
  [{ kind: 'resumed' }, { state: 'closed' }],
  [{ kind: 'failed', reason: 'No folder' }, failed('No folder')],
])('without a tab, %j', (outcome, progress) => {
  expect(progressOf(agentTerminal('a'), outcome, undefined, NOW)).toEqual(progress);
});

it.each<[string, Run, object]>([
  ['is opening', { phase: 'opening', since: NOW }, { state: 'pending' }],
  ['is starting', { phase: 'starting', since: 1 }, { state: 'pending' }],
  ['never registers', { phase: 'starting', since: 0 }, failed('Check the terminal')],
  ['is live', { phase: 'live', since: 0 }, { state: 'back' }],
  ['was quit', exited(0, true), { state: 'back' }],
  ['was interrupted', exited(130, true), { state: 'back' }],
  ['was suspended', exited(148, true), { state: 'back' }],
  ['crashed', exited(1, true), failed('code 1')],
  ['is unknown to the shell', exited(127, false), failed('is installed, but the shell')],
  ['passed on the code of a tool', exited(127, true), failed('code 127')],
  ['left at once', exited(undefined, false), failed('before it started')],
])('an agent that %s', (_, run, progress) => {
  expect(progressOf(agentTerminal('a'), { kind: 'resumed' }, openTerminal('a', run), NOW)).toEqual(progress);
});

it('a plain terminal is back whatever its command did', () => {
  const open = openTerminal('a', exited(127, false));
  expect(progressOf(plainTerminal('a'), { kind: 'fresh' }, open, NOW)).toEqual({ state: 'back' });
});
