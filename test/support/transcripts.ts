// Transcripts in the agents' own record shapes, cut down to the fields that are read.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const timestamp = '2026-03-04T10:00:00.000Z';
export const SHOP = '/home/dev/shop';

export const jsonLines = (records: readonly unknown[]): string =>
  records.map((record) => `${typeof record === 'string' ? record : JSON.stringify(record)}\n`).join('');

const claudeRecord = (type: string, message: object, fields: object) => ({
  type,
  message: { role: type, ...message },
  timestamp,
  cwd: SHOP,
  gitBranch: 'main',
  ...fields,
});

export const claude = {
  user: (content: unknown, fields = {}) => claudeRecord('user', { content }, fields),
  reply: (text: string, message = {}, fields = {}) =>
    claudeRecord('assistant', { content: [{ type: 'text', text }], ...message }, fields),
  call: (id: string, name: string, input: object) =>
    claudeRecord('assistant', { content: [{ type: 'tool_use', id, name, input }] }, {}),
  result: (id: string, content: string) =>
    claudeRecord('user', { content: [{ type: 'tool_result', tool_use_id: id, content }] }, {}),
  generatedTitle: (aiTitle: string) => ({ type: 'ai-title', aiTitle }),
  userTitle: (customTitle: string) => ({ type: 'custom-title', customTitle }),
};

const envelope = (type: string, payload: object) => ({ timestamp, type, payload });
const completed = (type: string, text: string) =>
  envelope('event_msg', { type: 'item_completed', item: { type, content: [{ type: 'text', text }] } });

export const codex = {
  meta: (id: string, fields = {}) =>
    envelope('session_meta', { id, cwd: SHOP, history_mode: 'paginated', ...fields }),
  user: (text: string) => completed('UserMessage', text),
  reply: (text: string) => completed('AgentMessage', text),
  /** As the model is given it. */
  item: (role: string, text: string) =>
    envelope('response_item', { type: 'message', role, content: [{ text }] }),
  event: (payload: object) => envelope('event_msg', payload),
};

/** Dated long ago, so that it does not pass for live. A greater `minute` is newer. */
export function writeOld(file: string, content: string | Buffer, minute = 0): string {
  mkdirSync(dirname(file), { recursive: true });
  const time = new Date(Date.parse(timestamp) + minute * 60_000);
  writeFileSync(
    file,
    typeof content === 'string' ? content.replaceAll(timestamp, time.toISOString()) : content,
  );
  utimesSync(file, time, time);
  return file;
}

export function writeClaude(folder: string, id: string, records: readonly unknown[], minute = 0): string {
  return writeOld(join(folder, 'projects', '-home-dev-shop', `${id}.jsonl`), jsonLines(records), minute);
}

export function rolloutFile(folder: string, id: string, second = 0): string {
  return join(folder, 'sessions', '2026', '03', '04', `rollout-2026-03-04T10-00-0${second}-${id}.jsonl`);
}

export function writeCodex(folder: string, id: string, records: readonly unknown[], minute = 0): string {
  return writeOld(rolloutFile(folder, id), jsonLines(records), minute);
}

/** "question 0", "answer 0", "question 1" and so on. */
export function claudeTurns(count: number, first = 0): object[] {
  return Array.from({ length: count }, (_, turn) => [
    claude.user(`question ${first + turn}`),
    claude.reply(`answer ${first + turn}`),
  ]).flat();
}
