import * as l10n from '@vscode/l10n';
import type { HandoverLink } from '../../shared/handover';
import { labelOfAgent } from '../agents';
import { briefFor } from '../messages/briefMessage';
import { isProved } from '../sessions/session';
import type { AgentStates } from '../sessions/state/agentStates';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, type Event } from '../system/events';
import { coalesce } from '../system/scheduling';
import type { Ui } from '../system/ui';
import { type Handover, handoversIn, linksOf } from './links';
import type { SettlingParts } from './settling';

interface Parts extends SettlingParts {
  readonly agentStates: AgentStates;
  readonly ui: Ui;
  readonly reportError: ReportError;
}

/** Follows the handovers on record: finishes one that a crash cut short, notes arrivals, and warns of a resumed source. */
export class Handovers implements Disposable {
  readonly onDidChange: Event;
  readonly #subscriptions: Disposable;
  /** The runs that the user has been told of, and the handovers that could not be finished. */
  readonly #known = new Set<string>();
  readonly #read = new Set<string>();

  constructor(private readonly parts: Parts) {
    const { notes, store, messageFiles, agentStates, reportError } = parts;
    const settle = (): void => void this.#settle().catch(reportError);
    this.onDidChange = notes.onDidChange;
    this.#subscriptions = disposeTogether(
      ...[notes, store, messageFiles].map(({ onDidChange }) => onDidChange(settle)),
      agentStates.onDidChange(() => this.#warnOfResumed()),
    );
    settle();
  }

  /** By session id. */
  get links(): Record<string, HandoverLink[]> {
    const { messageFiles, agentStates } = this.parts;
    return linksOf(this.#all, {
      messagesIn: (id) => messageFiles.get(id).messages,
      isLive: (id) => agentStates.ofSession(id) !== undefined,
    });
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  get #all(): Handover[] {
    return handoversIn(this.parts.notes.all, this.parts.store.workspaces);
  }

  readonly #settle = coalesce(async () => {
    const { messageFiles, reportError } = this.parts;
    for (const { session, from } of this.#all) {
      if (from.hasArrived) continue;
      // Nobody follows the messages of a closed workspace until they have been read once.
      if (from.isQueued && !this.#read.has(session)) {
        this.#read.add(session);
        await messageFiles.update(from.workspace, (file) => file).catch(reportError);
      }
      const brief = briefFor(session, messageFiles.get(from.workspace).messages);
      if (from.isQueued && brief?.state !== 'delivered') continue;
      await (await import('./settling')).settleLocked(session, from, this.parts).catch((error: unknown) => {
        if (!this.#known.has(session)) reportError(error);
        this.#known.add(session);
      });
    }
  });

  #warnOfResumed(): void {
    const { agentStates, ui } = this.parts;
    for (const { session, from } of this.#all.reverse()) {
      const state = agentStates.ofSession(from.session);
      if (!state || !isProved(state.session) || !['tab', 'app'].includes(state.place.kind)) continue;
      const { loadedAt, lastReply } = state.session;
      const run = `${from.session} ${loadedAt}`;
      // One that has replied since is in use again on purpose.
      if ((lastReply?.at ?? 0) > from.at || this.#known.has(run)) continue;
      this.#known.add(run);
      const { label } = labelOfAgent(from.to);
      // Going to one that is closed would resume it.
      const action = agentStates.ofSession(session) ? 'goToSession' : 'openTranscript';
      ui.notify(
        'warning',
        l10n.t(
          '"{0}" was handed over to {1}. It does not know what has been done there.',
          state.title,
          label,
        ),
        { title: l10n.t('Go to {0}', label), action, target: { session } },
      );
    }
  }
}
