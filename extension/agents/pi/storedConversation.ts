import * as z from 'zod';
import { lastRecordIn, readBlocks } from '../../system/lines';
import type { StoredConversation } from '../agent';
import { ITS_OWN } from './choices';
import { readHeader } from './header';

const timestamp = z.string().transform(Date.parse).pipe(z.number());
const ModelChange = z.object({
  type: z.literal('model_change'),
  timestamp,
  provider: z.string(),
  modelId: z.string(),
});
const ThinkingChange = z.object({
  type: z.literal('thinking_level_change'),
  timestamp,
  thinkingLevel: z.string(),
});
const Reply = z.object({
  timestamp,
  message: z.object({ role: z.literal('assistant'), provider: z.string(), model: z.string() }),
});

export async function readStoredConversation(file: string): Promise<StoredConversation> {
  let change: z.infer<typeof ModelChange> | undefined;
  let thinking: z.infer<typeof ThinkingChange> | undefined;
  let reply: z.infer<typeof Reply> | undefined;
  for await (const block of readBlocks(file, { backwards: true })) {
    change ??= lastRecordIn(ModelChange, block, '"model_change"');
    thinking ??= lastRecordIn(ThinkingChange, block, '"thinking_level_change"');
    reply ??= lastRecordIn(Reply, block, '"assistant"');
    if (change && thinking) break;
  }
  const { cwd } = await readHeader(file);
  return {
    choices: {
      ...modelChoices(change, reply),
      thinking: thinking && { value: thinking.thinkingLevel, at: thinking.timestamp },
    },
    // It resumes a conversation in no other folder, whatever has been saved since.
    folder: cwd === undefined ? undefined : { value: cwd, at: Date.now() },
  };
}

/** A reply from another model than the chosen one follows a resume with `--model`, or a virtual model's routing. */
function modelChoices(
  change: z.infer<typeof ModelChange> | undefined,
  reply: z.infer<typeof Reply> | undefined,
): StoredConversation['choices'] {
  const isSame = reply?.message.provider === change?.provider && reply?.message.model === change?.modelId;
  if (reply && !isSame && reply.timestamp >= (change?.timestamp ?? 0))
    return { model: { value: ITS_OWN, at: reply.timestamp } };
  if (!change) return {};
  const at = change.timestamp;
  return { provider: { value: change.provider, at }, model: { value: change.modelId, at } };
}
