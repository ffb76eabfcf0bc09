import * as z from 'zod';
import { tryParseJson } from '../../system/json';
import { words } from '../arguments';
import type { RecordTypes } from '../descriptor';
import { asFields, asText } from '../fields';

export const records: RecordTypes = {
  known: words(`
    branch_summary compaction context_edit custom custom_message label message/assistant message/bashExecution
    message/custom message/hookMessage message/system message/toolResult message/user model_change session
    session_info thinking_level_change usage`),
  typeOf(line) {
    const { type, message } = asFields(tryParseJson(z.unknown(), line));
    return type === 'message' ? `message/${asText(asFields(message).role) ?? ''}` : asText(type);
  },
};
