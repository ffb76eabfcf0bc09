import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Decision, Prompt } from '../../shared/attention';
import { findTerminalAgent, relayFolderIn, type TurnEnd } from '../agents';
import type { AgentSettings } from '../agents/settings';
import type { History } from '../history/port';
import type { Hosts } from '../hosts/hosts';
import type { HostTabs } from '../hosts/tabs';
import type { LaunchFiles } from '../launch/launchFiles';
import { willContinue } from '../messages/atReset';
import { type AuditLog, NO_WORKSPACE } from '../messages/auditLog';
import type { MessageFiles } from '../messages/messageFile';
import type { Dismissals } from '../sessions/dismissals';
import type { LiveSessions } from '../sessions/liveSessions';
import type { SessionNavigator } from '../sessions/navigator';
import type { Quotas } from '../sessions/quota/quotas';
import { type AgentState, limitOf } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import type { Notifier } from '../system/notifier';
import { coalesce } from '../system/scheduling';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import type { OtherWindows } from '../windows/otherWindows';
import { isFocusedHere } from '../windows/presence';
import { Alerts } from './alerts';
import { recordOf } from './answerRecord';
import { JoinedSessions } from './joinedSessions';
import { alertsOf, markReadOn, withRoomInContext } from './onHosts';
import { OutsideAlerts } from './outsideAlerts';
import { type AgentAlert, alertsFor, claimsOf, contextAlertKey, NEARLY_FULL_PERCENT } from './planAlerts';
import { Prompts } from './prompts';
import { quotaAlertsFor } from './quotaAlerts';
import { Relay } from './relay';
import { SeenStore } from './seenStore';

interface Parts {
  readonly dataFolder: string;
  readonly userHome: string;
  readonly env: NodeJS.ProcessEnv;
  readonly otherWindows: Pick<OtherWindows, 'refresh' | 'living'>;
  readonly agentStates: AgentStates;
  readonly liveSessions: LiveSessions;
  readonly quotas: Pick<Quotas, 'accounts'>;
  readonly hosts: Hosts;
  readonly hostTabs: HostTabs;
  readonly dismissals: Dismissals;
  readonly navigator: SessionNavigator;
  readonly history: History;
  readonly audit: AuditLog;
  readonly messageFiles: MessageFiles;
  readonly launchFiles: LaunchFiles;
  readonly reportError: ReportError;
  readonly settings: AgentSettings;
  readonly editor: Editor;
  readonly notifier: Notifier;
  readonly ui: Ui;
}

/** How long after a turn its hook may still be writing. */
const TURN_END_MS = 15_000;

