import { isProved, oneOfEach } from '../../extension/sessions/session';
import { deriveStates } from '../../extension/sessions/state/derive';
import type { TerminalState } from '../../extension/windows/terminalState';
import { agentTerminal, presence, presentTerminal, SHELL, workspace } from './builders';

export const LIVE = { run: { phase: 'live', since: 0 } } as const;

/** A window's terminal whose shell is `SHELL`. */
export const inTab = (id: string, state: TerminalState = LIVE, fields = {}) =>
  presentTerminal(id, { shell: SHELL, state, ...fields });

export const savedWith = (id: string, sessionId: string, fields = {}) =>
  agentTerminal(id, { session: { id: sessionId, recorded: true }, ...fields });

/** `deriveStates` for one workspace. The window that has `open` is this one, unless `is` says otherwise. */
export function derive({
  terminals = [],
  open = [],
  is = 'here',
  sessions = [],
  outcomes = {},
  ...facts
} = {}) {
  return deriveStates({
    workspaces: [workspace('shop', terminals)],
    windows: [{ is, presence: presence('w', { terminals: open, socket: 'socket' }) }],
    sessions: { all: oneOfEach(sessions), running: sessions.filter(isProved) },
    outcomes: new Map(Object.entries(outcomes)),
    checkouts: new Map(),
    apps: [],
    now: 0,
    ...facts,
  });
}
