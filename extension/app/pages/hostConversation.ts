import * as l10n from '@vscode/l10n';
import type { AgentDetail, DetailState } from '../../../shared/detail';
import type { TranscriptIntent, TranscriptPageState } from '../../../shared/transcript';
import type { Feed } from '../../hosts/connection';
import type { Host } from '../../hosts/host';
import { menuOnHost } from '../../hosts/listing';
import type { ConversationOnHost } from '../../hosts/protocol/reading';
import type { Disposable } from '../../system/events';
import type { PageParts } from './intents';
import { showWhole } from './transcriptPane';

/** A conversation on a page, which its host reads. What was read stays while that cannot be reached. */
export class HostConversation implements Disposable {
  #feed: Feed | undefined;
  #last: ConversationOnHost | undefined;
  #problem: string | undefined;
  /** Each reading there counts its jumps from the start, and the page takes each number once. */
  #serials = 0;
  #isAnew = false;
  #isAtEnd = true;
  readonly #subscription: Disposable;

  constructor(
    /** With its host. */
    readonly id: string,
    private readonly place: { readonly host: Host; readonly id: string },
    private readonly parts: PageParts,
    private readonly onChange: () => void,
  ) {
    this.#subscription = place.host.onDidChange(onChange);
  }

  get detail(): AgentDetail | null {
    const { host, id } = this.place;
    const row = host.listing.sessions.find((each) => each.id === this.id);
    const detail = this.#last ? this.#last.detail : row && { ...row, replies: [], refusal: undefined };
    if (!detail) return null;
    const refusal = host.connection ? detail.refusal : host.obstacle;
    return { ...detail, ...host.source, menu: menuOnHost(id, detail.menu, host.source), refusal };
  }

  get transcript(): DetailState['transcript'] {
    const { host } = this.place;
    const problem = host.connection ? this.#problem : host.obstacle;
    const read = this.#last?.transcript;
    if (!read?.header) return problem === undefined ? (read ?? null) : { problem };
    const { header, window, find } = read;
    const renumbered = (serial: number): number => this.#serials + serial;
    return {
      header: { ...header, id: this.id, host: host.name, resumable: false },
      window: window && { ...window, jump: { ...window.jump, serial: renumbered(window.jump.serial) } },
      find: find && { ...find, given: find.given && renumbered(find.given) },
      problem: problem ?? read.problem,
      changes: null,
    };
  }

  /** For a tab of its own, which has nothing to show without a header. */
  get page(): TranscriptPageState {
    const { transcript } = this;
    if (transcript?.header) return transcript;
    const title = this.detail?.title ?? l10n.t('Untitled session');
    return {
      header: {
        id: this.id,
        title,
        host: this.place.host.name,
        agentLabel: '',
        live: false,
        resumable: false,
      },
      problem: transcript && (transcript.problem ?? l10n.t('Nothing has been said yet.')),
      ...{ window: null, find: null, changes: null },
    };
  }

  /** Goes to a position, or else to the end. With `find`, that is a hit of a search for those words. */
  show(position?: number, find?: string): void {
    const { host, id: session } = this.place;
    this.#leave();
    this.#isAtEnd = position === undefined;
    this.#feed = host.follow({ of: 'conversation', session, position, find }, (read) => {
      this.#problem = read?.ok === false ? read.reason : undefined;
      if (!read) this.#isAnew = true;
      if (read?.ok) this.#take(read.value);
      this.onChange();
    });
  }

  /** Nothing travels for a page that nobody sees, unless a new reading would lose its place or its Find. */
  watch(watching: boolean): void {
    if (watching && !this.#feed) this.show();
    const read = this.#last?.transcript;
    if (!watching && this.#isAtEnd && !(read?.header && read.find)) this.#leave();
  }

  async handle(intent: TranscriptIntent): Promise<void> {
    if (intent.type === 'command') return this.parts.actions.click(intent.command, { session: this.id });
    if (intent.type === 'showWhole') return showWhole(this.parts.ui, this.id, intent.position);
    if (intent.type === 'retry' && !this.place.host.connection) return this.place.host.retry();
    if (intent.type === 'follow') this.#isAtEnd = intent.following;
    this.#feed?.tell(intent);
  }

  dispose(): void {
    this.#leave();
    this.#subscription.dispose();
  }

  #leave(): void {
    this.#feed?.dispose();
    [this.#feed, this.#isAnew] = [undefined, true];
  }

  #take(next: ConversationOnHost): void {
    const before = this.#last?.transcript;
    const { transcript } = next;
    // The page keeps what it has until the new reading has something to show.
    if (before?.header && (!transcript || (transcript.header && !transcript.window && !transcript.problem))) {
      this.#last = { ...next, transcript: before };
      return;
    }
    if (this.#isAnew && before?.header)
      this.#serials += Math.max(before.window?.jump.serial ?? 0, before.find?.given ?? 0);
    [this.#last, this.#isAnew] = [next, false];
  }
}
