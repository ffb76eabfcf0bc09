import * as z from 'zod';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import { coalesce } from '../../system/scheduling';
import { statTranscript } from '../logs';

const Prompt = z.object({ sessionId: z.string(), timestamp: z.number().catch(0) });

/** `history.jsonl`, which each account keeps for itself even where `projects` is shared. */
export class PromptHistory {
  #stamp: string | undefined;
  #times: ReadonlyMap<string, number> = new Map();

  constructor(private readonly file: string) {}

  /** When each session was last prompted. Those who ask together share one reading. */
  readonly read = coalesce(async (): Promise<ReadonlyMap<string, number>> => {
    const stamp = statTranscript('', this.file)?.stamp;
    if (stamp === this.#stamp) return this.#times;
    const times = new Map<string, number>();
    for await (const block of stamp === undefined ? [] : readBlocks(this.file)) {
      for (const line of linesWith(block, ['"sessionId"'])) {
        const prompt = recordIn(Prompt, line);
        if (prompt) times.set(prompt.sessionId, prompt.timestamp);
      }
    }
    [this.#stamp, this.#times] = [stamp, times];
    return times;
  });
}
