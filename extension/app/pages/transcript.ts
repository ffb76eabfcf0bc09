import { TranscriptIntent, type TranscriptPageState } from '../../../shared/transcript';
import type { StoredSession } from '../../history/port';
import { tabTitleOf } from '../../history/transcripts/header';
import { disposeTogether } from '../../system/events';
import type { TabFrame } from '../ports';
import { PageFeed } from './feed';
import { onIntent } from './intents';
import { TranscriptPane, type TranscriptParts } from './transcriptPane';

/** Runs the viewer of one conversation in a tab. */
export function hostTranscript(
  frame: TabFrame,
  session: StoredSession,
  parts: TranscriptParts,
): TranscriptPane {
  const feed = new PageFeed<TranscriptPageState>(
    () => pane.state,
    (message) => frame.post(message),
  );
  const push = (): void => {
    frame.setTitle(tabTitleOf(pane.reader.session));
    if (frame.visible) feed.push();
  };
  const pane: TranscriptPane = new TranscriptPane(session, parts, push);
  const subscriptions = disposeTogether(
    pane,
    parts.agentStates.onDidChange(push),
    parts.handovers.onDidChange(push),
    frame.onDidChangeVisibility(() => {
      pane.reader.watch(frame.visible);
      if (!frame.visible) pane.changes?.hide();
    }),
    onIntent(
      frame,
      TranscriptIntent,
      (intent) => (intent.type === 'ready' ? feed.ready() : pane.handle(intent)),
      parts,
    ),
  );
  frame.onDidClose(() => subscriptions.dispose());
  return pane;
}
