import type { Act, Entry } from '../archive';
import type { Deed } from '../deeds';
import { roughEdit } from '../hunks';
import { shortLine } from '../words';

/** `entries` are detailed ones. Bob records what an edit asked for, and not where it landed. */
export async function deedsIn(
  entries: AsyncIterable<Entry>,
  taskId: string,
  cwd: string | undefined,
): Promise<Deed[]> {
  const deeds: Deed[] = [];
  const asked = new Map<string, Act | undefined>();
  for await (const entry of entries) {
    const common = { id: `${taskId}:${entry.position}`, at: entry.at };
    if (entry.kind === 'call') asked.set(entry.callId, entry.act);
    else if (entry.kind === 'message') {
      if (entry.role === 'user' && !entry.via)
        deeds.push({ kind: 'turn', ...common, prompt: shortLine(entry.text) });
    } else if (entry.outcome !== 'refused') {
      const { tool, files } = asked.get(entry.callId) ?? {};
      if (tool === 'command') deeds.push({ kind: 'command', ...common });
      else if (files && !entry.failed)
        deeds.push({ kind: 'edits', ...common, edits: files.map((file) => roughEdit(file, cwd)) });
    }
  }
  return deeds;
}
