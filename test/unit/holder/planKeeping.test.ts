import { expect, test } from 'vitest';
import { planKeeping, staysOf } from '../../../extension/keepAlive/planKeeping';
import { lastingVariablesOf } from '../../../extension/keepAlive/peerCommand';

const holder = { id: 'h', terminalId: 'api', since: 100 };
const tab = { tab: {}, shell: { pid: 1, start: 1 } };
const open = (phase: string, fields = {}) => ({
  id: 'api',
  tab: tab.tab,
  run: { phase, since: 50 },
  ...fields,
});
const [starting, bare, other] = [open('starting'), open('shell'), open('shell', { id: 'other' })];
const [unseenStart, held] = [
  open('starting', { tab: undefined }),
  open('live', { holder: { id: 'earlier' } }),
];

test.each([
  [
    'its client runs in its own tab',
    { own: starting, shownIn: { ...tab, open: starting } },
    { action: 'tie', open: starting },
  ],
  ['the peer has just started it', { own: unseenStart }, { action: 'tie', open: unseenStart }],
  ['its client is yet to come', { own: starting }, { action: 'leave' }],
  ['another window has its terminal', { isInOtherWindow: true }, { action: 'leave' }],
  ['nobody has it', {}, { action: 'adopt', id: 'api' }],
  [
    "it is attached in another terminal's tab",
    { shownIn: { ...tab, open: other } },
    { action: 'adopt', id: 'api' },
  ],
  [
    'its tab has joined a workspace again',
    { isSaved: false, shownIn: { ...tab, open: other } },
    { action: 'tie', open: other },
  ],
  [
    'its tab has left its workspace',
    { isSaved: false, shownIn: tab },
    { action: 'adopt', id: 'api', shownIn: tab },
  ],
  ['its tab is a bare shell by now', { own: bare }, { action: 'adopt', id: 'api', replaces: bare }],
  [
    'its terminal has another holder',
    { own: held, shownIn: { ...tab, open: held } },
    { action: 'adopt', id: 'h' },
  ],
  ['its terminal runs another agent', { own: open('live') }, { action: 'adopt', id: 'h' }],
])('a holder is listed once when %s', (_, facts, expected) => {
  expect(planKeeping({ holder, isSaved: true, isInOtherWindow: false, ...facts })).toEqual(expected);
});

test.each([
  ['its own tab shows it', {}, starting, tab, false],
  ['the command line has started it', { startedUnseen: true }, starting, tab, true],
  ['another terminal has taken it from its tab', { clientPid: 9 }, starting, undefined, true],
  ["a closed window's shell still shows it", { clientPid: 9 }, unseenStart, undefined, undefined],
  ['its tab is waiting for a client', {}, starting, undefined, undefined],
])('with the switch off, whether an agent stays when %s', (_, fields, terminal, shownIn, expected) => {
  expect(staysOf({ ...holder, ...fields }, terminal, shownIn, false)).toBe(expected);
});

test("no key is written into the background peer's script", () => {
  const lasting = {
    HOME: '/home/dev',
    PATH: '/bin',
    LC_ALL: 'C',
    XDG_RUNTIME_DIR: '/run/1',
    CODEX_HOME: '/c',
  };
  const others = { ANTHROPIC_API_KEY: 'k', GITHUB_TOKEN: 't', VSCODE_IPC_HOOK_CLI: '/s', CLAUDECODE: '1' };
  expect(lastingVariablesOf({ ...lasting, ...others })).toEqual(lasting);
});
