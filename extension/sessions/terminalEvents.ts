import { agents } from '../agents';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import type { CommandStart, Tab, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import type { LiveSessions } from './liveSessions';

interface Parts {
  readonly tabs: Tabs;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly reportError: ReportError;
}

/** Applies what the editor sees in our terminals: an agent's signals, a command's end, a tab's close. */
export function followTerminalEvents({ tabs, window, store, liveSessions, reportError }: Parts): Disposable {
  const reading = new WeakMap<Tab, CommandStart>();

  async function readSignals(command: CommandStart): Promise<void> {
    const { tab } = command;
    const id = window.inTab(tab)?.id;
    const saved = id === undefined ? undefined : store.locate(id)?.terminal;
    const read = saved?.kind === 'agent' ? agents[saved.agent].createSignalReader?.() : undefined;
    if (!saved || !read) return;
    reading.set(tab, command);
    for await (const output of command.readOutput()) {
      const signals = read(output);
      // Output can trail the end of its command.
      if (signals && reading.get(tab) === command && window.inTab(tab)) window.change(saved.id, { signals });
    }
  }

  function endCommand(tab: Tab, code: number | undefined): void {
    reading.delete(tab);
    const open = window.inTab(tab);
    if (!open) return;
    const { run } = open;
    // The agent's files can report its end before the shell does, but not its exit code.
    const awaitsCode = run.phase === 'exited' && run.code === undefined && run.wasLive;
    if (run.phase === 'starting' || run.phase === 'live' || awaitsCode) {
      window.change(open.id, {
        run: { phase: 'exited', since: Date.now(), wasLive: run.phase !== 'starting', code: code ?? 0 },
        sessionId: undefined,
        signals: undefined,
      });
      void liveSessions.refresh();
    } else if (open.signals) {
      window.change(open.id, { signals: undefined });
    }
  }

  return disposeTogether(
    tabs.onDidStartCommand((command) => void readSignals(command).catch(reportError)),
    tabs.onDidEndCommand(({ tab, exitCode }) => endCommand(tab, exitCode)),
    tabs.onDidClose((tab) => {
      const open = window.inTab(tab);
      if (open) window.remove(open.id);
    }),
  );
}
