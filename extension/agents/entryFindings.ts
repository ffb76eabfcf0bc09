import { wholePath } from './acts';
import type { Act, Entry } from './archive';
import type { Findings } from './findings';
import { Found } from './sifting';

/** What a search needs of detailed entries, for an agent that keeps no log to sift. */
export async function* findingsIn(
  entries: AsyncIterable<Entry>,
  cwd: string | undefined,
): AsyncGenerator<Findings> {
  const found = new Found();
  const asked = new Map<string, Act | undefined>();
  for await (const entry of entries) {
    const { position } = entry;
    if (entry.kind === 'message') found.add(entry.role, position, entry.text);
    else if (entry.kind === 'call') {
      if (entry.act?.tool === 'command') found.addNew('command', position, entry.act.title);
      asked.set(entry.callId, entry.act);
    } else {
      const act = entry.act ?? asked.get(entry.callId);
      const files = entry.failed || entry.outcome === 'refused' ? undefined : act?.files;
      for (const { path, movedTo } of files ?? [])
        for (const each of movedTo ? [path, movedTo] : [path])
          found.add('file', position, wholePath(cwd, each));
      asked.delete(entry.callId);
    }
    if (found.isEnough) yield { ...found.takeAll(), bookmark: {} };
  }
  yield { ...found.takeAll(), bookmark: {}, isLast: true };
}
