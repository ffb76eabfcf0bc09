import { Emitter } from '../system/events';
import type { Processes, ProcessId } from '../system/processes';
import type { Tab } from './tabs';

export interface TabShell {
  readonly tab: Tab;
  readonly shell: ProcessId;
}

export function isSameProcess(first: ProcessId | undefined, second: ProcessId | undefined): boolean {
  return first !== undefined && first.pid === second?.pid && first.start === second.start;
}

/** Knows each tab by its shell's process, the one thing about a terminal that survives a reload. */
export class Shells {
  readonly #identified = new Emitter();
  readonly onDidIdentify = this.#identified.event;
  readonly #known = new Map<Tab, ProcessId>();

  constructor(private readonly processes: Processes) {}

  get known(): TabShell[] {
    for (const tab of this.#known.keys()) if (tab.closed) this.#known.delete(tab);
    return [...this.#known].map(([tab, shell]) => ({ tab, shell }));
  }

  async identify(tab: Tab): Promise<ProcessId | undefined> {
    const pid = await tab.shellPid();
    const found = pid === undefined ? undefined : await this.processes.find(pid);
    if (!found) return undefined;
    const shell = { pid: found.pid, start: found.start };
    this.#known.set(tab, shell);
    this.#identified.fire();
    return shell;
  }

  async isBusy(shell: ProcessId): Promise<boolean> {
    return (await this.processes.descendants(shell.pid)).length > 0;
  }
}
