import type { Home } from '../../agents';
import type { ConversationNotes } from '../notes';
import type { History } from '../port';
import { expires } from './expiry';

/** Where the pinned conversations that expire are. One can go on in another account than it was pinned in. */
export class PinHomes {
  /** By session id. */
  readonly #seen = new Map<string, Home>();

  constructor(
    private readonly notes: Pick<ConversationNotes, 'all'>,
    private readonly history: Pick<History, 'find'>,
  ) {}

  /** By session id. */
  all(): Map<string, Home> {
    const homes = new Map<string, Home>();
    for (const [id, { pinned }] of this.notes.all)
      if (pinned && expires(pinned)) homes.set(id, this.#seen.get(id) ?? pinned);
    for (const id of this.#seen.keys()) if (!homes.has(id)) this.#seen.delete(id);
    return homes;
  }

  see(id: string, home: Home): void {
    if (expires(home) && this.notes.all.get(id)?.pinned) this.#seen.set(id, home);
  }

  /** Looks in every config folder. A conversation that cannot be read is reported when it is copied. */
  async findAll(): Promise<void> {
    const finding = [...this.all().keys()].map(async (id) => {
      const found = await this.history.find(id).catch(() => undefined);
      if (found) this.see(id, found.home);
    });
    await Promise.all(finding);
  }
}
