import { CommandLine, type PlainTerminal } from '../../../shared/model';
import type { ReportError } from '../../system/errors';
import { type Disposable, disposeTogether } from '../../system/events';
import type { Processes } from '../../system/processes';
import type { CommandStart, Tab, Tabs } from '../../windows/tabs';
import type { ThisWindow } from '../../windows/thisWindow';
import { changePlain } from '../../workspaces/edits';
import type { Located } from '../../workspaces/lookup';
import type { WorkspaceStore } from '../../workspaces/store';
import { isReportOf, reportsAsTyped, whatRuns, withoutTime } from './bashLines';
import type { CommandOffer, CommandOffers } from './offers';
import { classifyCommand } from './rules';

interface Parts {
  readonly tabs: Tabs;
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly processes: Processes;
  readonly offers: Pick<CommandOffers, 'offer'>;
  readonly reportError: ReportError;
}

interface Running {
  readonly tab: Tab;
  readonly command: string;
  readonly folder: string | undefined;
  timer: NodeJS.Timeout;
  /** Set while the command is saved provisionally. Holds what to restore if it ends early. */
  trial?: Trial;
}

interface Trial {
  readonly terminalId: string;
  readonly replaced: Pick<PlainTerminal, 'startCommand' | 'startFolder'>;
}

const LONG_RUNNING_MS = 15_000;
const WATCH_MS = 2000;

/**
 * Saves a long-running command as its terminal's start command. A harmless one is saved at once, and
 * withdrawn if it ends early. Any other is offered to the user, and is written only if they agree.
 */
export function captureCommands({ tabs, window, store, processes, offers, reportError }: Parts): Disposable {
  const running = new Map<Tab, Running>();
  const unanswered = new WeakMap<Tab, Set<string>>();
  const savedIn = (tab: Tab): Located | undefined => store.locate(window.inTab(tab)?.id ?? '');

  async function begin({ tab, line: reported = '' }: CommandStart): Promise<void> {
    end(tab);
    const line = withoutTime(reported);
    if (!CommandLine.safeParse(line).data) return;
    const kind = classifyCommand(line);
    if (kind === 'private' || kind === 'agent') return;
    const timer = setTimeout(() => void judge(run).catch(reportError), LONG_RUNNING_MS);
    const run: Running = { tab, command: line.trim(), folder: tab.cwd, timer };
    running.set(tab, run);
    // A single unknown word may be a password typed at the wrong prompt, so wait to see if it keeps running.
    if (kind !== 'known' && !(kind === 'plain' && run.command.includes(' '))) return;
    const shellPid = await tab.shellPid();
    if (shellPid !== undefined && (await reportsAsTyped(shellPid, processes)) && running.get(tab) === run)
      run.trial = remember(run);
  }

  function remember({ tab, command, folder }: Running): Trial | undefined {
    const saved = savedIn(tab)?.terminal;
    if (saved?.kind !== 'plain') return undefined;
    const { id: terminalId, startCommand, startFolder } = saved;
    const change = { startCommand: command, startFolder: folder ?? saved.cwd };
    if (command === startCommand && change.startFolder === startFolder) return undefined;
    store.updateTerminalSoon(terminalId, changePlain(change));
    void store.flush();
    return { terminalId, replaced: { startCommand, startFolder } };
  }

  async function judge(run: Running): Promise<void> {
    const { tab, command } = run;
    run.trial = undefined;
    const shellPid = await tab.shellPid();
    if (shellPid === undefined) return;
    const asTyped = await reportsAsTyped(shellPid, processes);
    const { runs, childPid } = asTyped ? { runs: 'reported' } : await whatRuns(command, shellPid, processes);
    const kind = classifyCommand(command);
    if (running.get(tab) !== run || runs === 'nothing' || (runs === 'reported' && kind === 'trivial')) return;

    const isPartial = runs === 'other';
    const saved = savedIn(tab);
    if (!saved) {
      // Tasks and other extensions start their own commands again.
      if (tab.origin === 'program' || tab.origin === 'hidden') return;
      const active = store.get(window.activeWorkspaceId ?? '');
      const activeWorkspace = active && !store.isReadOnly(active.id) ? active : undefined;
      offer(run, { command, isPartial, terminal: { kind: 'stray', activeWorkspace } });
    } else if (saved.terminal.kind === 'plain' && !store.isReadOnly(saved.workspace.id)) {
      const { name, startCommand = '' } = saved.terminal;
      if (!asTyped && command !== startCommand && isReportOf(startCommand, command)) return;
      if (!isPartial && (command === startCommand || kind === 'known' || kind === 'plain')) {
        const trial = remember(run);
        if (trial && childPid !== undefined) watchForRest(run, trial, childPid);
      } else offer(run, { command, isPartial, terminal: { kind: 'saved', name } });
    }
  }

  /** Bash can report `a && b` as `a`. If the line outlives `a`, withdraw the command and check again. */
  function watchForRest(run: Running, trial: Trial, childPid: number, hadEnded = false): void {
    const look = async (): Promise<void> => {
      const hasEnded = !(await processes.find(childPid));
      if (running.get(run.tab) !== run) return;
      // The editor reports the end of a line a moment after its process has gone.
      if (hadEnded) {
        withdraw(run, trial);
        await judge(run);
      } else watchForRest(run, trial, childPid, hasEnded);
    };
    run.timer = setTimeout(() => void look().catch(reportError), WATCH_MS);
  }

  function offer({ tab, command, folder }: Running, what: CommandOffer): void {
    const offered = unanswered.get(tab) ?? new Set();
    if (offered.has(command)) return;
    unanswered.set(tab, offered.add(command));
    // The answer can come after the tab has closed.
    const terminalId = savedIn(tab)?.terminal.id;
    offers.offer(tab, what, async (startCommand) => {
      const id = terminalId ?? savedIn(tab)?.terminal.id;
      // The user chose no workspace for it.
      if (id === undefined) return;
      await store.updateTerminal(id, (saved) =>
        changePlain({ startCommand, startFolder: folder ?? saved.cwd })(saved),
      );
      offered.delete(command);
    });
  }

  function end(tab: Tab): void {
    const run = running.get(tab);
    running.delete(tab);
    clearTimeout(run?.timer);
    // If the tab closed early, keep the provisional command, unless it replaced an earlier one.
    if (run?.trial && !(tab.closed && run.trial.replaced.startCommand === undefined))
      withdraw(run, run.trial);
  }

  function withdraw({ command }: Running, { terminalId, replaced }: Trial): void {
    store.updateTerminalSoon(terminalId, (terminal) =>
      terminal.kind === 'plain' && terminal.startCommand === command
        ? { ...terminal, ...replaced }
        : terminal,
    );
  }

  return disposeTogether(
    tabs.onDidStartCommand((start) => void begin(start).catch(reportError)),
    tabs.onDidEndCommand(({ tab }) => end(tab)),
    tabs.onDidClose(end),
    { dispose: () => running.forEach(({ timer }) => clearTimeout(timer)) },
  );
}
