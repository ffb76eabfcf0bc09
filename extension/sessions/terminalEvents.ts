import { agents, type TerminalSignals } from '../agents';
import { agentRunBy } from '../terminals/startCommands/rules';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import type { CommandStart, Tab, Tabs } from '../windows/tabs';
import type { OpenTerminal, ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import type { LiveSessions } from './liveSessions';

interface Parts {
  readonly tabs: Tabs;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly reportError: ReportError;
}

const NO_COMMAND = {
  command: undefined,
  client: undefined,
  signals: undefined,
  signalledAt: undefined,
  screen: undefined,
  workingSince: undefined,
  workingNotBefore: undefined,
};

/** Applies what the editor sees in our terminals: the wait for a prompt, commands, signals, a tab's close. */
export function followTerminalEvents({ tabs, window, store, liveSessions, reportError }: Parts): Disposable {
  async function followCommand({ tab, line, readOutput }: CommandStart): Promise<void> {
    const id = window.inTab(tab)?.id;
    if (id === undefined) return;
    const command = { line, since: Date.now() };
    window.change(id, { command });

    const saved = store.locate(id)?.terminal;
    // The user has put the shell to a use of their own.
    if (line && saved?.kind === 'plain' && window.get(id)?.unstarted === 'abandoned')
      window.change(id, { unstarted: undefined });
    const agent = agentRunBy(line, saved);
    if (!agent) return;
    window.change(id, { screen: {} });
    const read = agents[agent].createSignalReader?.();
    // Output can trail the end of its command.
    const apply = (change: (open: OpenTerminal) => Partial<OpenTerminal>): void => {
      const open = window.get(id);
      if (open?.command === command) window.change(id, change(open));
    };

    let lastOutputAt = command.since;
    for await (const output of readOutput()) {
      for (const signals of read?.(output) ?? []) apply((open) => applySignal(open, signals, lastOutputAt));
      const notice = agents[agent].noticeShownIn(output);
      if (notice) apply(({ screen }) => ({ screen: { ...screen, [notice]: Date.now() } }));
      lastOutputAt = Date.now();
    }
  }

  function endCommand(tab: Tab, code: number | undefined): void {
    const open = window.inTab(tab);
    if (!open) return;
    const { run } = open;
    // The agent's files can report its end before the shell does, but not its exit code.
    const awaitsCode = run.phase === 'exited' && run.code === undefined && run.wasLive;
    // Enter at an empty prompt, just before our line, is not the end of the agent.
    const ranNothing = open.command?.line === '';
    if ((run.phase === 'starting' && !ranNothing) || run.phase === 'live' || awaitsCode) {
      const exited = {
        phase: 'exited',
        since: Date.now(),
        wasLive: run.phase !== 'starting',
        code: code ?? 0,
      } as const;
      window.change(open.id, { ...NO_COMMAND, run: exited, sessionId: undefined });
      void liveSessions.refresh();
    } else {
      window.change(open.id, NO_COMMAND);
    }
  }

  return disposeTogether(
    tabs.onDidStartCommand((command) => void followCommand(command).catch(reportError)),
    tabs.onDidEndCommand(({ tab, exitCode }) => endCommand(tab, exitCode)),
    tabs.onDidChangeWait(({ tab, wait }) => {
      const open = window.inTab(tab);
      if (open) window.change(open.id, { unstarted: wait });
    }),
    tabs.onDidClose((tab) => {
      const open = window.inTab(tab);
      if (open) window.remove(open.id);
    }),
  );
}

/** VS Code holds output back until it pauses, so this was written at any time since the output before it. */
function applySignal(
  { signals: before }: OpenTerminal,
  signals: TerminalSignals,
  lastOutputAt: number,
): Partial<OpenTerminal> {
  const [was, is] = [before?.activity?.state, signals.activity?.state];
  const now = Date.now();
  // Going back to work after a dialog is no new turn.
  const turn =
    is === 'working' && was !== 'working' && was !== 'waiting'
      ? { workingSince: now, workingNotBefore: lastOutputAt }
      : {};
  return { signals, signalledAt: now, ...turn };
}
