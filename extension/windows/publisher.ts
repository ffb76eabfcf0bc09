import { isDeepStrictEqual } from 'node:util';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether } from '../system/events';
import type { ProcessId } from '../system/processes';
import { coalesce, Throttle } from '../system/scheduling';
import { thisMachine, TOUCH_MS } from '../system/thisMachine';
import type { Editor } from './editor';
import { isUnseen, type OpenTerminal } from './openTerminal';
import {
  type OwnPresence,
  type Presence,
  PRESENCE_VERSION,
  type PresenceFiles,
  type PresentTerminal,
} from './presence';
import type { Shells } from './shells';
import type { Tabs } from './tabs';
import { isRunning, unstartedOf } from './terminalState';
import type { ThisWindow } from './thisWindow';

export interface WindowIdentity {
  readonly id: string;
  /** It is asked again after a failure. */
  readonly findHost: () => Promise<ProcessId>;
  readonly scope: string;
  /** The command line has neither. */
  readonly editorId?: string;
  readonly socket?: string;
  readonly background?: boolean;
  readonly remote?: boolean;
}

interface Parts {
  readonly identity: WindowIdentity;
  readonly window: ThisWindow;
  readonly tabs?: Pick<Tabs, 'onDidClose'>;
  readonly editor?: Pick<Editor, 'isFocused' | 'onDidChangeFocus'>;
  readonly shells: Shells;
  readonly presenceFiles: PresenceFiles;
  readonly reportError: ReportError;
}

/** Also lets the record outlast a system shutdown that ends the shells a moment before the editor. */
const PUBLISH_DELAY_MS = 500;

/** Keeps this window's presence file in step with what it has open. */
export class PresencePublisher implements Disposable {
  readonly #later: Throttle;
  readonly #subscriptions: Disposable;
  #host: ProcessId | undefined;
  #written: OwnPresence | undefined;
  #closedAt: number | undefined;
  #unsavedSessions: Presence['unsavedSessions'];

  constructor(private readonly parts: Parts) {
    this.#later = new Throttle(PUBLISH_DELAY_MS, () => void this.publish().catch(parts.reportError));
    const request = (): void => this.#later.request();
    this.#subscriptions = disposeTogether(
      parts.window.onDidChange(request),
      parts.shells.onDidIdentify(request),
      ...(parts.tabs ? [parts.tabs.onDidClose(request)] : []),
      ...(parts.editor ? [parts.editor.onDidChangeFocus(request)] : []),
    );
  }

  readonly publish = coalesce(async () => {
    const { identity, presenceFiles } = this.parts;
    // With a guess in its place, other windows would take this one for dead.
    this.#host ??= await identity.findHost();
    const presence = this.describe();
    // Without its file, they would take its terminals for free.
    const touchedAt = isDeepStrictEqual(presence, this.#written)
      ? await presenceFiles.touchedAt(presence.id)
      : 0;
    if (touchedAt > 0) {
      if (Math.abs(Date.now() - touchedAt) > TOUCH_MS) await presenceFiles.touch(presence.id);
      return;
    }
    await presenceFiles.write({ ...presence, updatedAt: Date.now() });
    this.#written = presence;
  });

  noteUnsavedSessions(sessions: readonly unknown[]): Promise<void> {
    this.#unsavedSessions = sessions;
    return this.publish();
  }

  /** The record stays, for the window that comes next. */
  close(): Promise<void> {
    this.#closedAt = Date.now();
    return this.publish();
  }

  dispose(): void {
    this.#later.cancel();
    this.#subscriptions.dispose();
  }

  describe(): OwnPresence {
    const { window, shells, editor } = this.parts;
    const { findHost, ...identity } = this.parts.identity;
    return {
      version: PRESENCE_VERSION,
      ...identity,
      host: this.#host ?? { pid: process.pid, start: 0 },
      ...thisMachine(),
      closedAt: this.#closedAt,
      focused: editor?.isFocused(),
      activeWorkspaceId: window.activeWorkspaceId,
      quitIds: window.terminals.flatMap(({ id, run }) =>
        run.phase === 'exited' && run.wasLive && run.code === 0 ? id : [],
      ),
      terminals: window.terminals.map(presentTerminalOf),
      justClosed: [...window.justClosed],
      unsavedSessions: this.#unsavedSessions,
      otherShells: shells.known.filter(({ tab }) => !window.inTab(tab)).map(({ shell }) => shell),
    };
  }
}

function presentTerminalOf(terminal: OpenTerminal): PresentTerminal {
  const { id, name, shell, holder, sessionId, client, untraced } = terminal;
  const { run, unstarted, signals, signalledAt, screen, keyboardFlags, lack, atPrompt, unkept } = terminal;
  return {
    id,
    name,
    shell,
    holder: holder?.process,
    unseen: isUnseen(terminal) || undefined,
    sessionId,
    running: isRunning(terminal),
    typedAt: run.phase === 'starting' ? run.since : undefined,
    unstarted: unstartedOf(terminal) && true,
    isClient: client && true,
    state: { run, unstarted, signals, signalledAt, screen, keyboardFlags, lack, atPrompt, unkept, untraced },
  };
}
