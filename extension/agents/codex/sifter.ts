import { type Block, headOf, jsonIn } from '../../system/lines';
import { wholePath } from '../acts';
import type { Act, Content } from '../archive';
import { asFields, type Fields } from '../fields';
import { holdsAny, markersOf } from '../logs';
import type { Found, Sifter } from '../sifting';
import { ActRecord, detailedCalls } from './acts';
import { contentsOf, IDLE_KINDS, kindIn, payloadOf, type Speech } from './records';

/** The output of a tool is parsed only if it has the user's answers, or lists the files that a patch has changed. */
const WORTH_READING = markersOf('{\\"answers\\"', 'Updated the following files');
const PATCHED = /Success\. Updated the following files:((?:(?:\n|\\n)[AMD] [^\n]+?(?=\n|\\n|$))+)/;
const ENDINGS = new Set<unknown>(['FileChange', 'CommandExecution', 'patch_apply_end', 'exec_command_end']);

export interface Setting {
  readonly speech: Speech;
  readonly isSubagent: boolean;
  readonly cwd: string | undefined;
}

export class CodexSifter implements Sifter {
  /** A patch has been asked for, and nothing has told what it changed. */
  #isPatching: boolean;

  constructor(
    memory: Fields,
    private readonly setting: Setting,
  ) {
    this.#isPatching = memory.isPatching === true;
  }

  get memory(): Fields {
    return { isPatching: this.#isPatching };
  }

  take(line: Block, position: number, found: Found): void {
    const head = headOf(line);
    const kind = kindIn(head);
    if (IDLE_KINDS.has(kind)) return;
    if (kind?.endsWith('_call_output') && !holdsAny(line, WORTH_READING)) return;
    if (kind === 'message' && this.setting.speech !== 'items' && head.includes('"role":"assistant"')) return;

    const json = jsonIn(line);
    const payload = payloadOf(json);
    const contents = contentsOf(payload, this.setting.speech, true);
    contents.forEach((content, index) => this.#takeContent(content, position + index, found));
    const hasEnded = ENDINGS.has(payload.type) || ENDINGS.has(asFields(payload.item).type);
    const ended = hasEnded ? ActRecord.safeParse(json).data : undefined;
    if (!ended) return;
    if (ended.act?.tool === 'edit') this.#isPatching = false;
    if (ended.act?.tool === 'command' || !ended.failed)
      this.#takeAct(ended.act, position + contents.length, found);
  }

  #takeContent(content: Content, position: number, found: Found): void {
    if (content.kind === 'message') {
      if (!this.setting.isSubagent) found.add(content.role, position, content.text);
    } else if (content.kind === 'call') {
      for (const { act } of detailedCalls(content)) {
        if (act?.tool === 'command') this.#takeAct(act, position, found);
        this.#isPatching ||= act?.tool === 'edit';
      }
    } else if (this.#isPatching) {
      // Early versions kept no record of a patch but what they told the model.
      const lines =
        PATCHED.exec(content.text)?.[1]
          ?.split(/\n|\\n/)
          .slice(1) ?? [];
      for (const line of lines) found.add('file', position, wholePath(this.setting.cwd, line.slice(2)));
      this.#isPatching = lines.length === 0;
    }
  }

  #takeAct(act: Act | undefined, position: number, found: Found): void {
    if (act?.tool === 'command') found.addNew('command', position, act.title);
    for (const { path, movedTo } of act?.files ?? [])
      for (const each of movedTo ? [path, movedTo] : [path])
        found.add('file', position, wholePath(this.setting.cwd, each));
  }
}
