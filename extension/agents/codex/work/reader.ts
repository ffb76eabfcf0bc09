import { type Block, headOf } from '../../../system/lines';
import { wholePath } from '../../acts';
import type { Call, Result } from '../../archive';
import { asCount, asFields, asText, asTime, type Fields } from '../../fields';
import { holdsAny, markersOf } from '../../logs';
import type { DeedReader } from '../../deedLog';
import type { Deed, Edit } from '../../deeds';
import { hunksInDiff, roughEdit, wholeEdit } from '../../hunks';
import { shortLine } from '../../words';
import { detailedCalls, detailedResult } from '../acts';
import { contentsOf, IDLE_KINDS, kindIn, payloadOf, type Speech } from '../records';

const CONTEXT_LINES = 1;
const TELLING_OUTPUT = markersOf('Updated the following files', 'ed by user');
const SPAWNING = markersOf('spawn_agent', 'SubAgentActivity');

export class CodexDeedReader implements DeedReader {
  /** Finding a thread's subagents means opening other rollouts. */
  hasSubagents = false;
  /** Of the turn that the user started, also in a subagent. */
  #turnKey: string | undefined;
  #promptedTurn: string | undefined;
  /** What a patch asks for, until something tells what it changed. */
  #asked: Edit[] = [];

  constructor(
    private readonly speech: Speech,
    private readonly cwd: string | undefined,
    /** Tells its turns from those in the thread's other rollouts. */
    private readonly name: string,
  ) {}

  wants(line: Block): boolean {
    const kind = kindIn(headOf(line));
    if (kind?.endsWith('_call_output')) return holdsAny(line, TELLING_OUTPUT);
    if (kind?.endsWith('_call') || kind === 'item_completed') this.hasSubagents ||= holdsAny(line, SPAWNING);
    return kind === 'task_started' || !IDLE_KINDS.has(kind);
  }

  deedsIn(record: Fields, offset: number): Deed[] {
    const [payload, at] = [payloadOf(record), asTime(record.timestamp)];
    const ended = payload.type === 'item_completed' ? asFields(payload.item) : payload;
    const id = asText(ended.call_id ?? ended.id) ?? `@${this.name}:${offset}`;
    const common = { id, at, turnKey: this.#turnKey };
    switch (ended.type) {
      case 'task_started':
        this.#turnKey = asText(asFields(ended.turn_attribution).root_turn_id ?? ended.turn_id);
        return [];
      case 'thread_rolled_back':
        return [{ kind: 'rewind', id, turns: asCount(ended.num_turns) }];
      case 'FileChange':
      case 'patch_apply_end':
        this.#asked = [];
        if (!('success' in ended ? ended.success : ended.status === 'completed')) return [];
        return [{ kind: 'edits', ...common, edits: this.#editsIn(asFields(ended.changes)) }];
      case 'CommandExecution':
        if (ended.source === 'user_shell') return [];
        return [ended.status === 'declined' ? { kind: 'void', id } : { kind: 'command', ...common }];
    }
    return contentsOf(payload, this.speech, true).flatMap((content): Deed[] => {
      if (content.kind === 'call') return this.#commandsIn(content, at);
      if (content.kind === 'result') return this.#outcomeOf(content, at);
      // A prompt that steers a turn starts no other.
      const steers = this.#turnKey !== undefined && this.#turnKey === this.#promptedTurn;
      if (content.role !== 'user' || content.via || steers) return [];
      const key = (this.#promptedTurn = this.#turnKey);
      return [{ kind: 'turn', id: key ?? id, at, key, prompt: shortLine(content.text) }];
    });
  }

  #editsIn(changes: Fields): Edit[] {
    return Object.entries(changes).flatMap(([name, given]): Edit[] => {
      const { type, content, unified_diff: diff, move_path: movedTo } = asFields(given);
      const path = wholePath(this.cwd, name);
      if (type === 'add') return [{ ...wholeEdit(path, type, asText(content) ?? ''), mayReplace: true }];
      if (type === 'delete')
        return [{ ...wholeEdit(path, type, asText(content) ?? ''), isRough: content === undefined }];
      const hunks = hunksInDiff((asText(diff) ?? '').replace(/\n\nMoved to: .*$/, ''), CONTEXT_LINES);
      const moved = typeof movedTo === 'string' ? wholePath(this.cwd, movedTo) : undefined;
      return [{ path, movedTo: moved === path ? undefined : moved, change: 'update', hunks }];
    });
  }

  /** In paginated history, a script's commands have items, and those have other ids. */
  #commandsIn(call: Call, at: number | undefined): Deed[] {
    const [{ act, scripted } = call] = detailedCalls(call);
    if (act?.tool === 'edit') this.#asked = act.files?.map((file) => roughEdit(file, this.cwd)) ?? [];
    const runs = act ? act.tool === 'command' : call.tool === 'exec' && call.input.includes('exec_command');
    const hasItem = this.speech === 'paginated' && (scripted === true || !act);
    return runs && !hasItem ? [{ kind: 'command', id: call.callId, at, turnKey: this.#turnKey }] : [];
  }

  /** Early versions kept no record of a patch but what they told the model. */
  #outcomeOf(result: Result, at: number | undefined): Deed[] {
    const { callId: id, outcome, failed } = detailedResult(result);
    const edits = this.#asked;
    this.#asked = [];
    if (outcome === 'refused') return [{ kind: 'void', id }];
    const isApplied = !failed && edits.length > 0 && result.text.includes('Success. Updated the following');
    return isApplied ? [{ kind: 'edits', id, at, edits, turnKey: this.#turnKey }] : [];
  }
}
