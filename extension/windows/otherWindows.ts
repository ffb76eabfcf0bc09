import { isDeepStrictEqual } from 'node:util';
import type { ReportError } from '../system/errors';
import { type Disposable, Emitter } from '../system/events';
import type { Processes } from '../system/processes';
import { coalesce } from '../system/scheduling';
import { PathWatcher } from '../system/watch';
import type { OtherWindow, Presence, PresenceFiles } from './presence';
import { readWindows } from './readWindows';
import type { Shells } from './shells';

/** A terminal, and perhaps a session, that may not be launched because a window has it. */
export interface Holding {
  readonly terminalId: string;
  readonly sessionId: string | undefined;
}

interface Parts {
  readonly windowId: string;
  readonly presenceFiles: PresenceFiles;
  readonly processes: Processes;
  readonly shells: Shells;
  readonly reportError: ReportError;
}

/** What the other windows have open. Ownership is proved from live processes, so a crash leaves no lock. */
export class OtherWindows implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #watcher: PathWatcher;
  #windows: readonly OtherWindow[] = [];
  #holdings: readonly Holding[] = [];
  #wasRead = false;

  constructor(private readonly parts: Parts) {
    this.#watcher = new PathWatcher(() => void this.refresh().catch(parts.reportError), parts.reportError);
    this.#watcher.watchOnly([parts.presenceFiles.folder]);
  }

  get wasRead(): boolean {
    return this.#wasRead;
  }

  /** Living and dead, newest first. */
  get all(): readonly OtherWindow[] {
    return this.#windows;
  }

  get living(): readonly Presence[] {
    return this.#windows.filter(({ alive }) => alive).map(({ presence }) => presence);
  }

  get holdings(): readonly Holding[] {
    return this.#holdings;
  }

  /** The live window that has a tab for one of these terminals, or else this workspace active while it has none. */
  ownerOf(terminalIds: readonly string[], workspaceId?: string): Presence | undefined {
    const living = this.living.filter(({ background }) => !background);
    const held = terminalIds.filter((id) => this.#holdings.some(({ terminalId }) => terminalId === id));
    return (
      living.find(({ terminals }) => terminals.some(({ id, unseen }) => held.includes(id) && !unseen)) ??
      living.find(
        ({ activeWorkspaceId, elsewhere }) =>
          elsewhere === undefined &&
          workspaceId !== undefined &&
          activeWorkspaceId === workspaceId &&
          terminalIds.length === 0,
      )
    );
  }

  /** The name of the other machine that has all of these terminals. */
  machineOf(terminalIds: readonly string[]): string | undefined {
    const names = terminalIds.map(
      (wanted) =>
        this.#windows.find(({ held }) => held.terminals.some(({ id }) => id === wanted))?.held.elsewhere,
    );
    return new Set(names).size === 1 ? names[0] : undefined;
  }

  readonly refresh = coalesce(async () => {
    const { windowId: id, shells } = this.parts;
    const windows = await readWindows(this.parts, { id, shells: shells.known.map(({ shell }) => shell) });
    this.#wasRead = true;
    if (isDeepStrictEqual(windows, this.#windows)) return;
    this.#windows = windows;
    this.#holdings = windows.flatMap(({ held }) =>
      held.terminals.map(({ id: terminalId, sessionId }) => ({ terminalId, sessionId })),
    );
    this.#changed.fire();
  });

  dispose(): void {
    this.#watcher.dispose();
  }
}
