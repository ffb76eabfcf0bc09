import { join } from 'node:path';
import * as z from 'zod';
import type { AgentState } from '../sessions/state/agentState';
import { isInReach } from '../sessions/state/places';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';
import type { Disposable, Event } from '../system/events';

const Times = z.record(z.string(), z.number());
const Notes = z.looseObject({
  version: z.int().positive(),
  seen: Times,
  told: Times,
  unread: Times.optional(),
});
type Notes = z.infer<typeof Notes>;

const ID = 'notes';
const KEPT = 1000;
/** An alert for a quota stays due for days, in which a thousand others can come. */
const LASTING = /^(\w+ )?quota /;
const LASTING_KEPT = 100;

function withTime(times: Notes['seen'], key: string, at: number): Notes['seen'] {
  const newestFirst = Object.entries({ ...times, [key]: at }).sort(([, a], [, b]) => b - a);
  const lasting = newestFirst.filter(([each]) => LASTING.test(each)).slice(0, LASTING_KEPT);
  return Object.fromEntries([...newestFirst.slice(0, KEPT), ...lasting]);
}

/** What the user has seen and been told, shared by every window on the machine. */
export class SeenStore implements Disposable {
  readonly #file: Documents<Notes>;
  readonly onDidChange: Event;

  constructor(dataFolder: string, reportError: ReportError, { watches = true } = {}) {
    const kind = {
      schema: Notes,
      empty: { version: 1, seen: {}, told: {} },
      fileOf: () => join(dataFolder, 'attention', 'notes.json'),
      lockOf: () => join(dataFolder, 'attention-lock'),
    };
    this.#file = new Documents(kind, reportError);
    this.#file.follow([ID], { watches });
    this.onDidChange = this.#file.onDidChange;
  }

  /** Whether the user has looked can be known only of a terminal in an editor. */
  isUnread({ id, place, finished, isInherited }: AgentState): boolean {
    if (!finished || !isInReach(place) || this.hasSeen(id, finished.at)) return false;
    return !isInherited || this.wasUnread(id, finished.at);
  }

  hasSeen(sessionId: string, repliedAt: number): boolean {
    return (this.#file.get(ID).seen[sessionId] ?? 0) >= repliedAt;
  }

  async markSeen(sessionId: string, repliedAt: number): Promise<void> {
    await this.#file.update(ID, (notes) => ({ ...notes, seen: withTime(notes.seen, sessionId, repliedAt) }));
  }

  /** Whether this reply came while an editor showed its session. */
  wasUnread(sessionId: string, repliedAt: number): boolean {
    return this.#file.get(ID).unread?.[sessionId] === repliedAt;
  }

  async markUnread(sessionId: string, repliedAt: number): Promise<void> {
    await this.#file.update(ID, (notes) => ({
      ...notes,
      unread: withTime(notes.unread ?? {}, sessionId, repliedAt),
    }));
  }

  get told(): string[] {
    return Object.keys(this.#file.get(ID).told);
  }

  /** True for the one window that is first to ask. */
  claim(alert: string): Promise<boolean> {
    return this.#file.update(ID, (notes) =>
      alert in notes.told ? notes : { ...notes, told: withTime(notes.told, alert, Date.now()) },
    );
  }

  /** So that it can be told again. */
  async forget(alert: string): Promise<void> {
    if (!(alert in this.#file.get(ID).told)) return;
    await this.#file.update(ID, (notes) => {
      const { [alert]: forgotten, ...told } = notes.told;
      return { ...notes, told };
    });
  }

  reload(): Promise<void> {
    return this.#file.reload();
  }

  dispose(): void {
    this.#file.dispose();
  }
}
