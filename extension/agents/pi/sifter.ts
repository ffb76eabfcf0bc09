import { keepLatest } from '../../system/iterables';
import { type Block, jsonIn } from '../../system/lines';
import { asFields, asText, type Fields } from '../fields';
import { holdsAny } from '../logs';
import type { Found, Sifter } from '../sifting';
import { type Header, isInherited } from './header';
import { callsIn, contentsOf, messageIn, roleOf } from './records';
import { EDIT_RESULT, EDIT_TOOLS, editedPathIn, nestedCallsIn, placeOf, SHELL_TOOLS } from './tools';

/** A call that was cut short never gets its result. */
const MOST_OPEN_CALLS = 200;

export class PiSifter implements Sifter {
  /** The file of each edit that has no result yet, by its call. */
  readonly #edits: Map<string, unknown>;

  constructor(
    memory: Fields,
    private readonly header: Header,
  ) {
    this.#edits = new Map(Object.entries(asFields(memory.edits)));
  }

  get memory(): Fields {
    return { edits: Object.fromEntries(this.#edits) };
  }

  take(line: Block, position: number, found: Found): void {
    const role = roleOf(line);
    if (role === 'system' || (role === 'toolResult' && !holdsAny(line, EDIT_RESULT))) return;
    const entry = asFields(jsonIn(line));
    if (entry.type === 'session_info') found.addNew('title', position, asText(entry.name));
    const message = messageIn(entry);
    if (message.role === 'toolResult') {
      this.#takeResult(entry, position, found);
      return;
    }

    const calls = callsIn(message).values();
    contentsOf(message, { messagesOnly: true }).forEach((content, index) => {
      if (content.kind === 'message') found.add(content.role, position + index, content.text);
      if (content.kind !== 'call') return;
      const { command, path } = asFields(asFields(calls.next().value).arguments);
      if (SHELL_TOOLS.has(content.tool)) found.addNew('command', position + index, asText(command));
      if (EDIT_TOOLS.has(content.tool)) keepLatest(this.#edits, content.callId, path, MOST_OPEN_CALLS);
    });
  }

  #takeResult(entry: Fields, position: number, found: Found): void {
    const result = messageIn(entry);
    // A fork may be in another folder than the edits that it has copied.
    const cwd = isInherited(entry, this.header) ? undefined : this.header.cwd;
    const addFile = (path: unknown): void => {
      if (typeof path === 'string') found.add('file', position, placeOf(path, cwd));
    };
    const callId = String(result.toolCallId);
    if (result.isError !== true) addFile(editedPathIn(result) ?? this.#edits.get(callId));
    this.#edits.delete(callId);
    for (const call of nestedCallsIn(result)) {
      const { command, path } = asFields(call.arguments);
      if (SHELL_TOOLS.has(call.name)) found.addNew('command', position, asText(command));
      else addFile(path);
    }
  }
}
