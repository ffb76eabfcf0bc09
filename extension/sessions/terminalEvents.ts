import { findTerminalAgent } from '../agents';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import { agentRunBy, runsUntraced } from '../terminals/startCommands/rules';
import { endsAgent } from '../windows/openTerminal';
import type { CommandStart, Tab, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { changeAgent } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';
import type { LiveSessions } from './liveSessions';
import { ScreenReader } from './screenReader';

interface Parts {
  readonly tabs: Tabs;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly reportError: ReportError;
}

/** Applies what the editor sees in our terminals: the wait for a prompt, commands, signals, a tab's close. */
export function followTerminalEvents({ tabs, window, store, liveSessions, reportError }: Parts): Disposable {
  const readers = new WeakMap<Tab, ScreenReader>();

  async function followCommand({ tab, line, readOutput }: CommandStart): Promise<void> {
    const open = window.inTab(tab);
    if (!open) return;
    const command = { line, since: Date.now() };
    const saved = store.locate(open.id)?.terminal;
    const screen = findTerminalAgent(agentRunBy(line, saved))?.screen;
    window.apply(open, {
      type: 'commandStarted',
      command,
      readsScreen: screen !== undefined,
      inPlainTerminal: saved?.kind === 'plain',
    });
    const isByHand = open.run.phase !== 'opening' && open.run.phase !== 'starting' && !open.holder;
    if (isByHand && saved?.kind === 'agent' && runsUntraced(line ?? '', saved.agent)) {
      window.apply(open, { type: 'untracedStarted' });
      // Or a restore would bring back the conversation before this one.
      await store.updateTerminal(saved.id, changeAgent({ session: undefined }));
    }
    if (!screen) return;

    const reader = new ScreenReader(screen, command);
    readers.set(tab, reader);
    for await (const output of readOutput())
      for (const event of reader.read(output)) window.apply(open, event);
  }

  return disposeTogether(
    tabs.onDidStartCommand((command) => void followCommand(command).catch(reportError)),
    tabs.onDidEndCommand(({ tab, exitCode }) => {
      const open = window.inTab(tab);
      window.apply(open, { type: 'commandEnded', code: exitCode, said: readers.get(tab)?.complaint });
      readers.delete(tab);
      if (open && endsAgent(open)) void liveSessions.refresh();
    }),
    tabs.onDidChangeWait(({ tab, wait }) => window.apply(window.inTab(tab), { type: 'promptWait', wait })),
    tabs.onDidClose((tab) => window.close(window.inTab(tab))),
  );
}
