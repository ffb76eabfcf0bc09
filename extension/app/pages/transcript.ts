import { TranscriptIntent, type TranscriptPageState } from '../../../shared/transcript';
import type { StoredSession } from '../../history/port';
import { tabTitleOf } from '../../history/transcripts/header';
import type { Hosts } from '../../hosts/hosts';
import { disposeTogether } from '../../system/events';
import type { TabFrame } from '../ports';
import { PageFeed } from './feed';
import { HostConversation } from './hostConversation';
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

/** The same, for a conversation on a host. */
export function hostFarTranscript(
  frame: TabFrame,
  session: string,
  place: ConstructorParameters<typeof HostConversation>[1],
  parts: TranscriptParts & { readonly hosts: Pick<Hosts, 'placeOf' | 'onDidChange'> },
): HostConversation {
  const feed = new PageFeed<TranscriptPageState>(
    () => conversation.page,
    (message) => frame.post(message),
  );
  const conversation: HostConversation = new HostConversation(session, place, parts, () => {
    frame.setTitle(tabTitleOf(conversation.page.header));
    if (frame.visible) feed.push();
  });
  const subscriptions = disposeTogether(
    conversation,
    frame.onDidChangeVisibility(() => conversation.watch(frame.visible)),
    // Nothing would ever be read again, even if a host of that name came back.
    parts.hosts.onDidChange(() => parts.hosts.placeOf(session)?.host !== place.host && frame.close()),
    onIntent(
      frame,
      TranscriptIntent,
      (intent) => (intent.type === 'ready' ? feed.ready() : conversation.handle(intent)),
      parts,
    ),
  );
  frame.onDidClose(() => subscriptions.dispose());
  return conversation;
}
