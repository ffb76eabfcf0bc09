import { type Block, headOf, jsonIn } from '../../system/lines';
import type { Result } from '../archive';
import { asFields, asText, type Fields } from '../fields';
import { holdsAny, markersOf } from '../logs';
import type { Found, Sifter } from '../sifting';
import { blocksIn, contentsOf } from './records';
import { EDIT_TOOLS, SHELL_TOOLS } from './tools';

const RESULT_OF = /"tool_use_id":"([\w-]+)"/;
/** These kinds, which can be large, hold nothing that the pass is after. */
const IDLE_KIND =
  /^\{[^{]*(?:"type":"(?:file-history-|queue-operation|last-prompt|system","subtype":"(?!local_command))|"attachment":\{"type":"(?!queued_command)\w+")/;
/** A result that has failed, or that a further block follows, may come with words of the user's. */
const MORE_THAN_OUTPUT = markersOf('_error":true', '},{"t');
const MOST_OPEN_CALLS = 200;

/** Most of a transcript is the output of tools. That of a call which has been seen, and edits nothing, is not parsed. */
export class ClaudeSifter implements Sifter {
  readonly #plainCalls = new Set<string>();
  /** The file of each edit that has no result yet, by its call. */
  readonly #edits: Map<string, unknown>;
  #branch: unknown;

  constructor(
    memory: Fields,
    private readonly sessionId: string,
    private readonly isSubagent: boolean,
  ) {
    this.#edits = new Map(Object.entries(asFields(memory.edits)));
    this.#branch = memory.branch;
  }

  get memory(): Fields {
    return { edits: Object.fromEntries(this.#edits), branch: this.#branch };
  }

  take(line: Block, position: number, found: Found): void {
    const head = headOf(line);
    const answered = RESULT_OF.exec(head)?.[1];
    const isOutput = answered !== undefined && this.#plainCalls.delete(answered);
    if (isOutput ? !holdsAny(line, MORE_THAN_OUTPUT) : IDLE_KIND.test(head)) return;

    const record = asFields(jsonIn(line));
    const { type, gitBranch } = record;
    // Outside a repository, Claude Code records "HEAD".
    if (typeof gitBranch === 'string' && gitBranch !== this.#branch && gitBranch !== 'HEAD')
      found.addNew('branch', position, (this.#branch = gitBranch));
    if (
      (type === 'ai-title' || type === 'custom-title') &&
      (record.sessionId ?? this.sessionId) === this.sessionId
    )
      found.addNew('title', position, asText(record.customTitle ?? record.aiTitle));

    // Old versions kept a subagent's records in its parent's file. Only their work counts.
    const isSpoken = !this.isSubagent && record.isSidechain !== true;
    for (const content of contentsOf(record, { messagesOnly: true })) {
      if (content.kind === 'call') this.#takeCall(content.callId, record, position, found);
      else if (content.kind === 'result') this.#takeResult(content, record, position, found);
      else if (isSpoken) found.add(content.role, position, content.text);
      position++;
    }
  }

  #takeCall(callId: string, record: Fields, position: number, found: Found): void {
    const { name, input } = blocksIn(record).find(({ id }) => id === callId) ?? {};
    const given = asFields(input);
    if (SHELL_TOOLS.has(name)) found.addNew('command', position, asText(given.command));
    // A call that was cut short never gets its result.
    for (const open of [this.#edits, this.#plainCalls]) if (open.size > MOST_OPEN_CALLS) open.clear();
    if (EDIT_TOOLS.has(name)) this.#edits.set(callId, given.file_path ?? given.notebook_path);
    else if (name !== 'AskUserQuestion') this.#plainCalls.add(callId);
  }

  /** A result can be written before its call, and a notebook's edit can fail without `is_error`. */
  #takeResult({ callId, failed }: Result, record: Fields, position: number, found: Found): void {
    const done = asFields(record.toolUseResult);
    const path = (done.structuredPatch && done.filePath) ?? done.notebook_path ?? this.#edits.get(callId);
    this.#edits.delete(callId);
    if (!failed && !done.error) found.add('file', position, asText(path));
  }
}
