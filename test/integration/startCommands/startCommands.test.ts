import { describe, expect, it, vi } from 'vitest';
import { captureCommands } from '../../../extension/startCommands/capture';
import { StartCommandRunner } from '../../../extension/startCommands/runner';
import { TrustedCommands } from '../../../extension/startCommands/trust';
import { Emitter } from '../../../extension/system/events';
import { createProcesses } from '../../../extension/system/processes';
import { Shells } from '../../../extension/windows/shells';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { changePlain } from '../../../extension/workspaces/edits';
import { openTerminal, plainTerminal, workspace } from '../../support/builders';
import { storageWith } from '../workspaces/storage';

async function setUp() {
  const storage = await storageWith(workspace('shop', [plainTerminal('dev', { startCommand: 'serve' })]));
  const { store } = await storage.open();
  const tab = {
    cwd: '/web',
    closed: false,
    commandRuns: false,
    type: vi.fn(),
    whenReady: async () => undefined,
    shellPid: async () => process.pid,
  };
  const window = new ThisWindow();
  window.add(openTerminal('dev', { phase: 'shell', since: 0 }, { tab }));
  return { storage, store, tab, window };
}

describe('a typed command', () => {
  it.each([
    ['is kept after 15 s', 'watch', 15_000, false, { startCommand: 'watch', startFolder: '/web' }],
    ['gives way to the one before if it ends sooner', 'watch', 14_999, false, { startCommand: 'serve' }],
    [
      'is kept if its tab is closed on it',
      'watch',
      1000,
      true,
      { startCommand: 'watch', startFolder: '/web' },
    ],
    ['is ignored if trivial, however long it runs', 'git log', 60_000, false, { startCommand: 'serve' }],
    ['is ignored if the editor is unsure of it', undefined, 60_000, false, { startCommand: 'serve' }],
  ])('%s', async (_, line, duration, closed, expected) => {
    const { storage, store, tab, window } = await setUp();
    const [started, ended] = [new Emitter(), new Emitter()];
    const now = vi.fn().mockReturnValue(0);
    captureCommands({
      tabs: { onDidStartCommand: started.event, onDidEndCommand: ended.event },
      window,
      store,
      now,
    });
    started.fire({ tab, line });
    now.mockReturnValue(duration);
    tab.closed = closed;
    ended.fire({ tab });
    await store.flush();
    expect(storage.onDisk('shop').terminals).toEqual([plainTerminal('dev', expected)]);
  });
});

describe('a start command', () => {
  async function runner({ windowTrusted = true } = {}) {
    const parts = await setUp();
    const questions = {
      isWindowTrusted: () => windowTrusted,
      confirmTrust: vi.fn(async () => true),
      heldBack: vi.fn(),
    };
    const trustedCommands = new TrustedCommands(parts.storage.folder);
    const shells = new Shells(createProcesses(process.platform));
    const run = () => new StartCommandRunner({ ...parts, shells, trustedCommands, questions }).runIn(['dev']);
    return { ...parts, questions, trustedCommands, run };
  }

  it('does not run in Restricted Mode, even if it is trusted', async () => {
    const { store, tab, questions, trustedCommands, run } = await runner({ windowTrusted: false });
    await trustedCommands.add({ command: 'serve', folder: store.locate('dev').terminal.cwd });
    await run();
    expect(tab.type).not.toHaveBeenCalled();
    expect(questions.heldBack).toHaveBeenCalledWith(['dev'], 'restricted-mode');
  });

  it('runs as it was quoted, whatever is edited while the question is up', async () => {
    const { store, tab, questions, run } = await runner();
    questions.confirmTrust.mockImplementationOnce(async () => {
      await store.updateTerminal('dev', changePlain({ startCommand: 'other' }));
      return true;
    });
    await run();
    questions.confirmTrust.mockResolvedValueOnce(false);
    await run();
    expect(tab.type.mock.calls).toEqual([['serve']]);
  });

  it('is not typed into a program that the user has started meanwhile', async () => {
    const { tab, questions, run } = await runner();
    tab.commandRuns = true;
    await run();
    expect(tab.type).not.toHaveBeenCalled();
    expect(questions.heldBack).toHaveBeenCalledWith(['dev'], 'terminal-in-use');
  });
});
