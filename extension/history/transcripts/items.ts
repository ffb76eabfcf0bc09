import type { TranscriptItem } from '../../../shared/transcript';
import { type HeldEntry, textOf } from './pages';

/** Puts each result with its call. Results come in any order, even before their calls. */
export function itemsOf(entries: readonly HeldEntry[]): TranscriptItem[] {
  const items: TranscriptItem[] = [];
  const halves = { call: new Map<string, number>(), result: new Map<string, number>() };
  for (const entry of entries) {
    const { position, omitted, rewound } = entry;
    const excerpt = { position, omitted, text: textOf(entry) };
    if (entry.kind === 'message') {
      items.push({ kind: 'message', role: entry.role, at: entry.at, rewound, ...excerpt });
      continue;
    }
    const others = entry.kind === 'call' ? halves.result : halves.call;
    const index = others.get(entry.callId) ?? items.length;
    if (!others.delete(entry.callId)) halves[entry.kind].set(entry.callId, index);
    const half =
      entry.kind === 'call'
        ? { call: { ...excerpt, summary: entry.summary } }
        : { result: { ...excerpt, failed: entry.failed } };
    items[index] = { position, rewound, ...items[index], kind: 'tool', ...half };
  }
  return items;
}
