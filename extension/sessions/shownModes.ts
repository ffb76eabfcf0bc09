import type { AgentId } from '../../shared/model';
import { terminalAgentOf } from '../agents';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, type Event } from '../system/events';
import { agentRunBy } from '../terminals/startCommands/rules';
import type { RunRef } from '../windows/openTerminal';
import type { CommandStart, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { changeAgent } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';
import type { PastLaunches } from './pastLaunches';

/** An agent's output, read from its holder since no tab's is. */
export interface HeldOutput {
  readonly run: RunRef;
  readonly agent: AgentId;
  readonly output: string;
}

interface Parts {
  readonly tabs: Tabs;
  readonly onDidPrintHeld: Event<HeldOutput>;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly pastLaunches: PastLaunches;
  readonly reportError: ReportError;
}

/** Saves the permission mode that an agent shows. A restore gives no more than that, so a false one does no harm. */
export function followShownModes({
  tabs,
  onDidPrintHeld,
  window,
  store,
  pastLaunches,
  reportError,
}: Parts): Disposable {
  /** Returns the mode that is shown by now. */
  function note(id: string, agent: AgentId, output: string, shown: string | undefined): string | undefined {
    const value = terminalAgentOf(agent).screen?.modeShownIn(output);
    const found = value === undefined || value === shown ? undefined : store.locate(id);
    if (value === undefined || !found || store.isReadOnly(found.workspace.id)) return shown;
    const shownMode = { value, at: Date.now() };
    store.updateTerminalSoon(id, changeAgent({ shownMode }));
    void store.flush();
    // History and snapshots know nothing of its terminal.
    const sessionId = window.get(id)?.sessionId;
    if (sessionId !== undefined) pastLaunches.saveShownMode(agent, sessionId, shownMode).catch(reportError);
    return value;
  }

  async function follow({ tab, line, readOutput }: CommandStart): Promise<void> {
    const saved = store.locate(window.inTab(tab)?.id ?? '')?.terminal;
    const agent = agentRunBy(line, saved);
    if (!saved || !agent) return;
    let shown: string | undefined;
    for await (const output of readOutput()) shown = note(saved.id, agent, output, shown);
  }

  /** By run id. */
  const shownInHeld = new Map<number, string | undefined>();
  return disposeTogether(
    tabs.onDidStartCommand((command) => void follow(command).catch(reportError)),
    onDidPrintHeld(({ run: { id, runId }, agent, output }) =>
      shownInHeld.set(runId, note(id, agent, output, shownInHeld.get(runId))),
    ),
  );
}
