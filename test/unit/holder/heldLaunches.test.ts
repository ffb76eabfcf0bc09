import { expect, test } from 'vitest';
import { HeldLaunches } from '../../../extension/keepAlive/heldLaunches';
import { openHolders } from '../../../extension/holder';
import { agentTerminal, workspace } from '../../support/builders';
import { FakeUi } from '../../support/fakes/ui';

test('on Windows every launch is plain, and the user is told once', async () => {
  const [ui, terminal] = [new FakeUi(), agentTerminal('api')];
  const launches = new HeldLaunches({
    holders: openHolders({ dataFolder: 'C:\\data', bundleFolder: 'C:\\dist', platform: 'win32' }),
    store: { locate: () => ({ terminal, workspace: workspace('shop', [terminal]) }) },
    settings: { keepsAlive: () => true },
    editor: { isTrusted: () => true },
    ui,
  });
  const command = { executable: 'claude', args: [], env: {} };
  expect([await launches.commandFor('api', command), await launches.commandFor('api', command)]).toEqual([
    undefined,
    undefined,
  ]);
  expect(ui.toasts.map(({ message }) => message)).toEqual([
    'Agents start as usual, and stop with the editor. Keeping agents alive is not available on Windows yet.',
  ]);
});
