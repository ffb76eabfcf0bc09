import type { Deed, Detail } from '../../deeds';
import { asCount, asFields, asList, asText } from '../../fields';
import { shortLine } from '../../words';
import { toolCallIn } from '../calls';
import { promptIn } from '../contents';
import type { Message } from '../messages';
import { editsOf } from './edits';
import { keyOf, Versions } from './versions';

const CHANGES_NO_FILE = new Set([
  'read',
  'glob',
  'grep',
  'list',
  'todowrite',
  'question',
  'webfetch',
  'skill',
]);

/** Reads the deeds from one message of the user's up to the next. */
export class TurnReader {
  readonly deeds: Deed[] = [];
  #versions: Versions | undefined;

  constructor(
    private readonly opening: Message,
    private readonly detail: Detail,
  ) {
    const prompt = shortLine(promptIn(opening));
    if (prompt) this.deeds.push({ kind: 'turn', id: opening.id, at: opening.at, prompt });
  }

  take({ at: stepAt, data, parts }: Message): void {
    const { cwd, root } = asFields(data?.path);
    const prompt = data?.parentID === this.opening.id ? this.opening.data : undefined;
    const versions = (this.#versions ??= new Versions(prompt, asText(root)));
    // A snapshot after each step tells which files have changed in it, by whatever means.
    const changed = parts.flatMap((part) => (part.data?.type === 'patch' ? asList(part.data.files) : []));
    const unexplained = new Set(changed.map((path) => keyOf(String(path))));
    let hasOtherMeans = false;
    for (const part of parts) {
      const call = toolCallIn(part.data);
      if (!call || call.status === 'refused' || call.isForbidden) continue;
      const common = { id: part.id, at: asCount(call.time.end) || stepAt };
      const edits = editsOf(call, asText(cwd), versions);
      if (edits.length > 0) {
        const kept = this.detail === 'whole' ? edits : edits.map((edit) => ({ ...edit, before: undefined }));
        // A line that was cut from a text keeps all of that text alive, and a clone does not.
        this.deeds.push({ kind: 'edits', ...common, edits: structuredClone(kept) });
        for (const { path, movedTo = path } of edits) unexplained.delete(keyOf(movedTo));
      } else if (!CHANGES_NO_FILE.has(call.tool)) {
        if (call.tool === 'bash') this.deeds.push({ kind: 'command', ...common });
        hasOtherMeans = true;
        for (const path of changed) versions.doubt(String(path));
      }
    }
    for (const path of hasOtherMeans ? changed : unexplained) versions.doubt(String(path));
  }
}
