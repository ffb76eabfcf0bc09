import { setTimeout as delay } from 'node:timers/promises';
import type { AgentTerminal } from '../../shared/model';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { isFolder } from '../system/files';
import { isSameFolder } from '../system/paths';
import { continueIfOrphaned } from '../system/processes';
import { coalesce } from '../system/scheduling';
import { type OpenTerminal, rootOf } from '../windows/openTerminal';
import type { ThisWindow } from '../windows/thisWindow';
import { changeAgent } from '../workspaces/edits';
import { allTerminals } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import { wrongClaims } from './claims';
import { changesToFollow } from './follow';
import type { LiveSessions } from './liveSessions';
import type { ManualLaunches } from './manualLaunches';
import { evidenceOf, hasEnded, matchSessions } from './matchSessions';
import type { RunningSession } from './session';

interface Parts {
  readonly window: ThisWindow;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly manualLaunches: ManualLaunches;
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
  #matches: ReadonlyMap<string, RunningSession> = new Map();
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
  get matches(): ReadonlyMap<string, RunningSession> {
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
      window.terminals.flatMap(
        (open) => evidenceOf(open, rootOf(open), open, open.client !== undefined) ?? [],
      ),
      liveSessions.running,
    );
    for (const [id, session] of before) if (!window.get(id)) this.#awaitExit(session);
    const terminals = window.terminals;
    const showing = terminals.filter((open) => this.#advance(open, this.#matches.get(open.id)));
    this.#changed.fire();
    await Promise.all(showing.map((open) => this.#follow(open)));
  });

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** Whether the terminal shows the session. */
  #advance(open: OpenTerminal, session: RunningSession | undefined): boolean {
    if (session && hasEnded(session, open.run)) return false;
    this.parts.window.apply(
      open,
      session ? { type: 'sessionSeen', sessionId: session.id } : { type: 'sessionGone' },
    );
    return session !== undefined;
  }

  async #follow(open: OpenTerminal): Promise<void> {
    const { store, window, manualLaunches, userHome } = this.parts;
    const session = this.#matches.get(open.id);
    if (!session) return;
    const { owner } = session;
    await manualLaunches.notice(
      open,
      session.agent,
      owner.kind === 'interactive' ? owner.pid : open.client?.process?.pid,
      session,
    );

    const found = store.locate(open.id);
    if (found?.terminal.kind !== 'agent' || store.isReadOnly(found.workspace.id)) return;
    const changes = {
      ...changesToFollow(found.terminal, session, userHome),
      ...(await folderChange(found.terminal, session)),
    };
    const justTaken = found.terminal.session?.id !== session.id;
    const released = wrongClaims(
      { terminalId: open.id, sessionId: session.id, justTaken },
      store.workspaces,
      (id) => window.get(id) !== undefined,
    ).filter((id) => !this.#matches.has(id));
    if (Object.keys(changes).length + released.length === 0) return;
    store.updateTerminalSoon(open.id, changeAgent(changes));
    for (const id of released) store.updateTerminalSoon(id, changeAgent({ session: undefined }));
    // A crash within the usual delay would bring back the conversation before this one.
    void store.flush();
  }

  #awaitExit({ id, owner, ancestors }: RunningSession): void {
    if (owner.kind === 'daemon') return;
    const { liveSessions } = this.parts;
    const waitForEnd = async (): Promise<void> => {
      const deadline = Date.now() + EXIT_GRACE_MS;
      // A process that dies releases its locks without touching a file.
      while (Date.now() < deadline && liveSessions.running.some((session) => session.id === id)) {
        if (owner.kind === 'interactive') continueIfOrphaned(owner.pid, ancestors);
        await delay(EXIT_CHECK_MS);
        await liveSessions.refresh();
      }
    };
    this.#departures = Promise.all([this.#departures, waitForEnd()]).then(() => undefined);
  }
}

/** A session moves when it is given a worktree, or when one from another folder is resumed. */
async function folderChange({ cwd }: AgentTerminal, session: RunningSession): Promise<{ cwd?: string }> {
  if (session.cwd === undefined || (await isSameFolder(cwd, session.cwd))) return {};
  return (await isFolder(session.cwd)) ? { cwd: session.cwd } : {};
}
