import * as z from 'zod';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import { lenient } from '../lenient';
import { statTranscript } from '../logs';

const Name = z.object({ id: z.string(), thread_name: z.string(), updated_at: lenient(z.string()) });

interface ThreadName {
  readonly text: string;
  readonly at: number;
  readonly replacesAnother: boolean;
}

/** `session_index.jsonl`, the only place for a thread's name, whether generated or the user's. */
export class ThreadNames {
  #stamp: string | undefined;
  #names: ReadonlyMap<string, ThreadName> = new Map();

  constructor(private readonly file: string) {}

  /** As of the last refresh. */
  of(threadId: string): string | undefined {
    return this.#names.get(threadId)?.text;
  }

  /** Codex generates one name at most, after the first prompt, and only for a thread that has none. */
  isGiven(threadId: string, firstPromptAt: number | undefined): boolean {
    const name = this.#names.get(threadId);
    return name !== undefined && (name.replacesAnother || name.at < (firstPromptAt ?? Infinity));
  }

  async refresh(): Promise<void> {
    const stamp = statTranscript('', this.file)?.stamp;
    if (stamp === this.#stamp) return;
    const names = new Map<string, ThreadName>();
    for await (const block of stamp === undefined ? [] : readBlocks(this.file)) {
      for (const line of linesWith(block, ['"thread_name"'])) {
        const record = recordIn(Name, line);
        if (!record) continue;
        const { id, thread_name: text, updated_at = '' } = record;
        if (names.get(id)?.text !== text)
          names.set(id, { text, at: Date.parse(updated_at), replacesAnother: names.has(id) });
      }
    }
    [this.#stamp, this.#names] = [stamp, names];
  }
}
