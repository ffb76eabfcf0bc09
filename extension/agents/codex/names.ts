import * as z from 'zod';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import { statTranscript } from '../logs';

const Name = z.object({ id: z.string(), thread_name: z.string() });

/** `session_index.jsonl`, the only place for a thread's name, whether generated or the user's. */
export class ThreadNames {
  #stamp: string | undefined;
  #names: ReadonlyMap<string, string> = new Map();

  constructor(private readonly file: string) {}

  /** As of the last refresh. */
  of(threadId: string): string | undefined {
    return this.#names.get(threadId);
  }

  async refresh(): Promise<void> {
    const stamp = statTranscript('', this.file)?.stamp;
    if (stamp === this.#stamp) return;
    const names = new Map<string, string>();
    for await (const block of stamp === undefined ? [] : readBlocks(this.file)) {
      for (const line of linesWith(block, ['"thread_name"'])) {
        const record = recordIn(Name, line);
        if (record) names.set(record.id, record.thread_name);
      }
    }
    [this.#stamp, this.#names] = [stamp, names];
  }
}
