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
  const watching = { startCommand: 'watch', startFolder: '/web' };

  it.each([
    ['is kept after 15 s', 'serve', 'watch', 15_000, false, watching],
    ['gives way to the one before if it ends sooner', 'serve', 'watch', 14_999, false, undefined],
    ['gives way to the one before if its tab is closed sooner', 'serve', 'watch', 1000, true, undefined],
    ['is kept if its tab is closed on it, and it displaces none', undefined, 'watch', 1000, true, watching],
    ['is ignored if it is the start of the saved line', 'watch && serve', 'watch', 60_000, false, undefined],
    ['is kept if it merely begins alike', 'watch --all', 'watch', 60_000, false, watching],
    ['is ignored if trivial, however long it runs', 'serve', 'git log', 60_000, false, undefined],
    ['is ignored if the editor is unsure of it', 'serve', undefined, 60_000, false, undefined],
  ])('%s', async (_, startCommand, line, duration, closed, changed) => {
    const { storage, store, tab, window } = await setUp();
    await store.updateTerminal('dev', changePlain({ startCommand }));
    const [started, ended, closing] = [new Emitter(), new Emitter(), new Emitter()];
    const now = vi.fn().mockReturnValue(0);
    const tabs = {
      onDidStartCommand: started.event,
      onDidEndCommand: ended.event,
      onDidClose: closing.event,
    };
    captureCommands({ tabs, window, store, now });
    started.fire({ tab, line });
    now.mockReturnValue(duration);
    tab.closed = closed;
    if (closed) closing.fire(tab);
    ended.fire({ tab });
    await store.flush();
    expect(storage.onDisk('shop').terminals).toEqual([plainTerminal('dev', changed ?? { startCommand })]);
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
