import { expect, it, vi } from 'vitest';
import { Launcher } from '../../../extension/launch/launcher';
import { runFailure } from '../../../extension/terminals/progress';
import { LaunchRequests } from '../../../extension/launch/requests';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { becomeAgent, becomePlain } from '../../../extension/workspaces/edits';
import { agentTerminal, FOLDER } from '../../support/builders';

it.each([
  ['A', 'A', true],
  [undefined, undefined, true],
  ['A', 'B', false],
  [undefined, 'B', false],
])('a request made with %s saved still holds with %s: %s', (then, now, holds) => {
  let saved = then;
  const locate = () => ({ terminal: agentTerminal('a', { session: saved && { id: saved } }) });
  const requests = new LaunchRequests({ locate });
  const request = { start: { kind: 'last' }, once: [] };
  requests.set('a', request);
  saved = now;
  expect(requests.get('a')).toBe(holds ? request : undefined);
});

it.each([false, true])('types only at a prompt (another command runs: %s)', async (commandRuns) => {
  const tab = { commandRuns, whenReady: async () => undefined, type: vi.fn() };
  const window = new ThisWindow();
  const run = window.add({ id: 'a', name: 'a', run: { phase: 'opening', since: 0 } });
  const launcher = new Launcher({
    window,
    tabs: { open: () => tab, defaultShell: async () => 'bash' },
    shells: { identify: async () => ({ pid: 1, start: 0 }) },
    presence: { publish: async () => undefined },
    processes: { find: async () => ({ name: 'bash' }) },
  });
  const command = { executable: 'claude', args: [], env: {} };
  expect(await launcher.launch(run, { spec: { cwd: FOLDER }, command })).toBe(!commandRuns);
  expect(tab.type).toHaveBeenCalledTimes(commandRuns ? 0 : 1);
  expect(runFailure(agentTerminal('a'), window.get('a'), Date.now())).toEqual(
    commandRuns ? expect.stringContaining('another command') : undefined,
  );
});

it.each([becomePlain, becomeAgent({ agent: 'codex' })])(
  'a terminal that changes its kind is awake',
  (edit) => {
    expect(edit(agentTerminal('a', { asleep: true })).asleep).toBeUndefined();
  },
);
