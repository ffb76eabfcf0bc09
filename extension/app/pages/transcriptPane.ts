import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import type { TranscriptIntent, TranscriptPageState } from '../../../shared/transcript';
import { hasOwnChanges } from '../../changes/live/liveEdits';
import type { Handovers } from '../../handover/handovers';
import type { History, StoredSession } from '../../history/port';
import { TranscriptFinder } from '../../history/transcripts/finder';
import { headerOf } from '../../history/transcripts/header';
import { TranscriptReader } from '../../history/transcripts/reader';
import type { AgentStates } from '../../sessions/state/agentStates';
import { type Disposable, disposeTogether } from '../../system/events';
import { findProject, projectNamer } from '../../system/projects';
import type { Ui } from '../../system/ui';
import { ChangesPane, type ChangesParts } from './changesPane';

export interface TranscriptParts extends ChangesParts {
  readonly history: History;
  readonly agentStates: AgentStates;
  readonly handovers: Handovers;
}

/** The key of an entry that is too long for the page. */
export const WholeEntry = z.object({ session: z.string(), position: z.number() });

export function showWhole(ui: Ui, session: string, position: number): Promise<void> {
  return ui.open({ made: { path: `/${l10n.t('Full text')}`, key: JSON.stringify({ session, position }) } });
}

/** One conversation on a page: in a tab of its own, or beside the dashboard's list. Its page follows the agents' states. */
export class TranscriptPane implements Disposable {
  readonly reader: TranscriptReader;
  readonly changes: ChangesPane | undefined;
  readonly #finder: TranscriptFinder;
  readonly #subscriptions: Disposable;
  #project: string | undefined;

  constructor(
    session: StoredSession,
    private readonly parts: TranscriptParts,
    onChange: () => void,
  ) {
    this.reader = new TranscriptReader(parts.history, session, parts.reportError);
    this.#finder = new TranscriptFinder(parts.history, this.reader);
    if (hasOwnChanges(session)) this.changes = new ChangesPane(this.reader, parts, onChange);
    this.#subscriptions = disposeTogether(
      this.#finder,
      this.#finder.onDidChange(onChange),
      this.reader,
      this.reader.onDidChange(onChange),
    );
    this.reader.watch(true);
    if (session.cwd === undefined) return;
    void findProject(session.cwd).then((project) => {
      this.#project = projectNamer([project])(project);
      onChange();
    });
  }

  get id(): string {
    return this.reader.session.transcript.id;
  }

  get state(): TranscriptPageState {
    const { session, window, problem } = this.reader;
    const isLive = this.parts.agentStates.ofSession(this.id) !== undefined;
    return {
      header: {
        ...headerOf(session, isLive),
        project: this.#project,
        links: this.parts.handovers.links[this.id],
      },
      window,
      find: this.#finder.state,
      problem,
      changes: this.changes?.state ?? null,
    };
  }

  /** Goes to a position, or else to the end. With `words`, that is a hit of a search for them. */
  show(position?: number, words?: string): Promise<void> {
    return position !== undefined && words
      ? this.#finder.showHit(words, position)
      : this.reader.jumpTo(position);
  }

  async handle(intent: Exclude<TranscriptIntent, { type: 'ready' }>): Promise<void> {
    const { reader, id: session } = this;
    switch (intent.type) {
      case 'earlier':
        return reader.earlier(intent.edge);
      case 'later':
        return reader.later(intent.edge);
      case 'latest':
        return reader.jumpTo();
      case 'retry':
        return reader.refresh();
      case 'follow':
        reader.following = intent.following;
        return;
      case 'find':
        return this.#finder.find(intent.text, intent.near);
      case 'findNext':
        return this.#finder.next(intent.backwards);
      case 'changes':
        return this.changes?.handle(intent.intent);
      case 'command':
        return this.parts.actions.click(intent.command, { session });
      case 'openLinked': {
        const link = this.state.header.links?.find(({ way }) => way === intent.way);
        return link && this.parts.actions.click('openTranscript', { session: link.session });
      }
      case 'showWhole':
        return showWhole(this.parts.ui, session, intent.position);
    }
  }

  dispose(): void {
    this.changes?.dispose();
    this.#subscriptions.dispose();
  }
}
