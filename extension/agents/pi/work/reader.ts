import { keepLatest } from '../../../system/iterables';
import type { Block } from '../../../system/lines';
import { asBlocks, textOf } from '../../contentBlocks';
import type { DeedReader } from '../../deedLog';
import type { Deed } from '../../deeds';
import { asFields, asText, asTime, type Fields } from '../../fields';
import { holdsAny, markersOf } from '../../logs';
import { shortLine } from '../../words';
import { type Header, isInherited } from '../header';
import { callsIn, contentsOf, messageIn, roleOf } from '../records';
import { BLOCKED, EDIT_RESULT, EDIT_TOOLS, nestedCallsIn, SHELL_TOOLS } from '../tools';
import { editOf } from './edits';

const TELLING_RESULT = [...EDIT_RESULT, ...markersOf(BLOCKED)];
const WORKING_CALL = markersOf(...[...SHELL_TOOLS, ...EDIT_TOOLS].map((name) => `"${String(name)}"`));
/** A command's result is not read, and a call that was cut short gets none. */
const MOST_OPEN_CALLS = 200;

export class PiDeedReader implements DeedReader {
  /** Where each turn's prompt is, by the turn's id. */
  readonly turnOffsets = new Map<string, number>();
  /** By the id of the call. */
  readonly #open = new Map<string, { readonly id: string; readonly given: Fields }>();

  constructor(private readonly header: Header) {}

  wants(line: Block): boolean {
    const role = roleOf(line);
    if (role === 'toolResult') return holdsAny(line, TELLING_RESULT);
    return role === 'assistant' ? holdsAny(line, WORKING_CALL) : role === 'user' || role === undefined;
  }

  deedsIn(entry: Fields, offset: number): Deed[] {
    const [message, at] = [messageIn(entry), asTime(entry.timestamp)];
    if (message.role === 'user') return this.#turnIn(message, asText(entry.id) ?? `@${offset}`, at, offset);
    if (isInherited(entry, this.header)) return [];
    if (message.role === 'toolResult') return this.#resultIn(message, at);
    return callsIn(message).flatMap(({ id: callId, name, arguments: given }): Deed[] => {
      // Some providers number the calls of each reply from 0.
      const id = `${String(callId)}@${at ?? offset}`;
      const call = { id, given: asFields(EDIT_TOOLS.has(name) ? given : undefined) };
      keepLatest(this.#open, String(callId), call, MOST_OPEN_CALLS);
      return SHELL_TOOLS.has(name) ? [{ kind: 'command', id, at }] : [];
    });
  }

  #turnIn(message: Fields, id: string, at: number | undefined, offset: number): Deed[] {
    const [prompt] = contentsOf(message, {});
    if (prompt?.kind !== 'message') return [];
    this.turnOffsets.set(id, offset);
    return [{ kind: 'turn', id, at, prompt: shortLine(prompt.text) }];
  }

  #resultIn(result: Fields, at: number | undefined): Deed[] {
    const { toolCallId, toolName, isError, content } = result;
    const callId = String(toolCallId);
    const call = this.#open.get(callId);
    this.#open.delete(callId);
    const ownId = `${callId}@${at ?? 0}`;
    const { id = ownId, given = {} } = call ?? {};
    if (isError === true && textOf(asBlocks(content)) === BLOCKED) return [{ kind: 'void', id }];
    if (EDIT_TOOLS.has(toolName)) {
      const edit = isError === true ? undefined : editOf(toolName, given, result, this.header.cwd);
      return edit ? [{ kind: 'edits', id, at, edits: [edit] }] : [];
    }
    // A script that fails keeps what it has done. An edit without its arguments is as unknown as a command's.
    return nestedCallsIn(result).map(({ name, arguments: nested }, index): Deed => {
      const edit = editOf(name, asFields(nested), {}, this.header.cwd);
      const common = { id: `${ownId}.${index}`, at };
      return edit ? { kind: 'edits', ...common, edits: [edit] } : { kind: 'command', ...common };
    });
  }
}
