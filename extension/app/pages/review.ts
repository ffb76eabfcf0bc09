import { ReviewIntent, type ReviewState } from '../../../shared/teamReview';
import { disposeTogether } from '../../system/events';
import type { Review, ReviewParts } from '../../teams/review';
import type { TabFrame } from '../ports';
import { PageFeed } from './feed';
import { onIntent, type PageParts } from './intents';

/** Runs the review of a proposed team in a tab. Closing it decides nothing. */
export function hostReview(
  frame: TabFrame,
  review: Review,
  first: ReviewState['review'],
  parts: PageParts & ReviewParts,
): void {
  const feed = new PageFeed<ReviewState>(
    () => ({ review: review.state ?? first }),
    (message) => frame.post(message),
  );
  const push = (): void => (review.state ? feed.push() : frame.close());
  async function receive(intent: ReviewIntent): Promise<void> {
    if (intent.type === 'ready') feed.ready();
    await review.handle(intent);
    // The terminals that did open have covered what went wrong.
    if (intent.type === 'create' && review.state) frame.reveal(false);
  }
  const subscriptions = disposeTogether(
    ...[review, parts.proposals.files, parts.store].map(({ onDidChange }) => onDidChange(push)),
    onIntent(frame, ReviewIntent, receive, parts),
  );
  frame.onDidClose(() => subscriptions.dispose());
}
