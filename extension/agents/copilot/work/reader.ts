import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Block } from '../../../system/lines';
import type { DeedReader } from '../../deedLog';
import type { Deed, Edit } from '../../deeds';
import { asFields, asText, asTime, type Fields } from '../../fields';
import { shortLine } from '../../words';
import { promptIn } from '../contents';
import { eventOf, FOLDER_TYPES, mayBeAmong, placeIn, type SessionEvent } from '../events';
import { sessionFolderOf } from '../sessionFiles';
import { callIn, commandOf, pathsOf, type ToolCall } from '../tools';
import { editsOf } from './edits';

const TYPES = new Set([
  ...FOLDER_TYPES,
  'user.message',
  'subagent.started',
  'tool.execution_start',
  'permission.completed',
]);
const RESULT = new Set(['tool.execution_complete']);
const REFUSALS = ['"code":"denied"', '"code":"rejected"'];

/** A rewind cuts its turns out of the file, which is then read anew. */
export class CopilotDeedReader implements DeedReader {
  #cwd: string | undefined;
  /** A fork's first event has the time of the fork, so what is older is a copy of another session's. */
  #startedAt = 0;
  #turn: string | undefined;
  /** By subagent, the turn that last gave it work. In the background it goes on past that turn. */
  readonly #turnsOfSubagents = new Map<string, string | undefined>();
  /** The edits that have no result yet. */
  readonly #editing = new Map<string, ToolCall>();
  /** The files that this session has made without carriage returns. */
  readonly #madeBare = new Set<string>();

  constructor(private readonly file: string) {}

  wants(line: Block): boolean {
    if (mayBeAmong(TYPES, line)) return true;
    return (
      mayBeAmong(RESULT, line) &&
      [...this.#editing.keys(), ...REFUSALS].some((each) => line.bytes.includes(each))
    );
  }

  deedsIn(record: Fields, offset: number): Deed[] {
    const event = eventOf(record);
    const { type, data, at, subagent, id = `@${offset}` } = event;
    if (type === 'session.start') this.#startedAt = asTime(data.startTime) ?? 0;
    if (FOLDER_TYPES.includes(type)) this.#cwd = placeIn(event).cwd ?? this.#cwd;
    if (type !== 'user.message' && type !== 'subagent.started')
      return (at ?? Infinity) < this.#startedAt ? [] : this.#workIn(event);
    if (subagent !== undefined) return (this.#turnsOfSubagents.set(subagent, this.#turn), []);
    // A prompt that steers a turn starts no other.
    const prompt = data.delivery === 'steering' ? '' : promptIn(data);
    if (!prompt) return [];
    this.#turn = id;
    return [{ kind: 'turn', id, key: id, at, prompt: shortLine(prompt) }];
  }

  #workIn({ type, data, at, subagent, id: eventId }: SessionEvent): Deed[] {
    const id = asText(data.toolCallId) ?? '';
    const turnKey = subagent === undefined ? undefined : this.#turnsOfSubagents.get(subagent);
    if (type === 'tool.execution_start') {
      const call = callIn(data);
      if (pathsOf(call).length > 0) this.#editing.set(id, call);
      return commandOf(call) === undefined ? [] : [{ kind: 'command', id, at, turnKey }];
    }
    const call = this.#editing.get(id);
    const verdict = type === 'permission.completed' ? asFields(data.result).kind : asFields(data.error).code;
    const isRefused = /^(denied|rejected|cancelled)/.test(asText(verdict) ?? '');
    if (!isRefused && type !== 'tool.execution_complete') return [];
    this.#editing.delete(id);
    if (isRefused) return [{ kind: 'void', id }];
    const edits = call ? editsOf(call, data, { cwd: this.#cwd, spell: this.#spell }) : [];
    for (const edit of edits) this.#noteEnds(edit);
    // Some providers number their calls anew in each reply.
    return edits.length > 0 ? [{ kind: 'edits', id: eventId ?? id, at, turnKey, edits }] : [];
  }

  #noteEnds({ path, change, hunks }: Edit): void {
    if (change === 'update') return;
    const isBare =
      change === 'add' && !hunks.some(({ lines }) => lines.some((line) => line.endsWith('\r\n')));
    if (isBare) this.#madeBare.add(path);
    else this.#madeBare.delete(path);
  }

  /** For `/rewind`, Copilot keeps each file as it was before the turn, under the hash of its content. */
  readonly #spell = (path: string, recorded: string): string | undefined => {
    const folder = sessionFolderOf(this.file);
    const isKept = (text: string): boolean =>
      folder !== undefined &&
      existsSync(
        join(folder, 'rewind-file-snapshots', 'backups', createHash('sha256').update(text).digest('hex')),
      );
    const kept = [recorded, recorded.replaceAll('\n', '\r\n')].find(isKept);
    return kept ?? (this.#madeBare.has(path) && !recorded.includes('******') ? recorded : undefined);
  };
}
