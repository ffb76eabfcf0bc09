import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { Ask, AttentionState, Decision, Need } from '../../shared/attention';
import type { DashboardState } from '../../shared/protocol';
import { agentOf, relayFolderIn, type TurnEnd } from '../agents';
import type { History } from '../history/port';
import type { AuditLog } from '../messages/auditLog';
import type { MessageFiles } from '../messages/messageFile';
import type { LaunchFiles } from '../launch/launchFiles';
import type { Discovery } from '../sessions/discovery';
import type { LiveSessions } from '../sessions/liveSessions';
import type { SessionNavigator } from '../sessions/navigator';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter, type Event } from '../system/events';
import { coalesce } from '../system/scheduling';
import type { Tab } from '../windows/tabs';
import { type Alerter, Alerts } from './alerts';
import { marksOf } from './marks';
import { SeenStore } from './seenStore';
import { Prompts } from './prompts';
import { Relay } from './relay';
import { longestWaitingFirst, type Subject, subjectsOf } from './subjects';

/** Which terminal the user has before their eyes. */
export interface Gaze {
  readonly onDidChange: Event;
  restsOn(tab: Tab): boolean;
}

interface Parts {
  readonly sharedHome: string;
  readonly viewModel: { readonly onDidChange: Event; build(): DashboardState };
  readonly liveSessions: LiveSessions;
  readonly discovery: Discovery;
  readonly navigator: SessionNavigator;
  readonly history: History;
  readonly messageFiles: MessageFiles;
  readonly audit: AuditLog;
  readonly launchFiles: LaunchFiles;
  readonly gaze: Gaze;
  readonly alerter: Alerter;
  readonly reportError: ReportError;
}

/** Where the answers to a session go that is in no workspace of this editor. */
const NO_WORKSPACE = 'other';
/** How long after a turn its hook may still be writing. */
const TURN_END_MS = 15_000;

