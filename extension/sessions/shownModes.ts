import { terminalAgentOf } from '../agents';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import { agentRunBy } from '../terminals/startCommands/rules';
import type { CommandStart, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { changeAgent } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';
import type { PastLaunches } from './pastLaunches';

interface Parts {
  readonly tabs: Tabs;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly pastLaunches: PastLaunches;
  readonly reportError: ReportError;
}

/** Saves the permission mode that an agent shows. A restore gives no more than that, so a false one does no harm. */
export function followShownModes({ tabs, window, store, pastLaunches, reportError }: Parts): Disposable {
  async function follow({ tab, line, readOutput }: CommandStart): Promise<void> {
    const id = window.inTab(tab)?.id;
    const saved = id === undefined ? undefined : store.locate(id)?.terminal;
    const agent = agentRunBy(line, saved);
    if (!saved || !agent) return;
    let shown: string | undefined;
    for await (const output of readOutput()) {
      const value = terminalAgentOf(agent).screen?.modeShownIn(output);
      const found = value === undefined || value === shown ? undefined : store.locate(saved.id);
      if (value === undefined || !found || store.isReadOnly(found.workspace.id)) continue;
      shown = value;
      const shownMode = { value, at: Date.now() };
      store.updateTerminalSoon(saved.id, changeAgent({ shownMode }));
      void store.flush();
      // History and snapshots know nothing of its terminal.
      const sessionId = window.get(saved.id)?.sessionId;
      if (sessionId !== undefined) pastLaunches.saveShownMode(agent, sessionId, shownMode).catch(reportError);
    }
  }
  return tabs.onDidStartCommand((command) => void follow(command).catch(reportError));
}
