import * as l10n from '@vscode/l10n';
import { z } from 'zod';
import { TranscriptIntent, type TranscriptPageState } from '../../../shared/transcript';
import type { History, StoredSession } from '../../history/port';
import { headerOf, tabTitleOf } from '../../history/transcripts/header';
import { TranscriptReader } from '../../history/transcripts/reader';
import type { AgentStates } from '../../sessions/state/agentStates';
import { disposeTogether } from '../../system/events';
import type { TabFrame } from '../ports';
import { PageFeed } from './feed';
import { onIntent, type PageParts } from './intents';

export interface TranscriptParts extends PageParts {
  readonly history: History;
  readonly agentStates: AgentStates;
}

/** The key of an entry that is too long for the page. */
export const WholeEntry = z.object({ session: z.string(), position: z.number() });

/** Runs the viewer of one conversation in a tab. */
export function hostTranscript(
  frame: TabFrame,
  session: StoredSession,
  parts: TranscriptParts,
): TranscriptReader {
  const { history, agentStates, actions, ui, reportError } = parts;
  const { id } = session.transcript;
  const reader = new TranscriptReader(history, session, reportError);
  const feed = new PageFeed<TranscriptPageState>(
    () => ({
      header: headerOf(reader.session, agentStates.ofSession(id) !== undefined),
      window: reader.window,
      problem: reader.problem,
    }),
    (message) => frame.post(message),
  );
  const push = (): void => {
    frame.setTitle(tabTitleOf(reader.session));
    if (frame.visible) feed.push();
  };

  async function receive(intent: TranscriptIntent): Promise<void> {
    switch (intent.type) {
      case 'ready':
        feed.ready();
        return;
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
      case 'command':
        return actions.click(intent.command, { session: id });
      case 'showWhole': {
        const key = JSON.stringify({ session: id, position: intent.position });
        return ui.open({ made: { path: `/${l10n.t('Full text')}`, key } });
      }
    }
  }

  const subscriptions = disposeTogether(
    reader,
    reader.onDidChange(push),
    agentStates.onDidChange(push),
    frame.onDidChangeVisibility(() => reader.watch(frame.visible)),
    onIntent(frame, TranscriptIntent, receive, parts),
  );
  frame.onDidClose(() => subscriptions.dispose());
  reader.watch(true);
  return reader;
}
