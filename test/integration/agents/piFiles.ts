// Session files of Pi: those that the real CLI wrote, and made-up ones in the same shapes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../support/project';
import { jsonLines, SHOP, writeOld } from '../../support/transcripts';

export const START = Date.parse('2026-05-06T10:00:00Z');

export const fixture = (name: string) =>
  readFileSync(join(PROJECT_ROOT, 'test', 'fixtures', 'pi', name), 'utf8');

export const fileOf = (home: string, id: string, project = '--home-dev-shop--') =>
  join(home, 'sessions', project, `2026-05-06T10-00-00-000Z_${id}.jsonl`);

/** Returns its id. */
export function placeText(home: string, text: string): string {
  const { id } = JSON.parse(text.slice(0, text.indexOf('\n')));
  writeOld(fileOf(home, id), text);
  return id;
}

export const message = (role: string, content: unknown, fields = {}) => ({
  type: 'message',
  message: { role, content, ...fields },
});
export const user = (text: string) => message('user', text);
export const reply = (text: string, fields = {}) =>
  message('assistant', [{ type: 'text', text }], { model: 'm', stopReason: 'stop', ...fields });
export const call = (name: string, given: object, fields = {}) =>
  message('assistant', [{ type: 'toolCall', id: 'call_0', name, arguments: given }], fields);
export const result = (toolName: string, text = '', fields = {}) =>
  message('toolResult', [{ type: 'text', text }], { toolCallId: 'call_0', toolName, ...fields });

/** Entries `e0`, `e1` and so on, a second apart. Each follows the one before, unless it names its parent. */
export function sessionText(id: string, entries: readonly object[], header = {}): string {
  const timeOf = (second: number) => new Date(START + second * 1000).toISOString();
  return jsonLines([
    { type: 'session', version: 3, id, timestamp: timeOf(0), cwd: SHOP, ...header },
    ...entries.map((entry, index) => ({
      type: undefined,
      id: `e${index}`,
      parentId: index === 0 ? null : `e${index - 1}`,
      timestamp: timeOf(index + 1),
      ...entry,
    })),
  ]);
}
