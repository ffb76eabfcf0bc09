import { describe, expect, it, vi } from 'vitest';
import { StartCommandRunner } from '../../../extension/terminals/startCommands/runner';
import { TrustedCommands } from '../../../extension/terminals/startCommands/trust';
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