/** Knows who needs the user and what is unread, and raises the alerts. */
export class Attention implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;

  readonly joined = new JoinedSessions();
  readonly #relay: Relay;
  readonly #seenStore: SeenStore;
  readonly #prompts: Prompts;
  readonly #alerts: Alerts;
  readonly #subscriptions: Disposable;
  /** By session id. */
  #turnEnds: ReadonlyMap<string, TurnEnd> = new Map();
  #inDashboard: string | undefined;

  constructor(private readonly parts: Parts) {
    const { dataFolder, agentStates, liveSessions, history, settings, editor, ui, reportError } = parts;
    const relay = (this.#relay = new Relay(relayFolderIn(dataFolder), reportError));
    const seenStore = (this.#seenStore = new SeenStore(dataFolder, reportError));
    const { joined } = this;
    this.#prompts = new Prompts({ relay, joined, liveSessions, agentStates, history });
    this.#alerts = new Alerts({
      seenStore,
      settings,
      editor,
      ui,
      due: () => [
        ...this.dueAlerts,
        ...parts.hosts.all.flatMap(alertsOf),
        ...quotaAlertsFor(parts.quotas.accounts, settings.quotaAlertPercent(), seenStore.told),
      ],
      isLookedAt: (state) => this.isLookedAt(state),
      isLookedAtOnHost: (id) => this.isLookedAtOnHost(id),
      async isAnotherFocused() {
        // A window that is killed changes no file, so only a new reading shows that it is gone.
        await parts.otherWindows.refresh().catch(reportError);
        return parts.otherWindows.living.some(isFocusedHere);
      },
      outside: new OutsideAlerts({ ...parts, seenStore }),
      reportError,
    });
    const review = (): void => void this.#review().catch(reportError);
    this.#subscriptions = disposeTogether(
      ...[agentStates.onDidChange, relay.onDidChange, editor.onDidChangeFocus, parts.hosts.onDidChange].map(
        (changed) => changed(review),
      ),
      ...[
        agentStates,
        this.#prompts,
        joined,
        seenStore,
        parts.messageFiles,
        parts.dismissals,
        parts.hosts,
      ].map(({ onDidChange }) => onDidChange(() => this.#changed.fire())),
      joined.onDidChange(review),
      joined,
      relay,
      seenStore,
      this.#alerts,
    );
  }

  /** Those that ask something, then those at a usage limit. Of each, the longest waiting first. */
  get waiting(): AgentState[] {
    const all = this.watched.sort((a, b) => a.since - b.since || a.id.localeCompare(b.id));
    return [
      ...all.filter(({ status }) => status === 'waiting'),
      ...all.filter((state) => this.limitNeedsUser(state)),
    ];
  }

  /** Of all that wait, here and on the hosts that can be reached. */
  get waitingTitles(): string[] {
    const onHosts = this.parts.hosts.needs.filter(({ staleSince }) => staleSince === undefined);
    return [
      ...this.waiting.map(({ title }) => title),
      ...onHosts.map(({ name, host = '' }) => `${name} · ${host}`),
    ];
  }

  /** Of this machine's agents. */
  get dueAlerts(): AgentAlert[] {
    return this.watched
      .filter((state) => !this.willContinue(state) || this.limitNeedsUser(state))
      .flatMap((state) => alertsFor(state, this.contextUsedBy(state) ?? 0, Date.now()));
  }

  /** For a window on another machine. True if no peer here has told of it. */
  claim(claim: string): Promise<boolean> {
    return this.#seenStore.claim(claim);
  }

  limitNeedsUser(state: AgentState): boolean {
    const limit = limitOf(state);
    if (!limit || state.isSubagent) return false;
    if (this.willContinue(state)) return limit.atDialog === true;
    // An old conversation that ended at a limit has merely been opened.
    return !(limit.inherited && (limit.resetsAt ?? 0) < (state.session?.loadedAt ?? 0));
  }

  /** The user has chosen to have it go on from its usage limit. */
  willContinue(state: AgentState): boolean {
    const { saved } = state;
    return (
      saved !== undefined && willContinue(state, this.parts.messageFiles.get(saved.workspace.id).messages)
    );
  }

  promptsOf({ id }: AgentState): readonly Prompt[] {
    return this.#prompts.of(id);
  }

  /** In percent. */
  contextUsedBy({ id, context }: AgentState): number | undefined {
    const size = context?.window ?? this.#turnEnds.get(id)?.contextWindow;
    return context && size ? Math.round((100 * context.used) / size) : undefined;
  }

  /** The end of a reply that the user has not seen. */
  unreadOf(state: AgentState): string | undefined {
    return this.#seenStore.isUnread(state) && !this.isLookedAt(state) ? state.finished?.text : undefined;
  }

  isLookedAt(state: AgentState): boolean {
    const { navigator, editor } = this.parts;
    if (state.id === this.#inDashboard && editor.isFocused()) return true;
    const tab = navigator.tabOf(state);
    return tab !== undefined && editor.isShowing(tab);
  }

  isLookedAtOnHost(id: string): boolean {
    const { hostTabs, editor } = this.parts;
    const tab = hostTabs.tabOf(id);
    return (id === this.#inDashboard && editor.isFocused()) || (tab !== undefined && editor.isShowing(tab));
  }

  /** The session whose conversation the wide dashboard shows. To read it there is to look at it. */
  noteShownInDashboard(sessionId: string | undefined): void {
    if (sessionId === this.#inDashboard) return;
    this.#inDashboard = sessionId;
    this.#changed.fire();
    this.#review().catch(this.parts.reportError);
  }

  async markRead(state: AgentState): Promise<void> {
    if (state.finished && this.#seenStore.isUnread(state))
      await this.#seenStore.markSeen(state.id, state.finished.at);
  }

  /** The user has been told of it in another way, so its own toast stays away. */
  async markTold(state: AgentState): Promise<void> {
    for (const { key } of alertsFor(state, 0, Date.now())) await this.#seenStore.claim(claimsOf(key).toast);
  }

  async answer(request: string, decision: Decision): Promise<void> {
    const answered = await this.#prompts.answer(request, decision);
    if (!answered) return;
    const { sessionId } = answered;
    const state = this.parts.agentStates.ofSession(sessionId);
    await this.parts.audit.record(state?.saved?.workspace.id ?? NO_WORKSPACE, {
      event: 'answer',
      from: l10n.t('you'),
      to: state?.title ?? sessionId,
      id: request,
      outcome: decision.kind,
      text: recordOf(answered, decision),
    });
  }

  /** Also what notices that a limit's time has come. */
  async rescan(): Promise<void> {
    await Promise.all([this.#relay.listen(), this.#seenStore.reload()]);
    await this.#review();
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  /** The live sessions that are not dismissed, and the open terminals that have none yet. */
  get watched(): AgentState[] {
    const { agentStates, dismissals } = this.parts;
    const { bySession, byTerminal } = agentStates.current;
    return [
      ...[...bySession.values()].filter(({ id }) => !dismissals.has(id)),
      ...[...byTerminal.values()].filter(({ isOpen, session }) => isOpen && !session),
    ];
  }

  /** An unread reply is noted, since after a restore nothing else tells it from any old one. */
  async #noteReading(state: AgentState): Promise<void> {
    const { id, finished } = state;
    if (!finished || !this.#seenStore.isUnread(state)) return;
    if (this.isLookedAt(state)) await this.#seenStore.markSeen(id, finished.at);
    else if (!this.#seenStore.wasUnread(id, finished.at)) await this.#seenStore.markUnread(id, finished.at);
  }

  readonly #review = coalesce(async () => {
    this.#alerts.review();
    for (const host of this.parts.hosts.all) {
      markReadOn(host, (id) => this.isLookedAtOnHost(id));
      for (const id of withRoomInContext(host)) await this.#forgetFullContext(id);
    }
    await this.#prompts.refresh();
    for (const state of this.watched) {
      await this.#noteReading(state);
      if ((this.contextUsedBy(state) ?? Infinity) < NEARLY_FULL_PERCENT)
        await this.#forgetFullContext(state.id);
    }
    await this.#readTurnEnds();
  });

  /** After a compaction the context can fill up again. */
  async #forgetFullContext(id: string): Promise<void> {
    for (const claim of Object.values(claimsOf(contextAlertKey(id)))) await this.#seenStore.forget(claim);
  }

  async #readTurnEnds(): Promise<void> {
    const turnEnds = new Map<string, TurnEnd>();
    for (const { id, session, saved, since } of this.watched) {
      if (!session || !saved) continue;
      const known = this.#turnEnds.get(id);
      const isSettled = known && Date.now() - since > TURN_END_MS;
      const read = isSettled
        ? undefined
        : findTerminalAgent(session.home.agent)?.extras?.readTurnEnd?.(
            await this.parts.launchFiles.runningFolderOf(saved.terminal.id),
          );
      const turnEnd = (await read?.catch(() => undefined)) ?? known;
      if (turnEnd?.sessionId === id) turnEnds.set(id, turnEnd);
    }
    if (isDeepStrictEqual(turnEnds, this.#turnEnds)) return;
    this.#turnEnds = turnEnds;
    this.#changed.fire();
  }
}
