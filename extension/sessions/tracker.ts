import { setTimeout as delay } from 'node:timers/promises';
import type { AgentTerminal } from '../../shared/model';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { isFolder } from '../system/files';
import { isSameFolder } from '../system/paths';
import { coalesce } from '../system/scheduling';
import { isRunning, type OpenTerminal, type ThisWindow } from '../windows/thisWindow';
import { editAgentTerminal } from '../workspaces/edits';
import { allTerminals } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { changesToFollow } from './follow';
import type { LiveSessions, ObservedSession } from './liveSessions';
import { matchSessions, type TerminalEvidence } from './matchSessions';

interface Parts {
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly userHome: string;
  readonly reportError: ReportError;
}

const EXIT_GRACE_MS = 4000;
const EXIT_CHECK_MS = 100;

/** Ties each open terminal to the session in it, and keeps the saved terminal pointing at that session. */
export class SessionTracker implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #subscriptions: Disposable;
  #matches: ReadonlyMap<string, ObservedSession> = new Map();
  #departures: Promise<unknown> = Promise.resolve();

  constructor(private readonly parts: Parts) {
    const track = (): void => void this.track().catch(parts.reportError);
    this.#subscriptions = disposeTogether(
      parts.liveSessions.onDidChange(track),
      parts.window.onDidChange(track),
      parts.store.onDidChange(track),
    );
  }

  /** By terminal id. */
  get matches(): ReadonlyMap<string, ObservedSession> {
    return this.#matches;
  }

  /** An agent outlives its tab by a moment, in which it would look as if it ran elsewhere. */
  async whenClosedSessionsEnd(): Promise<void> {
    await this.track();
    await this.#departures;
  }

  readonly track = coalesce(async () => {
    const { window, store, liveSessions } = this.parts;
    for (const { terminal } of allTerminals(store.workspaces)) {
      if (terminal.kind === 'agent') liveSessions.observe(terminal);
    }
    const before = this.#matches;
    this.#matches = matchSessions(
      window.terminals.flatMap((open) => this.#evidenceOf(open) ?? []),
      liveSessions.all,
    );
    for (const [id, session] of before) if (!window.get(id)) this.#seeOff(session);
    for (const open of window.terminals) this.#advance(open, this.#matches.get(open.id));
    this.#changed.fire();
    await Promise.all([...this.#matches].map(([id, session]) => this.#follow(id, session)));
  });

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #evidenceOf(open: OpenTerminal): TerminalEvidence | undefined {
    const saved = this.parts.store.locate(open.id)?.terminal;
    if (saved?.kind !== 'agent' || !open.shell) return undefined;
    return {
      id: open.id,
      agent: saved.agent,
      shellPid: open.shell.pid,
      titlePrefix: open.signals?.sessionIdPrefix,
      launchedSessionId: isRunning(open) ? open.sessionId : undefined,
    };
  }

  #advance({ id, run, sessionId }: OpenTerminal, session: ObservedSession | undefined): void {
    const { window } = this.parts;
    const since = Date.now();
    if (!session) {
      if (run.phase === 'live')
        window.change(id, { run: { phase: 'exited', since, wasLive: true }, sessionId: undefined });
      return;
    }
    // The shell can report the agent's end before the agent's files do.
    const lingers =
      run.phase === 'exited' &&
      run.code !== undefined &&
      Math.max(session.loadedAt, session.activeAt) <= run.since;
    if (!lingers && (run.phase !== 'live' || sessionId !== session.id)) {
      window.change(id, { run: { phase: 'live', since }, sessionId: session.id });
    }
  }

  async #follow(id: string, session: ObservedSession): Promise<void> {
    const { store, userHome } = this.parts;
    const found = store.locate(id);
    if (found?.terminal.kind !== 'agent' || store.isReadOnly(found.workspace.id)) return;
    const changes = {
      ...changesToFollow(found.terminal, session, userHome),
      ...(await folderChange(found.terminal, session)),
    };
    if (Object.keys(changes).length === 0) return;
    store.updateSoon(found.workspace.id, editAgentTerminal(id, changes));
    // A crash within the usual delay would bring back the conversation before this one.
    void store.flush();
  }

  #seeOff({ id, owner }: ObservedSession): void {
    if (owner.kind === 'daemon') return;
    const { liveSessions } = this.parts;
    const waitForEnd = async (): Promise<void> => {
      const deadline = Date.now() + EXIT_GRACE_MS;
      // A process that dies releases its locks without touching a file.
      while (Date.now() < deadline && liveSessions.all.some((session) => session.id === id)) {
        await delay(EXIT_CHECK_MS);
        await liveSessions.refresh();
      }
    };
    this.#departures = Promise.all([this.#departures, waitForEnd()]).then(() => undefined);
  }
}

/** A session moves when it is given a worktree, or when one from another folder is resumed. */
async function folderChange({ cwd }: AgentTerminal, session: ObservedSession): Promise<{ cwd?: string }> {
  if (session.cwd === undefined || (await isSameFolder(cwd, session.cwd))) return {};
  return (await isFolder(session.cwd)) ? { cwd: session.cwd } : {};
}
