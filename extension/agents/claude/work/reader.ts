import { basename, join } from 'node:path';
import type { Block } from '../../../system/lines';
import { wholePath } from '../../acts';
import { asFields, asText, asTime, type Fields, isFields } from '../../fields';
import { holdsAny, markersOf } from '../../logs';
import type { DeedReader } from '../../deedLog';
import type { Deed, Edit } from '../../deeds';
import { roughEdit } from '../../hunks';
import { shortLine } from '../../words';
import { actOfCall, detailedResult } from '../acts';
import { blocksIn, contentsOf } from '../records';
import { EDIT_TOOLS, SHELL_TOOLS } from '../tools';
import { originOf } from '../usage';
import { editIn } from './edits';

const RESULT = markersOf('"tool_result"');
const TELLING_RESULT = markersOf('"structuredPatch"', '"notebook_path"', '_error":true');
const OTHERS = markersOf(
  '"user"',
  '"backupFileName"',
  ...[...SHELL_TOOLS, ...EDIT_TOOLS].map((name) => `"${String(name)}"`),
);
/** A call that was cut short never gets its result. */
const MOST_OPEN_CALLS = 50;

export class ClaudeDeedReader implements DeedReader {
  /** The edits that have no result yet, by their calls. */
  readonly #open = new Map<string, Fields>();
  /** By file, the copy that was made since its last edit. */
  readonly #backups = new Map<string, string>();
  #cwd: string | undefined;

  constructor(private readonly backupFolder: string) {}

  wants(line: Block): boolean {
    if (!holdsAny(line, RESULT)) return holdsAny(line, OTHERS);
    return holdsAny(line, TELLING_RESULT) || [...this.#open.keys()].some((id) => line.bytes.includes(id));
  }

  deedsIn(record: Fields, offset: number): Deed[] {
    this.#cwd = asText(record.cwd) ?? this.#cwd;
    if (record.type === 'assistant') return this.#callsIn(record);
    if (record.type === 'user') return this.#promptOrResultsIn(record, offset);
    const { trackingPath, backup, snapshot } = record;
    const tracked = isFields(backup)
      ? { [String(trackingPath)]: backup }
      : asFields(snapshot).trackedFileBackups;
    for (const [path, each] of Object.entries(asFields(tracked))) {
      const name = asText(asFields(each).backupFileName);
      if (name) this.#backups.set(wholePath(this.#cwd, path), join(this.backupFolder, basename(name)));
    }
    return [];
  }

  #callsIn(record: Fields): Deed[] {
    return blocksIn(record).flatMap((block): Deed[] => {
      const { type, name, id } = block;
      if (type !== 'tool_use' || typeof id !== 'string') return [];
      if (originOf(record) !== undefined) return [{ kind: 'void', id }];
      if (this.#open.size > MOST_OPEN_CALLS) this.#open.clear();
      if (EDIT_TOOLS.has(name)) this.#open.set(id, block);
      return SHELL_TOOLS.has(name) ? [{ kind: 'command', id, at: asTime(record.timestamp) }] : [];
    });
  }

  #promptOrResultsIn(record: Fields, offset: number): Deed[] {
    const [at, key] = [asTime(record.timestamp), asText(record.promptId)];
    const contents = contentsOf(record, {});
    const done = contents.filter(({ kind }) => kind === 'result').length === 1 ? record.toolUseResult : {};
    return contents.flatMap((content): Deed[] => {
      if (content.kind === 'message') {
        // A command that the user ran with `!` starts no turn.
        if (content.via || content.text.startsWith('!') || record.isSidechain === true) return [];
        const follows = record.parentUuid === null ? '' : asText(record.parentUuid);
        const id = asText(record.uuid) ?? `@${offset}`;
        return [{ kind: 'turn', id, at, key, follows, prompt: shortLine(content.text) }];
      }
      if (content.kind !== 'result') return [];
      const id = content.callId;
      const call = this.#open.get(id);
      this.#open.delete(id);
      if (content.failed) {
        const { outcome } = detailedResult(content, { toolDenialKind: asText(record.toolDenialKind) });
        return outcome === 'refused' ? [{ kind: 'void', id }] : [];
      }
      // A notebook's edit can fail without `is_error`.
      if (asFields(done).error || isFields(record.forkedFrom)) return [];
      const edits = this.#editsOf(asFields(done), call);
      return edits.length > 0 ? [{ kind: 'edits', id, at, edits, turnKey: key }] : [];
    });
  }

  /** Some versions keep no details of a subagent's results. */
  #editsOf(done: Fields, call: Fields | undefined): Edit[] {
    const edit = editIn(done);
    if (!edit) {
      const asked = call && actOfCall(String(call.name), call.input)?.files;
      return asked?.map((file) => roughEdit(file, this.#cwd)) ?? [];
    }
    const backup = this.#backups.get(edit.path);
    this.#backups.delete(edit.path);
    return [{ ...edit, backup }];
  }
}
