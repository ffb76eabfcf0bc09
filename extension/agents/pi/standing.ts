// Where a conversation stands, by the end of its current branch.
import { allTokensIn } from '../../../shared/usage';
import type { Activity } from '../activity';
import type { Progress } from '../archive';
import { asText } from '../fields';
import { lastEntries } from './entryTree';
import { callsIn, isCutShort, messageIn } from './records';
import { modelOf, tokensIn } from './tokens';

/** The file does not record the size of a model's window. */
export async function lastUsage(file: string): Promise<Progress> {
  let model: string | undefined;
  let isCompacted = false;
  for await (const entry of lastEntries(file)) {
    const message = messageIn(entry);
    if (entry.type === 'model_change') model ??= asText(entry.modelId);
    // What a compaction has left is known only from the next reply.
    isCompacted ||= entry.type === 'compaction';
    if (message.role !== 'assistant') continue;
    model ??= modelOf(message);
    if (isCompacted) break;
    const used = allTokensIn(tokensIn(message.usage));
    if (used > 0 && !isCutShort(message)) return { model, context: { used } };
  }
  return { model };
}

/** What it does, supposing that it still runs. A dialog leaves no record, so it is never `waiting`. */
export async function lastActivity(file: string): Promise<Activity | undefined> {
  for await (const entry of lastEntries(file)) {
    const message = messageIn(entry);
    const { role, stopReason, errorMessage } = message;
    if (role === 'user' || role === 'toolResult' || callsIn(message).length > 0) return { state: 'working' };
    if (role === 'assistant')
      return stopReason === 'error' ? { state: 'error', reason: asText(errorMessage) } : { state: 'idle' };
    // Pi takes a failed reply out of the context before it tries again, and does not record giving that up.
    if (entry.type === 'context_edit') return undefined;
    // `/tree` can stop in the middle of an earlier turn.
    if (entry.type === 'branch_summary') return { state: 'idle' };
  }
  return undefined;
}
