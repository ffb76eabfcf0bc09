import type { Source } from '../../hosts/outbox';
import type { Topic } from '../../hosts/protocol';
import { type FeedParts, sourceOf } from './feeds';
import { type AskedOfApp, type Handlers, handlersFor, type RequestParts } from './requests';

/** This machine, as a host of a window on another. */
export interface Served {
  readonly handlers: Handlers<AskedOfApp>;
  sourceOf(topic: Topic, onChange: () => void): Source;
}

export function serve(parts: FeedParts & RequestParts): Served {
  return { handlers: handlersFor(parts), sourceOf: (topic, onChange) => sourceOf(topic, parts, onChange) };
}
