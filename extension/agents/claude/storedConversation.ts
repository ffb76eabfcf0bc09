import { stat } from 'node:fs/promises';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { Dated } from '../../../shared/model';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import type { StoredConversation } from '../agent';
import { MODE_LIMIT } from '../choices';
import { lenient } from '../lenient';
import { Timestamp } from '../timestamp';

const Line = z.object({
  type: z.string(),
  timestamp: lenient(Timestamp),
  isSidechain: lenient(z.boolean()),
  permissionMode: lenient(z.string()),
  relocatedCwd: lenient(z.string()),
  provider: lenient(z.string()),
  requestedModel: lenient(z.string()),
  effort: lenient(z.string()),
  content: lenient(z.string()),
  message: lenient(z.object({ model: lenient(z.string()), content: lenient(z.string()) })),
  attachment: lenient(z.object({ type: z.string() })),
});
type Line = z.infer<typeof Line>;

const OUTPUT = /^<local-command-stdout>(.*)/s;
const MODEL_ARGUMENT = /^<command-name>\/model<.*<command-args>\s*([^\s<]*)\s*<\/command-args>/s;
const DISPLAY_NAME = /^Set model to `?(.+?)(?:`| and saved| for this| with |$)/m;
const FAMILY = /^(?:Default|Opus Plan|Opus|Sonnet|Haiku|Fable)\b/;

const [ANY, MOVE, ROUTE] = ['"type":"', '"relocated"', '"api-request-route"'];
const SETTING = '<local-command-stdout>Set ';
const MODEL_COMMAND = '<command-name>/model<';

/** Reads a transcript from its end. Past its last turn, only the few lines that record a choice are parsed. */
export async function readStoredConversation(file: string): Promise<StoredConversation> {
  const reader = new BackwardReader((await stat(file)).mtimeMs);
  for await (const block of readBlocks(file, { backwards: true, outlined: true })) {
    // A move has no time of its own, so the lines around it are read too.
    const readsAll = !reader.hasTurn || (!reader.hasFolder && block.bytes.includes(MOVE));
    const markers = readsAll ? [ANY] : [SETTING, MODEL_COMMAND, ...(reader.hasProvider ? [] : [ROUTE])];
    for (const line of linesWith(block, markers).reverse()) {
      const record = recordIn(Line, line);
      if (record && !record.isSidechain) reader.take(record);
    }
  }
  return reader.result;
}

class BackwardReader {
  readonly #choices: Partial<Record<string, Dated>> = {};
  #folder: Dated | undefined;
  #provider: string | undefined;
  /** A mode whose record has no time. It is no older than the next record that we come to. */
  #undatedMode: string | undefined;
  /** The output of the last `/model` has been read, and the command may name the model more exactly. */
  #awaitsModelCommand = false;
  #hasReply = false;
  /** The last reply has been read, and the prompt before it. */
  #hasTurn = false;

  /** `at` is the time of the earliest record so far. */
  constructor(private at: number) {}

  get hasTurn(): boolean {
    return this.#hasTurn;
  }

  get hasFolder(): boolean {
    return this.#folder !== undefined;
  }

  get hasProvider(): boolean {
    return this.#provider !== undefined;
  }

  get result(): StoredConversation {
    this.#dateMode(0);
    const { mode } = this.#choices;
    return {
      mode: mode && { fullAccess: mode.value === 'bypassPermissions', at: mode.at },
      // Where no flag is in its way, Claude goes back to this mode however old it is.
      choices: { ...this.#choices, lastMode: mode && { value: mode.value, at: Infinity } },
      folder: this.#folder,
      provider: this.#provider,
    };
  }

  take(record: Line): void {
    const { type, timestamp, permissionMode, relocatedCwd, message } = record;
    if (timestamp !== undefined) this.#dateMode((this.at = timestamp));
    if (type === 'api-request-route') this.#provider ??= record.provider;
    if (relocatedCwd !== undefined) this.#folder ??= { value: relocatedCwd, at: this.at };
    if (type === 'permission-mode' && permissionMode && !this.#choices.mode && !this.#undatedMode) {
      this.#undatedMode = permissionMode;
      this.#choose(MODE_LIMIT, permissionMode);
    }
    const mode =
      record.attachment?.type === 'plan_mode' ? 'plan' : type === 'user' ? permissionMode : undefined;
    this.#choose('mode', mode);
    if (this.#hasReply) this.#choose('replyMode', mode);
    // Older versions record no mode with a prompt.
    const isPrompt = type === 'user' && (permissionMode ?? /^[^<]/.test(message?.content ?? ''));
    if (isPrompt && this.#hasReply) this.#hasTurn = true;
    if (type === 'assistant') this.#takeReply(record);
    else this.#takeCommand(record.content ?? message?.content ?? '');
  }

  #takeReply({ requestedModel, message, effort }: Line): void {
    // Claude writes errors and notices as replies of a model named `<synthetic>`.
    if (!message?.model || message.model.startsWith('<') || this.#hasReply) return;
    this.#hasReply = true;
    if (!this.#choices.pickedModel) this.#choose('model', requestedModel ?? message.model);
    if (!this.#choices.pickedEffort) this.#choose('effort', effort);
  }

  #takeCommand(text: string): void {
    const output = OUTPUT.exec(text)?.[1] ?? '';
    if (/^(Turned on|Enabled) plan mode/.test(output)) this.#choose('mode', 'plan');
    this.#choose('pickedEffort', /^Set effort level to (\w+)/.exec(output)?.[1]);

    const typed = this.#awaitsModelCommand ? MODEL_ARGUMENT.exec(text) : null;
    if (typed) {
      this.#awaitsModelCommand = false;
      if (typed[1]) this.#choices.pickedModel = { value: typed[1], at: this.at };
    } else if (output.startsWith('Set model to') && !this.#choices.pickedModel) {
      this.#awaitsModelCommand = true;
      this.#choose(
        'pickedModel',
        this.#modelShownAs(DISPLAY_NAME.exec(stripVTControlCharacters(output))?.[1] ?? ''),
      );
    }
  }

  /** The picker leaves only a display name. A reply since then says more exactly which model that is. */
  #modelShownAs(name: string): string | undefined {
    const alias = FAMILY.exec(name)?.[0].replace(' ', '').toLowerCase();
    const answered = this.#choices.model?.value;
    const id =
      alias && !answered?.includes(alias) ? alias : (answered ?? (/^\S+$/.test(name) ? name : undefined));
    return id && id + (name.includes('(1M context)') && !id.endsWith(']') ? '[1m]' : '');
  }

  #choose(name: string, value: string | undefined): void {
    if (value !== undefined) this.#choices[name] ??= { value, at: this.at };
  }

  #dateMode(at: number): void {
    if (this.#undatedMode !== undefined) this.#choices.mode ??= { value: this.#undatedMode, at };
  }
}
