import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import { terminalAgentOf } from '../agents';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import { realFolder } from '../system/paths';
import { isAlive, type Processes } from '../system/processes';
import { coalesce, Throttle } from '../system/scheduling';
import { quotedList } from '../system/text';
import type { Ui } from '../system/ui';
import { type Client, type OpenTerminal, rootOf } from '../windows/openTerminal';
import type { OtherWindows } from '../windows/otherWindows';
import type { Shells } from '../windows/shells';
import type { ThisWindow } from '../windows/thisWindow';
import { changeAgent } from '../workspaces/edits';
import { savedSessionIdOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { SessionAssigner } from './assigner';
import { findClient } from './clients';
import type { LiveSessions } from './liveSessions';
import type { ManualLaunches } from './manualLaunches';
import { type ClientFacts, matchByTiming, RIVALS_MS, type TimingMatch } from './matchByTiming';
import { untracedSessions } from './matchSessions';
import type { RunningSession } from './session';
import type { SessionTracker } from './tracker';

interface Parts {
  readonly window: ThisWindow;
  readonly otherWindows: OtherWindows;
  readonly shells: Shells;
  readonly store: WorkspaceStore;
  readonly liveSessions: LiveSessions;
  readonly tracker: SessionTracker;
  readonly manualLaunches: ManualLaunches;
  readonly assigner: SessionAssigner;
  readonly processes: Processes;
  readonly reportError: ReportError;
  readonly ui: Ui;
}

/** Finds the sessions of terminals where ancestry cannot, as for a client of an agent's daemon. */
export class SessionIdentifier implements Disposable {
  readonly #subscription: Disposable;
  readonly #again: Throttle;
  /** By run id, how things stood when its processes were last listed. */
  readonly #searched = new Map<number, unknown>();
  readonly #offered = new Set<string>();

  constructor(private readonly parts: Parts) {
    const identify = (): void => void this.#identify().catch(parts.reportError);
    this.#subscription = parts.tracker.onDidChange(identify);
    this.#again = new Throttle(RIVALS_MS, identify);
  }

  /** The last chance before these terminals close: looks afresh, and repeats a question that the user has ignored. */
  async sweep(terminalIds: readonly string[]): Promise<void> {
    const { liveSessions, tracker } = this.parts;
    await liveSessions.refresh();
    await tracker.track();
    this.#searched.clear();
    await this.#identify();
    await this.#askAbout(terminalIds);
    await tracker.track();
  }

  dispose(): void {
    this.#again.cancel();
    this.#subscription.dispose();
  }

  readonly #identify = coalesce(async () => {
    const sessions = this.#untraced();
    await Promise.all(this.parts.window.terminals.map((open) => this.#updateClient(open, sessions)));
    this.#offerDoubts(await this.#judge(Date.now()));
  });

  #untraced(): RunningSession[] {
    const { shells, liveSessions, otherWindows, window } = this.parts;
    const taken = [...otherWindows.holdings, ...window.terminals.filter(({ client }) => !client)];
    return untracedSessions(
      [
        ...shells.known.map(({ shell }) => shell),
        ...window.terminals.flatMap((open) => rootOf(open) ?? []),
      ].map(({ pid }) => pid),
      liveSessions.running,
    ).filter(({ id }) => !taken.some(({ sessionId }) => sessionId === id));
  }

  async #updateClient(open: OpenTerminal, untraced: readonly RunningSession[]): Promise<void> {
    const { window, store, tracker, processes, manualLaunches } = this.parts;
    const { id, runId, client, command, signals } = open;
    const match = tracker.matches.get(id);
    if (match?.ancestors.includes(rootOf(open)?.pid ?? 0) || (match && signals?.sessionIdPrefix)) {
      window.apply(open, { type: 'clientFound', client: undefined });
      return;
    }
    if (client?.process) {
      if (!(await isAlive(processes, client.process))) window.apply(open, { type: 'clientEnded' });
      return;
    }
    // We have named its session, which is yet to show. As a client it would seem to have left it, and lose the claim.
    if (!match && open.run.phase === 'starting' && open.typedArgs && open.sessionId !== undefined) return;
    // Listing processes is slow, so it is done only when something has changed.
    const situation = [
      command?.since,
      signals === undefined,
      match?.id,
      untraced.map((each) => [each.id, each.loadedAt]),
    ];
    if ((untraced.length === 0 && !match) || isDeepStrictEqual(situation, this.#searched.get(runId))) return;
    this.#searched.set(runId, situation);
    const found = await findClient(open, untraced, store.locate(id)?.terminal.cwd, processes);
    if (window.current(open)?.command !== command || isDeepStrictEqual(found, client)) return;
    if (found?.process) await manualLaunches.notice(open, found.agent, found.process.pid);
    window.apply(open, { type: 'clientFound', client: found });
  }

  async #judge(now: number): Promise<ReadonlyMap<string, TimingMatch>> {
    const { window } = this.parts;
    const untraced = this.#untraced();
    for (const open of window.terminals) this.#dropLeftSession(open, untraced);
    const { terminals } = window;
    const clients = await Promise.all(
      terminals.flatMap((open) => (open.client ? [this.#factsOf(open, open.client)] : [])),
    );
    if (clients.length === 0) return new Map();
    const sessions = await Promise.all(
      untraced.map(async (each) => ({ ...each, cwd: each.cwd && (await realFolder(each.cwd)) })),
    );
    const verdicts = matchByTiming(clients, sessions, now);
    if (!isDeepStrictEqual(verdicts, matchByTiming(clients, sessions, Infinity))) this.#again.request();
    for (const [id, verdict] of verdicts) {
      if (verdict.kind === 'identified')
        window.apply(
          terminals.find((open) => open.id === id),
          { type: 'clientIdentified', sessionId: verdict.sessionId },
        );
    }
    return verdicts;
  }

  /** A daemon unloads a session once no client shows it, so this client has moved on to another. */
  #dropLeftSession(open: OpenTerminal, untraced: readonly RunningSession[]): void {
    const { id, client, sessionId, run } = open;
    const { window, store, liveSessions } = this.parts;
    if (
      !client ||
      sessionId === undefined ||
      liveSessions.running.some((session) => session.id === sessionId)
    )
      return;
    window.apply(open, { type: 'clientLeftSession' });
    // Without a successor it is the daemon that has gone, and the saved session is still the right one.
    const couldSucceed = ({ agent, loadedAt, id: other }: RunningSession): boolean =>
      agent === client.agent &&
      loadedAt >= run.since &&
      !window.terminals.some((each) => each.sessionId === other);
    if (client.process && untraced.some(couldSucceed))
      store.updateTerminalSoon(id, changeAgent({ session: undefined }));
  }

  async #factsOf(open: OpenTerminal, { agent, args, cwd, process, since }: Client): Promise<ClientFacts> {
    const saved = this.parts.store.locate(open.id)?.terminal;
    const { start } = terminalAgentOf(agent).parseArguments(args);
    // A session that is named needs no guess, and a line that was merely typed may have started nothing yet.
    const mayShowOlder = process !== undefined && start.kind !== 'new' && start.kind !== 'resume';
    return {
      terminalId: open.id,
      agent,
      cwd: cwd && (await realFolder(cwd)),
      notBefore: since ?? (mayShowOlder ? 0 : (open.command?.since ?? 0)),
      requestedId: start.kind === 'resume' ? start.id : undefined,
      shownId: open.sessionId,
      savedId: savedSessionIdOf(saved),
      heardSince: open.signals && open.command?.since,
      workingSince: open.workingSince,
      workingNotBefore: open.workingNotBefore,
    };
  }

  /** Terminals that vie for the same sessions are one group, and a group is offered once. */
  #offerDoubts(verdicts: ReadonlyMap<string, TimingMatch>): void {
    const { window, ui } = this.parts;
    const groups = new Map<string | undefined, OpenTerminal[]>();
    for (const open of window.terminals) {
      if (verdicts.get(open.id)?.kind !== 'doubtful') continue;
      groups.set(open.client?.cwd, [...(groups.get(open.client?.cwd) ?? []), open]);
    }
    for (const group of groups.values()) {
      const runs = group.map(({ id, client, sessionId }) => JSON.stringify([id, client?.process, sessionId]));
      if (runs.every((run) => this.#offered.has(run))) continue;
      for (const run of runs) this.#offered.add(run);
      const message = l10n.t(
        'It is not clear which conversation runs in {0}.',
        quotedList(group.map(({ name }) => name)),
      );
      ui.notify('info', message, {
        title: l10n.t('Choose…'),
        run: () => this.#askAbout(group.map(({ id }) => id)),
      });
    }
  }

  async #askAbout(terminalIds: readonly string[]): Promise<void> {
    for (const id of terminalIds) {
      // One answer can settle the next terminal.
      const verdict = (await this.#judge(Infinity)).get(id);
      if (verdict?.kind === 'doubtful') await this.parts.assigner.askAmong(id, verdict.sessionIds);
    }
  }
}
