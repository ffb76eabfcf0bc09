import * as z from 'zod';
import type { Dated } from '../../../shared/model';
import { lastRecordIn, readBlocks } from '../../system/lines';
import type { StoredConversation } from '../agent';
import { firstRecord } from '../logs';

const Time = z.string().transform(Date.parse).pipe(z.number());
const Header = z.object({ type: z.literal('session'), cwd: z.string() });
const ModelChange = z.object({
  type: z.literal('model_change'),
  timestamp: Time,
  provider: z.string(),
  modelId: z.string(),
});
const ThinkingChange = z.object({
  type: z.literal('thinking_level_change'),
  timestamp: Time,
  thinkingLevel: z.string(),
});

export async function readStoredConversation(file: string): Promise<StoredConversation> {
  let model: z.infer<typeof ModelChange> | undefined;
  let thinking: z.infer<typeof ThinkingChange> | undefined;
  for await (const block of readBlocks(file, { backwards: true })) {
    model ??= lastRecordIn(ModelChange, block, '"model_change"');
    thinking ??= lastRecordIn(ThinkingChange, block, '"thinking_level_change"');
    if (model && thinking) break;
  }
  const header = await firstRecord(file, Header, '"session"');
  const dated = (value: string, at: number): Dated => ({ value, at });
  return {
    choices: {
      provider: model && dated(model.provider, model.timestamp),
      model: model && dated(model.modelId, model.timestamp),
      thinking: thinking && dated(thinking.thinkingLevel, thinking.timestamp),
    },
    // It resumes a conversation in no other folder, whatever has been saved since.
    folder: header && dated(header.cwd, Date.now()),
  };
}
