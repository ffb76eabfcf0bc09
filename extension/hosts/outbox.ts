import type { Writable } from 'node:stream';
import * as l10n from '@vscode/l10n';
import type { TranscriptIntent } from '../../shared/transcript';
import type { Outcome, Report } from './protocol';
import { MOST_LINE_CHARACTERS, MOST_LINE_MB } from './protocol/lines';
import { spliceBetween } from './protocol/splice';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import { Throttle } from '../system/scheduling';

/** Something that the other end follows. */
export interface Source extends Disposable {
  /** As JSON. Empty while there is nothing to tell. */
  read(): string;
  tell?(intent: TranscriptIntent): Promise<void> | void;
}

interface Followed {
  source?: Source;
  sent: string;
  isDue: boolean;
}

/** What the answering end of a connection sends. On a slow line a feed skips to its latest state, so nothing piles up. */
export class Outbox {
  readonly #feeds = new Map<number, Followed>();
  readonly #soon = new Throttle(0, () => this.#flush());

  constructor(
    private readonly stream: Writable,
    private readonly reportError: ReportError,
  ) {
    stream.on('drain', () => this.#soon.request());
  }

  send(report: Report): void {
    if (this.stream.writable) this.stream.write(`${JSON.stringify(report)}\n`);
  }

  /** One that is too long fails alone, where the other end would drop the connection for it. */
  answer(id: number, outcome: Outcome): void {
    const fits = JSON.stringify({ type: 'answer', id, outcome }).length <= MOST_LINE_CHARACTERS;
    const tooLong = { failure: l10n.t('It is over the limit of {0} MB.', MOST_LINE_MB) };
    this.send({ type: 'answer', id, outcome: fits ? outcome : tooLong });
  }

  /** It may be left before its source is there. */
  async open(id: number, opening: Promise<(onChange: () => void) => Source>): Promise<void> {
    const feed: Followed = { sent: '', isDue: false };
    this.#feeds.set(id, feed);
    const onChange = (): void => {
      feed.isDue = true;
      this.#soon.request();
    };
    const open = await opening;
    if (this.#feeds.get(id) !== feed) return;
    feed.source = open(onChange);
    onChange();
  }

  sourceOf(id: number): Source | undefined {
    return this.#feeds.get(id)?.source;
  }

  leave(id: number): void {
    this.sourceOf(id)?.dispose();
    this.#feeds.delete(id);
  }

  leaveAll(): void {
    for (const id of [...this.#feeds.keys()]) this.leave(id);
  }

  /** The agents' feed is the first, and so passes a long conversation. */
  #flush(): void {
    for (const [id, feed] of this.#feeds) {
      if (this.stream.writableNeedDrain) return;
      if (!feed.isDue || !feed.source) continue;
      feed.isDue = false;
      try {
        const text = feed.source.read();
        if (text !== feed.sent) this.send({ type: 'feed', id, ...spliceBetween(feed.sent, text) });
        feed.sent = text;
      } catch (error) {
        this.reportError(error);
      }
    }
  }
}
