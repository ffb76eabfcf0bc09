import { describe, expect, it, onTestFinished } from 'vitest';
import { StartCommandRunner } from '../../../extension/terminals/startCommands/runner';
import { TrustedCommands } from '../../../extension/terminals/startCommands/trust';
import { Shells } from '../../../extension/windows/shells';
import { ThisWindow } from '../../../extension/windows/thisWindow';
import { changePlain } from '../../../extension/workspaces/edits';
import { openTerminal, plainTerminal, workspace } from '../../support/builders';
import { fakePorts } from '../../support/fakes/ports';
import { storageWith } from '../workspaces/storage';

const TRUST = 'Trust and run';

describe('a start command', () => {
  async function runner() {
    const dataFolder = await storageWith(
      workspace('shop', [plainTerminal('dev', { startCommand: 'serve' })]),
    );
    const { store } = await dataFolder.open();
    // With this PATH, the shell finds nothing that is typed into it.
    const { tabs, processes, editor, ui } = fakePorts({ PATH: dataFolder.folder });
    const tab = tabs.open({ name: 'dev', cwd: dataFolder.folder });
    onTestFinished(() => tab.close());
    const window = new ThisWindow();
    window.add(openTerminal('dev', { phase: 'shell', since: 0 }, { tab }));
    const trustedCommands = new TrustedCommands(dataFolder.folder);
    const parts = { store, window, shells: new Shells(processes), trustedCommands, editor, ui };
    return { ...parts, tab, run: () => new StartCommandRunner(parts).runIn(['dev']) };
  }

  it('does not run in Restricted Mode, even if it is trusted', async () => {
    const { store, tab, editor, ui, trustedCommands, run } = await runner();
    editor.trusted = false;
    await trustedCommands.add({ command: 'serve', folder: store.locate('dev').terminal.cwd });
    await run();
    expect(tab.typed).toEqual([]);
    expect(ui.toasts).toMatchObject([{ message: expect.stringMatching(/Restricted Mode.*"dev"/) }]);
  });

  it('runs as it was quoted, whatever is edited while the question is up', async () => {
    const { store, tab, ui, run } = await runner();
    ui.willAnswer(async () => {
      await store.updateTerminal('dev', changePlain({ startCommand: 'other' }));
      return TRUST;
    });
    await run();
    tab.endCommand(0);
    ui.willAnswer('Open shell only');
    await run();
    expect([tab.typed, ui.unusedAnswers]).toEqual([['serve'], 0]);
  });

  it('is not typed into a program that the user has started meanwhile', async () => {
    const { tab, ui, run } = await runner();
    tab.commandRuns = true;
    ui.willAnswer(TRUST);
    await run();
    expect(tab.typed).toEqual([]);
    expect(ui.toasts).toMatchObject([{ message: expect.stringContaining('Something else runs in "dev"') }]);
  });
});
