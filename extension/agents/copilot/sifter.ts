import type { Block } from '../../system/lines';
import { wholePath } from '../acts';
import { asFields, asList, asText, type Fields } from '../fields';
import { holdsAny } from '../logs';
import type { Found, Sifter } from '../sifting';
import { CONTENT_TYPES, contentsOf, DIALOG_MARKERS } from './contents';
import { eventAmong, FOLDER_TYPES, mayBeAmong, placeIn, type SessionEvent } from './events';
import { writtenPaths } from './results';
import { callIn, commandOf, pathsOf } from './tools';

const TYPES = new Set([...CONTENT_TYPES, ...FOLDER_TYPES]);
const WITHOUT_RESULTS = new Set([...TYPES].filter((type) => type !== 'tool.execution_complete'));
const MOST_OPEN_EDITS = 50;

export class CopilotSifter implements Sifter {
  #cwd: string | undefined;
  /** Of the conversation's latest call. A subagent's work has no entry, and is found there. */
  #callAt: number | undefined;
  /** By call id, the files of the edits that have no result yet. */
  readonly #editing: Map<string, readonly unknown[]>;

  constructor({ cwd, callAt, editing }: Fields) {
    this.#cwd = asText(cwd);
    this.#callAt = typeof callAt === 'number' ? callAt : undefined;
    this.#editing = new Map(Object.entries(asFields(editing)).map(([id, paths]) => [id, asList(paths)]));
  }

  get memory(): Fields {
    return { cwd: this.#cwd, callAt: this.#callAt, editing: Object.fromEntries(this.#editing) };
  }

  take(line: Block, position: number, found: Found): void {
    // The output of tools is most of a file.
    const isOutput = !mayBeAmong(WITHOUT_RESULTS, line) && mayBeAmong(TYPES, line);
    if (isOutput && !this.#endsEdit(line) && !holdsAny(line, DIALOG_MARKERS)) return;
    const event = eventAmong(TYPES, line);
    if (!event) return;
    contentsOf(event).forEach((content, index) => {
      if (content.kind === 'message') found.add(content.role, position + index, content.text);
      else if (content.kind === 'call') this.#callAt = position + index;
    });
    this.#takeWork(event, event.subagent === undefined ? position : (this.#callAt ?? position), found);
  }

  #endsEdit({ bytes }: Block): boolean {
    return [...this.#editing.keys()].some((id) => bytes.includes(id));
  }

  #takeWork(event: SessionEvent, position: number, found: Found): void {
    const { type, data } = event;
    const id = asText(data.toolCallId) ?? '';
    if (type === 'tool.execution_start' || type === 'tool.user_requested') {
      const call = callIn(data);
      found.addNew('command', position, commandOf(call));
      const paths = pathsOf(call).map((path) => wholePath(this.#cwd, path));
      if (paths.length > 0) this.#editing.set(id, paths);
      // One that was cut off never ends.
      for (const old of [...this.#editing.keys()].slice(0, -MOST_OPEN_EDITS)) this.#editing.delete(old);
    } else if (type === 'tool.execution_complete') {
      const asked = data.success === true ? this.#editing.get(id) : undefined;
      for (const path of writtenPaths(data) ?? asked ?? []) found.add('file', position, asText(path));
      this.#editing.delete(id);
    } else if (FOLDER_TYPES.includes(type)) {
      const { cwd = this.#cwd, branch } = placeIn(event);
      this.#cwd = cwd;
      found.addNew('branch', position, branch);
    }
  }
}
