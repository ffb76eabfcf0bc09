import { expect, it } from 'vitest';
import { describeClosing } from '../../../extension/view/describeClosing';
import { agentTerminal, openTerminal, plainTerminal } from '../../support/builders';

const workspace = { terminals: [plainTerminal('dev'), agentTerminal('api', { session: { id: 's' } })] };
const here = (id: string, fields = {}) => openTerminal(id, { phase: 'live', since: 0 }, fields);
const session = (kind: string, state = 'working') => ({ id: 's', owner: { kind }, activity: { state } });
const ALL_STOPS = /^Its terminals close and what runs in them stops/;
const DAEMON = /stops: "dev"\.\n\nA turn goes on .*: "api"\.$/;

it.each([
  ['runs here', { open: [here('api')], matches: new Map([['api', session('interactive')]]) }, ALL_STOPS],
  ['is closed', {}, ALL_STOPS],
  ['is closed, and idle in the daemon', { live: [session('daemon', 'idle')] }, ALL_STOPS],
  ['is closed, and works in the daemon', { live: [session('daemon')] }, DAEMON],
  [
    "shows the daemon's thread",
    { open: [here('api')], matches: new Map([['api', session('daemon')]]) },
    DAEMON,
  ],
  ['shows a thread that is not identified', { open: [here('api', { client: {} })] }, DAEMON],
  ['is in another window', { elsewhere: [{ terminalId: 'api' }] }, /stay open in another window: "api"\.$/],
  ['runs outside the editor', { live: [session('interactive')] }, /run elsewhere, and go on: "api"\.$/],
])('an agent that %s', (_, facts, words) => {
  const open = [here('dev'), ...(facts.open ?? [])];
  expect(describeClosing(workspace, { elsewhere: [], matches: new Map(), live: [], ...facts, open })).toMatch(
    words,
  );
});
