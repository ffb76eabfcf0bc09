import { allTokensIn } from '../../../shared/usage';
import type { Entry, Progress } from '../archive';
import { asCount, asFields, asText } from '../fields';
import { unansweredCall } from '../logs';
import { CONTENT_TYPES, contentsOf } from './contents';
import { lastEvents, type SessionEvent } from './events';
import { tokensIn } from './tokens';

const USAGE_TYPES = new Set([
  'session.usage_record',
  'session.compaction_complete',
  'session.shutdown',
  'session.model_change',
  'session.start',
  'session.resume',
  'assistant.message',
]);
/** No call outlasts these, with a result or without. */
const STOPS = new Set(['abort', 'session.shutdown', 'session.resume']);
const WORK_TYPES = new Set([...CONTENT_TYPES, ...STOPS]);

export async function progressOf(file: string): Promise<Progress> {
  return { ...(await lastUsage(file)), doing: await unansweredCall(sinceLastStop(file)) };
}

async function* sinceLastStop(file: string): AsyncGenerator<Entry> {
  for await (const event of lastEvents(file, WORK_TYPES)) {
    if (STOPS.has(event.type)) return;
    for (const content of contentsOf(event).reverse()) yield { ...content, position: 0 };
  }
}

/** Earlier versions tell the size of the context only as they exit, and never that of the window. */
async function lastUsage(file: string): Promise<Progress> {
  let [model, used, window]: [string?, number?, number?] = [];
  for await (const event of lastEvents(file, USAGE_TYPES)) {
    const { data } = event;
    const usage = asFields(data.usage);
    // A compaction may run on another model.
    if (event.type !== 'session.compaction_complete')
      model ??= asText(usage.model ?? data.newModel ?? data.model ?? data.currentModel ?? data.selectedModel);
    used ??= contextIn(event) || undefined;
    window ??= asCount(usage.maxPromptTokens ?? data.tokenLimit) || undefined;
    if (model !== undefined && used !== undefined && event.type === 'session.usage_record') break;
  }
  return { model, context: used === undefined ? undefined : { used, window } };
}

function contextIn({ type, data }: SessionEvent): number {
  if (type === 'session.usage_record') return allTokensIn(tokensIn(data.usage));
  return asCount(data.postCompactionTokens ?? data.currentTokens);
}
