import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { LiveSession } from '../../../extension/agents';
import { wrongClaims } from '../../../extension/sessions/claims';
import { changesToFollow } from '../../../extension/sessions/follow';
import type { AgentTerminal } from '../../../shared/model';
import { agentTerminal, liveSession, workspace } from '../../support/builders';

const HOME = '/home/dev';
const session = { id: 'a', recorded: true };
const mode = (fullAccess: boolean, at = 5) => ({ loadedAt: 3, conversation: { mode: { fullAccess, at } } });

it.each<[string, Partial<AgentTerminal>, Partial<LiveSession>, object]>([
  ['nothing new', {}, {}, {}],
  ['another conversation', {}, { id: 'b' }, { session: { id: 'b', recorded: false } }],
  ['its first message', { session: { id: 'a', recorded: false } }, { conversation: {} }, { session }],
  ['leaving full access', { fullAccess: true }, mode(false), { fullAccess: false }],
  ['entering it', {}, mode(true), { fullAccess: true }],
  ['a mode from before this launch', {}, mode(true, 1), {}],
  [
    'a Codex that is switched to full access',
    { agent: 'codex', home: '/codex' },
    { ...mode(true), homeFolder: '/codex' },
    { fullAccess: true },
  ],
  ['another config folder', {}, { homeFolder: '/work' }, { home: '/work' }],
  ['the default folder again', { home: '/work' }, {}, { home: undefined }],
])('follows %s', (_, saved, live, expected) => {
  const terminal = agentTerminal('lead', { session, ...saved });
  const running = liveSession('a', { homeFolder: join(HOME, '.claude'), ...live });
  expect(changesToFollow(terminal, running, HOME)).toStrictEqual(expected);
});

describe('wrong claims', () => {
  const claiming = (id: string) => agentTerminal(id, { session });
  const workspaces = [
    workspace('shop', [claiming('owner'), claiming('closed'), agentTerminal('unrelated')]),
    workspace('blog', [claiming('open')]),
    workspace('shelved', [claiming('twin')]),
  ];
  const isOpen = (id: string) => id === 'owner' || id === 'open';

  it.each([
    [true, ['closed', 'open']],
    [false, ['open']],
  ])('with justTaken %s', (justTaken, expected) => {
    expect(wrongClaims({ terminalId: 'owner', sessionId: 'a', justTaken }, workspaces, isOpen)).toEqual(
      expected,
    );
  });
});
