import { expect, it } from 'vitest';
import { describeClosing } from '../../../extension/sessions/state/describeClosing';
import { plainTerminal, presence, presentTerminal, runningSession } from '../../support/builders';
import { derive, inTab, LIVE, savedWith } from '../../support/states';

const terminals = [plainTerminal('dev'), savedWith('api', 's')];
const api = (fields = {}) => inTab('api', LIVE, { sessionId: 's', ...fields });
const session = (kind: string, state = 'working') =>
  runningSession('s', { owner: { kind }, activity: { state } });
const ALL_STOPS = /^Its terminals close and what runs in them stops/;
const DAEMON = /stops: "dev"\.\n\nA turn goes on .*: "api"\.$/;

it.each([
  ['runs here', { open: [api()], sessions: [session('interactive')] }, ALL_STOPS],
  ['is closed', {}, ALL_STOPS],
  ['is closed, and idle in the daemon', { sessions: [session('daemon', 'idle')] }, ALL_STOPS],
  ['is closed, and works in the daemon', { sessions: [session('daemon')] }, DAEMON],
  ["shows the daemon's thread", { open: [api()], sessions: [session('daemon')] }, DAEMON],
  ['shows a thread that is not identified', { open: [api({ isClient: true })] }, DAEMON],
  ['is in another window', { away: [api()] }, /stay open in another window: "api"\.$/],
  ['runs outside the editor', { sessions: [session('interactive')] }, /run elsewhere, and go on: "api"\.$/],
])('an agent that %s', (_, facts, words) => {
  const windows = [
    { is: 'here', presence: presence('a', { terminals: [presentTerminal('dev'), ...(facts.open ?? [])] }) },
    { is: 'living', presence: presence('b', { terminals: facts.away ?? [], socket: 'b' }) },
  ];
  const { byTerminal } = derive({ terminals, windows, sessions: facts.sessions });
  expect(describeClosing([...byTerminal.values()])).toMatch(words);
});
