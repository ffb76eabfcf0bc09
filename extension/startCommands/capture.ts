import type { PlainTerminal } from '../../shared/model';
import { type Disposable, disposeTogether } from '../system/events';
import type { CommandStart, Tab, Tabs } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import { changePlain } from '../workspaces/edits';
import type { WorkspaceStore } from '../workspaces/store';
import { classifyCommand } from './rules';

interface Parts {
  readonly tabs: Tabs;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly now: () => number;
}

interface OnTrial {
  readonly terminalId: string;
  readonly command: string;
  readonly since: number;
  readonly replaced: Pick<PlainTerminal, 'startCommand' | 'startFolder'>;
}

const LONG_RUNNING_MS = 15_000;

/** Makes a long-running command its terminal's start command. It is saved first and judged when it ends. */
export function captureCommands({ tabs, window, store, now }: Parts): Disposable {
  const trials = new WeakMap<Tab, OnTrial>();

  function begin({ tab, line }: CommandStart): void {
    const saved = store.locate(window.inTab(tab)?.id ?? '')?.terminal;
    if (saved?.kind !== 'plain' || line === undefined || classifyCommand(line) !== 'remember') return;
    const { id: terminalId, startCommand, startFolder } = saved;
    const command = line.trim();
    const folder = tab.cwd ?? saved.cwd;
    if ((command === startCommand && folder === startFolder) || isFirstPartOf(startCommand, command)) return;
    trials.set(tab, { terminalId, command, since: now(), replaced: { startCommand, startFolder } });
    store.updateTerminalSoon(terminalId, changePlain({ startCommand: command, startFolder: folder }));
    void store.flush();
  }

  function end(tab: Tab): void {
    const trial = trials.get(tab);
    trials.delete(tab);
    if (!trial || now() - trial.since >= LONG_RUNNING_MS) return;
    store.updateTerminalSoon(trial.terminalId, (terminal) =>
      terminal.kind === 'plain' && terminal.startCommand === trial.command
        ? { ...terminal, ...trial.replaced }
        : terminal,
    );
  }

  return disposeTogether(
    tabs.onDidStartCommand(begin),
    tabs.onDidEndCommand(({ tab }) => {
      if (!tab.closed) end(tab);
    }),
    // Being cut short proves nothing against a command, but is not enough to displace another.
    tabs.onDidClose((tab) => {
      if (trials.get(tab)?.replaced.startCommand !== undefined) end(tab);
    }),
  );
}

/** With HISTCONTROL set, bash reports only the first command of the line that a restore has typed. */
function isFirstPartOf(line: string | undefined, command: string): boolean {
  return line !== undefined && line.startsWith(command) && /^\s*[&|;]/.test(line.slice(command.length));
}