/** Adds to the dashboard's state who needs the user, and keeps watch while no page is showing. */
export class Attention implements Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  readonly #relay: Relay;
  readonly #seenStore: SeenStore;
  readonly #prompts: Prompts;
  readonly #alerts: Alerts;
  readonly #subscriptions: Disposable;
  #view: { readonly state: DashboardState; readonly subjects: readonly Subject[] } | undefined;
  /** By session id. */
  #turnEnds: ReadonlyMap<string, TurnEnd> = new Map();

  constructor(private readonly parts: Parts) {
    const { sharedHome, viewModel, messageFiles, gaze, reportError } = parts;
    const relay = (this.#relay = new Relay(relayFolderIn(sharedHome), reportError));
    const seenStore = (this.#seenStore = new SeenStore(sharedHome, reportError));
    const waitingIds = (): string[] => this.waiting.map(({ row }) => row.id);
    this.#prompts = new Prompts({ ...parts, relay, waitingIds });
    this.#alerts = new Alerts({
      ...parts,
      seenStore,
      subjects: () => this.subjects,
      isLookedAt: (each) => this.isLookedAt(each),
    });
    const review = (): void => void this.#review().catch(reportError);
    this.#subscriptions = disposeTogether(
      viewModel.onDidChange(() => {
        this.#view = undefined;
        this.#changed.fire();
        review();
      }),
      ...[relay, gaze].map(({ onDidChange }) => onDidChange(review)),
      ...[this.#prompts, seenStore, messageFiles].map(({ onDidChange }) =>
        onDidChange(() => this.#changed.fire()),
      ),
      ...[relay, seenStore, this.#alerts],
    );
  }

  get subjects(): readonly Subject[] {
    return this.#current().subjects;
  }

  get waiting(): Subject[] {
    return longestWaitingFirst(this.subjects);
  }

  build(): DashboardState & AttentionState {
    const marks = this.subjects.flatMap((subject) => {
      const { messages } = this.parts.messageFiles.get(subject.workspace?.id ?? NO_WORKSPACE);
      const found = marksOf(subject, this.#isUnread(subject) && !this.isLookedAt(subject), messages);
      return found ? [[subject.row.id, found] as const] : [];
    });
    return {
      ...this.#current().state,
      needs: this.waiting.map((each) => this.needOf(each)),
      marks: Object.fromEntries(marks),
    };
  }

  needOf({ row, name, workspace, since }: Subject): Need {
    const { id: session, agent, project, uncertain = false, detail, reachable } = row;
    return {
      session,
      agent,
      name,
      context: workspace?.name ?? project,
      since,
      uncertain,
      detail,
      reachable,
      prompts: this.#prompts.of(session),
    };
  }

  isLookedAt({ row }: Subject): boolean {
    const { navigator, gaze } = this.parts;
    const found = navigator.find(row.id);
    const tab = found && navigator.tabOf(found);
    return tab !== undefined && gaze.restsOn(tab);
  }

  async markRead(sessionId: string): Promise<void> {
    const subject = this.subjects.find(({ row }) => row.id === sessionId);
    if (subject?.finished && this.#isUnread(subject))
      await this.#seenStore.markSeen(sessionId, subject.finished.at);
  }

  async answer(request: string, decision: Decision): Promise<void> {
    const answered = await this.#prompts.answer(request, decision);
    if (!answered) return;
    const { sessionId, ask } = answered;
    const subject = this.subjects.find(({ row }) => row.id === sessionId);
    const entry = {
      event: 'answer',
      from: l10n.t('you'),
      to: subject?.name ?? sessionId,
      id: request,
      outcome: decision.kind,
    };
    await this.parts.audit.record(subject?.workspace?.id ?? NO_WORKSPACE, {
      ...entry,
      text: recordOf(ask, decision),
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

  #current(): { readonly state: DashboardState; readonly subjects: readonly Subject[] } {
    if (this.#view) return this.#view;
    const state = this.parts.viewModel.build();
    const subjects = subjectsOf(
      state,
      this.parts.liveSessions.all,
      (id) => this.#turnEnds.get(id)?.contextWindow,
    );
    return (this.#view = { state, subjects });
  }

  /** Whether the user has looked can be known only of a terminal in an editor. */
  #isUnread({ row, finished, isInherited }: Subject): boolean {
    if (!finished || !row.reachable || this.#seenStore.hasSeen(row.id, finished.at)) return false;
    return !isInherited || this.#seenStore.wasUnread(row.id, finished.at);
  }

  /** An unread reply is noted, since after a restore nothing else tells it from any old one. */
  async #noteReading(subject: Subject): Promise<void> {
    const { row, finished } = subject;
    if (!finished || !this.#isUnread(subject)) return;
    if (this.isLookedAt(subject)) await this.#seenStore.markSeen(row.id, finished.at);
    else if (!this.#seenStore.wasUnread(row.id, finished.at))
      await this.#seenStore.markUnread(row.id, finished.at);
  }

  readonly #review = coalesce(async () => {
    this.#alerts.review();
    await this.#prompts.refresh();
    for (const subject of this.subjects) await this.#noteReading(subject);
    await this.#readTurnEnds();
  });

  async #readTurnEnds(): Promise<void> {
    const turnEnds = new Map<string, TurnEnd>();
    for (const { row, terminal, since } of this.subjects) {
      const known = this.#turnEnds.get(row.id);
      const isSettled = known && Date.now() - since > TURN_END_MS;
      const read =
        terminal && !isSettled
          ? agentOf(row.agent.id)?.readTurnEnd?.(this.parts.launchFiles.folderOf(terminal.id))
          : undefined;
      const turnEnd = (await read?.catch(() => undefined)) ?? known;
      if (turnEnd?.sessionId === row.id) turnEnds.set(row.id, turnEnd);
    }
    if (isDeepStrictEqual(turnEnds, this.#turnEnds)) return;
    [this.#turnEnds, this.#view] = [turnEnds, undefined];
    this.#changed.fire();
  }
}

function recordOf(ask: Ask, decision: Decision): string {
  if (ask.kind === 'questions' && decision.kind === 'answer') {
    return ask.questions.map(({ text }, index) => `${text} ${decision.answers[index] ?? ''}`).join('\n');
  }
  const asked =
    ask.kind === 'questions'
      ? ask.questions.map(({ text }) => text)
      : ['title' in ask ? ask.title : 'Plan', ask.body];
  return [
    ...asked,
    ...(decision.kind === 'deny' && decision.reason ? [`Reason: ${decision.reason}`] : []),
  ].join('\n');
}
