import { afterEach, expect, it, vi } from 'vitest';
import { LaunchExecutor } from '../../../extension/launch/executor';
import { Launcher } from '../../../extension/launch/launcher';
import { Restorer } from '../../../extension/launch/restorer';
import { statusWithoutSession } from '../../../extension/sessions/state/status';
import { Outcomes } from '../../../extension/terminals/outcomes';
import { PromptWait } from '../../../extension/windows/promptWait';
import { unstartedOf } from '../../../extension/windows/terminalState';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { agentTerminal, FOLDER, openTerminal } from '../../support/builders';

vi.mock('../../../extension/launch/restoreFacts', () => ({
  gatherRestoreFacts: async (requests, { window }) => ({
    executables: new Map(),
    candidates: requests.map((request) => ({
      ...request,
      folderExists: request.terminal.id !== 'moved',
      conversation: {},
    })),
    facts: {
      ...{ elsewhere: [], live: [], missingAgents: [], askEveryTime: [] },
      here: window.terminals.map(({ id }) => ({ terminalId: id })),
    },
  }),
}));

afterEach(() => vi.useRealTimers());

const HOUR_MS = 3_600_000;

/** A restorer whose shells show a prompt only when the test says so. */
function scene() {
  vi.useFakeTimers();
  const window = new ThisWindow();
  const outcomes = new Outcomes();
  const typed: string[] = [];
  const pickFolder = vi.fn(async () => undefined);
  const nothing = async () => undefined;
  function open({ name }) {
    const prompt = new PromptWait((unstarted) =>
      window.apply(window.get(name), { type: 'promptWait', wait: unstarted }),
    );
    return {
      prompt,
      whenReady: () => prompt.whenReady(() => false),
      assumeReady: () => prompt.skip(),
      type: () => typed.push(name),
      close() {
        this.closed = true;
        prompt.markClosed();
      },
    };
  }
  const parts = {
    ...{ window, outcomes, targets: { pickFolder } },
    store: {
      ...{ flush: nothing, reload: nothing },
      locate: (id) => ({ terminal: agentTerminal(id, { session: { id, recorded: true } }) }),
    },
    tabs: { open, defaultShell: async () => 'bash' },
    shells: { identify: async () => ({ pid: 1 }), isBusy: async ({ busy }) => busy },
    processes: { find: async () => ({ name: 'bash' }) },
    presence: { publish: nothing },
    otherWindows: { refresh: nothing, holdings: [] },
    presenceFiles: { whileClaiming: (work) => work(nothing) },
    reattacher: { whenSettled: nothing },
    tracker: { whenClosedSessionsEnd: nothing },
    heldAgents: { take: nothing },
    heldLaunches: { commandFor: nothing },
    leftovers: { clearFor: nothing },
    startCommands: { runIn: nothing },
    preparer: {
      prepare: async ({ terminal: { id } }) => ({
        spec: { name: id, cwd: FOLDER },
        command: { executable: 'claude', args: [], env: {} },
      }),
    },
  };
  const restorer = new Restorer({
    ...parts,
    executor: new LaunchExecutor(parts),
    launcher: new Launcher(parts),
  });
  async function showPrompt(id: string) {
    window.get(id).tab.prompt.markPrompt();
    await vi.advanceTimersByTimeAsync(2000);
  }
  return { restorer, window, outcomes, typed, pickFolder, showPrompt };
}

async function overdue() {
  const made = scene();
  await Promise.all([made.restorer.restore(['api']), vi.advanceTimersByTimeAsync(HOUR_MS)]);
  return made;
}

it('types at the prompt however late it comes, and holds up nothing meanwhile', async () => {
  const { restorer, window, typed, showPrompt } = scene();
  const restored = restorer.restore(['asks', 'quick']);
  await vi.advanceTimersByTimeAsync(0);
  await showPrompt('quick');
  await Promise.all([restored, vi.advanceTimersByTimeAsync(HOUR_MS)]);
  expect(typed).toEqual(['quick']);
  expect(statusWithoutSession(agentTerminal('asks'), window.get('asks'), Date.now()).detail).toContain(
    'may be asking something',
  );

  await showPrompt('asks');
  expect(typed).toEqual(['quick', 'asks']);
  expect(unstartedOf(window.get('asks'))).toBeUndefined();
});

it('types without a prompt on Start alone, and once', async () => {
  const { restorer, typed } = await overdue();
  await restorer.relaunch(['api']);
  await vi.advanceTimersByTimeAsync(HOUR_MS);
  expect(typed).toEqual([]);
  await Promise.all([restorer.start(['api']), restorer.start(['api']), vi.advanceTimersByTimeAsync(HOUR_MS)]);
  expect(typed).toEqual(['api']);
});

it('never types into an agent that the user has started meanwhile', async () => {
  const { window, typed, showPrompt } = await overdue();
  window.apply(window.get('api'), { type: 'sessionSeen', sessionId: 'api' });
  expect(unstartedOf(window.get('api'))).toBeUndefined();
  await showPrompt('api');
  expect(typed).toEqual([]);
});

it('calls it no failure when a waiting terminal is closed', async () => {
  const { window, outcomes, typed } = await overdue();
  window.close(window.get('api'));
  await vi.advanceTimersByTimeAsync(HOUR_MS);
  expect([typed, outcomes.all.get('api').kind]).toEqual([[], 'resumed']);
});

it.each(['restore', 'relaunch'])(
  '%s starts what a dead window never typed, unless its shell is busy',
  async (how) => {
    const { restorer, window, typed, showPrompt } = scene();
    const close = vi.fn();
    for (const id of ['busy', 'idle']) {
      const left = { unstarted: 'abandoned', shell: { busy: id === 'busy' }, tab: { close } };
      window.add(openTerminal(id, { phase: 'shell', since: 0 }, left));
    }
    const restored = restorer[how](['busy', 'idle']);
    await vi.advanceTimersByTimeAsync(0);
    await Promise.all([restored, showPrompt('idle')]);
    expect(typed).toEqual(['idle']);
    expect(close).toHaveBeenCalledOnce();
  },
);

it('asks once for two clicks', async () => {
  const { restorer, pickFolder } = scene();
  await Promise.all([restorer.restore(['moved']), restorer.restore(['moved'])]);
  expect(pickFolder).toHaveBeenCalledOnce();
});
