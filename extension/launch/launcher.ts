import * as l10n from '@vscode/l10n';
import { type Holders, TERMINAL_VARIABLE } from '../holder/port';
import type { HeldAgents } from '../keepAlive/heldAgents';
import type { HeldLaunches } from '../keepAlive/heldLaunches';
import { waitUntil } from '../system/events';
import type { Processes } from '../system/processes';
import { type Command, commandLineFor, preferBatchFile, shellKindOf } from '../system/shells';
import type { RunRef } from '../windows/openTerminal';
import { OVERDUE_MS } from '../windows/promptWait';
import type { PresencePublisher } from '../windows/publisher';
import type { Shells } from '../windows/shells';
import type { Tab, Tabs, TabSpec } from '../windows/tabs';
import type { ThisWindow } from '../windows/thisWindow';
import type { WorkspaceStore } from '../workspaces/store';
import type { Prepared } from './prepareLaunch';

interface Parts {
  readonly tabs: Tabs;
  readonly shells: Shells;
  readonly store: Pick<WorkspaceStore, 'locate'>;
  readonly window: ThisWindow;
  readonly presence: PresencePublisher;
  readonly holders: Pick<Holders, 'attachCommand'>;
  readonly heldLaunches: Pick<HeldLaunches, 'commandFor'>;
  readonly heldAgents: HeldAgents;
  readonly processes: Processes;
  readonly platform: NodeJS.Platform;
}

/** Carries out prepared launches: in tabs, or for the background peer in holders alone. */
export interface Launches {
  /** Adapts a launch to where it will run. */
  fit(run: RunRef, prepared: Prepared): Promise<Prepared>;
  launch(run: RunRef, prepared: Prepared): Promise<boolean>;
  /** Gives an agent that runs without a tab one. */
  attach(run: RunRef, spec: TabSpec): Promise<void>;
}

/** By then a client that has not reached its holder has failed, and its tab says why. */
const ATTACH_MS = 15_000;

/** Opens a prepared launch in one of the editor's tabs, and types its command. */
export class Launcher implements Launches {
  constructor(private readonly parts: Parts) {}

  async fit({ id }: RunRef, prepared: Prepared): Promise<Prepared> {
    if (!prepared.command) return prepared;
    const spec = await this.#withUsableShell(prepared.spec);
    const command = await this.parts.heldLaunches.commandFor(id, prepared.command);
    return command
      ? { ...prepared, command, spec: { ...spec, env: { ...spec.env, [TERMINAL_VARIABLE]: id } } }
      : { ...prepared, spec };
  }

  async attach(run: RunRef, given: TabSpec): Promise<void> {
    const { tabs, shells, window, presence, holders, heldAgents } = this.parts;
    const spec = await this.#withUsableShell(given);
    const open = window.current(run);
    if (!open?.holder || open.tab) return;
    const { id: holderId } = open.holder;
    await heldAgents.whileAttaching(run, async () => {
      const tab = tabs.open({
        ...spec,
        env: { ...spec.env, [TERMINAL_VARIABLE]: run.id },
        getsCommand: true,
      });
      window.apply(run, { type: 'tabOpened', tab });
      try {
        const shell = await shells.identify(tab);
        if (!shell) throw new Error(l10n.t('Its shell did not start in {0}.', spec.cwd));
        window.apply(run, { type: 'shellStarted', shell, getsAgent: true });
        const [command] = await Promise.all([holders.attachCommand(holderId), presence.publish()]);
        const line = await this.#lineAtPrompt(tab, shell.pid, spec, command);
        if (tab.closed) window.remove(run);
        if (line === undefined || tab.commandRuns || !window.current(run)?.holder) return;
        tab.type(line);
      } catch (error) {
        // Not `close`, which would stop the agent.
        window.remove(run);
        tab.close();
        throw error;
      }
      const isOver = (): boolean =>
        heldAgents.clientLineOf(run.id).length > 0 || !window.current(run)?.holder;
      await waitUntil(isOver, heldAgents.onDidReview, ATTACH_MS);
    });
  }

  /**
   * Opens the tab before its first await, so that tabs keep the order of the calls.
   * Resolves at the shell's prompt, however late. False if the command was not typed, as the tab has another use.
   */
  async launch(run: RunRef, { spec, command }: Prepared): Promise<boolean> {
    const { tabs, shells, window, presence } = this.parts;
    if (!window.current(run)) return false;
    const tab = tabs.open({ ...spec, getsCommand: command !== undefined || this.#hasStartCommand(run.id) });
    window.apply(run, { type: 'tabOpened', tab });
    const shell = await shells.identify(tab);
    if (!shell) throw new Error(l10n.t('Its shell did not start in {0}.', spec.cwd));
    window.apply(run, { type: 'shellStarted', shell, getsAgent: command !== undefined });
    // From here on a reload finds this shell again.
    await presence.publish();
    return !command || this.#type(tab, shell.pid, spec, command);
  }

  #hasStartCommand(terminalId: string): boolean {
    const terminal = this.parts.store.locate(terminalId)?.terminal;
    return terminal?.kind === 'plain' && terminal.startCommand !== undefined;
  }

  /** A standard shell, where the user's default one has a syntax that we cannot quote for. */
  async #withUsableShell(spec: TabSpec): Promise<TabSpec> {
    const { tabs, platform } = this.parts;
    if (shellKindOf(await tabs.defaultShell())) return spec;
    return { ...spec, shell: platform === 'win32' ? 'powershell.exe' : '/bin/sh' };
  }

  async #type(tab: Tab, shellPid: number, spec: TabSpec, command: Command): Promise<boolean> {
    const { window, presence } = this.parts;
    const since = Date.now();
    const line = await this.#lineAtPrompt(tab, shellPid, spec, command);
    // Closing a terminal that has been waiting is a decision, not a failure.
    if (tab.closed && Date.now() - since >= OVERDUE_MS) return false;
    const open = window.inTab(tab);
    if (!open || !line) throw new Error(l10n.t('Its terminal closed before the agent started.'));
    window.apply(open, { type: 'promptReached', isBusy: tab.commandRuns });
    if (open.run.phase !== 'opening' || tab.commandRuns) return false;
    await presence.publish();
    tab.type(line);
    return true;
  }

  /** Resolves once the shell would take it. */
  async #lineAtPrompt(
    tab: Tab,
    shellPid: number,
    spec: TabSpec,
    command: Command,
  ): Promise<string | undefined> {
    const { tabs, processes, platform } = this.parts;
    await tab.whenReady();
    if (tab.closed) return undefined;
    // An rc file may have replaced the shell with another kind.
    const running = (await processes.find(shellPid))?.name ?? '';
    const kind = shellKindOf(running) ?? shellKindOf(spec.shell ?? (await tabs.defaultShell()));
    // Shell integration, which tells the folder, is a script itself.
    const mayForbidScripts = platform === 'win32' && kind === 'powershell' && tab.cwd === undefined;
    const prelude = mayForbidScripts ? preferBatchFile(command.executable) : '';
    const line = kind && prelude + commandLineFor(kind, command, platform);
    if (line) await processes.whenTakesLine?.(shellPid, line);
    return line;
  }
}
