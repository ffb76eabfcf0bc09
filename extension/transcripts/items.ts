import type { TranscriptItem } from '../../shared/transcript';
import { type HeldEntry, textOf } from './pages';

/** Puts each result with its call. Calls made together get their results in any order. */
export function itemsOf(entries: readonly HeldEntry[]): TranscriptItem[] {
  const items: TranscriptItem[] = [];
  const unanswered = new Map<string, number>();
  for (const entry of entries) {
    const { position, omitted } = entry;
    const excerpt = { position, omitted, text: textOf(entry) };
    if (entry.kind === 'message') {
      items.push({ kind: 'message', role: entry.role, at: entry.at, ...excerpt });
    } else if (entry.kind === 'call') {
      unanswered.set(entry.callId, items.length);
      items.push({ kind: 'tool', position, call: { ...excerpt, summary: entry.summary } });
    } else {
      const index = unanswered.get(entry.callId) ?? items.length;
      unanswered.delete(entry.callId);
      items[index] = {
        position,
        ...items[index],
        kind: 'tool',
        result: { ...excerpt, failed: entry.failed },
      };
    }
  }
  return items;
}
