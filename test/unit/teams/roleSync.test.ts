import { expect, it, vi } from 'vitest';
import { RoleSync } from '../../../extension/teams/roleSync';
import { agentTerminal, runningSession, workspace } from '../../support/builders';
import { derive, inTab } from '../../support/states';

it.each([
  [1, 'runs without its role', false],
  [0, 'exits while it is looked at', true],
])('offers %i restarts to an agent that %s', async (count, _, exits) => {
  const terminal = agentTerminal('api', { roleId: 'hand' });
  const roles = [{ id: 'hand', name: 'hand', kind: 'worker' }];
  const facts = {
    workspaces: [workspace('shop', [terminal], { roles })],
    open: [inTab('api')],
    sessions: [runningSession('A')],
  };
  const ofTerminal = (id) => derive(facts).byTerminal.get(id);
  const offerRestart = vi.fn();
  await new RoleSync({
    agentStates: { ofTerminal, runningHere: [ofTerminal('api')] },
    runningLaunches: { of: async () => void (exits && facts.sessions.pop()) },
    descriptions: { read: async () => 'Work.' },
    notices: { offerRestart },
  }).review();
  expect(offerRestart).toHaveBeenCalledTimes(count);
});
