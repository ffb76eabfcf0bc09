import { expect, it, vi } from 'vitest';
import { RoleSync } from '../../../extension/teams/roleSync';
import { agentTerminal, liveSession, uuid, workspace } from '../../support/builders';

it.each([
  [1, 'runs without its role', false],
  [0, 'exits while it is looked at', true],
])('offers %i restarts to an agent that %s', async (count, _, exits) => {
  const terminal = agentTerminal('api', { roleId: 'hand' });
  const roles = [{ id: 'hand', name: 'hand', kind: 'worker' }];
  const matches = new Map([['api', liveSession(uuid('a'))]]);
  const offerRestart = vi.fn();
  await new RoleSync({
    store: { locate: () => ({ terminal, workspace: workspace('shop', [terminal], { roles }) }) },
    tracker: { matches },
    runningLaunches: { of: async () => void (exits && matches.clear()) },
    descriptions: { read: async () => 'Work.' },
    notices: { offerRestart },
  }).review();
  expect(offerRestart).toHaveBeenCalledTimes(count);
});
