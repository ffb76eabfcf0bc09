import { expect, it } from 'vitest';
import { Emitter } from '../../../extension/system/events';
import { RoleSync } from '../../../extension/teams/roleSync';
import { agentTerminal, runningSession, workspace } from '../../support/builders';
import { FakeUi } from '../../support/fakes/ui';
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
  const [ui, onDidChange] = [new FakeUi(), new Emitter().event];
  await new RoleSync({
    agentStates: { onDidChange, ofTerminal, runningHere: [ofTerminal('api')] },
    runningLaunches: { of: async () => void (exits && facts.sessions.pop()) },
    descriptions: { onDidChange, read: async () => 'Work.' },
    messageFiles: { onDidChange },
    ui,
  }).review();
  const offer = { buttons: [{ action: 'restartAgent', target: { terminal: 'api' } }] };
  expect(ui.toasts).toMatchObject(Array(count).fill(offer));
});
