import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { linesWith, readBlocks, recordIn } from '../../system/lines';
import type { Dated, StoredConversation } from '../agent';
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
const MODEL_ARGUMENT = /^<command-name>\/model<.*<command-args>\s*([^\s<]+)\s*<\/command-args>/s;
const MODEL_NAME = /^Set model to\W*(?:\d+m)?(Default|Opus Plan|[A-Z][a-z]+)(.*\(1M context\))?/;

const [ANY, MOVE, ROUTE] = ['"type":"', '"relocated"', '"api-request-route"'];
/** Claude repeats its records of folder and provider, so they are looked for only this far back. */
const REPEATED_WITHIN_BYTES = 8 * 1024 * 1024;

/** Reads a transcript from its end, until the prompt and the reply that say what it last ran with. */
export async function readStoredConversation(file: string): Promise<StoredConversation> {
  const { mtimeMs, size } = await stat(file);
  const reader = new BackwardReader(mtimeMs);
  for await (const block of readBlocks(file, { backwards: true })) {
    // A move has no time of its own, so the lines around it are read too.
    const markers = !reader.hasTurn || (!reader.hasFolder && block.bytes.includes(MOVE)) ? [ANY] : [ROUTE];
    for (const line of linesWith(block, markers).reverse()) {
      const record = recordIn(Line, line);
      if (record && !record.isSidechain) reader.take(record);
    }
    if (reader.hasTurn && size - block.offset > REPEATED_WITHIN_BYTES) break;
  }
  return reader.result;
}

class BackwardReader {
  readonly #choices: Record<string, Dated> = {};
  #folder: Dated | undefined;
  #provider: string | undefined;
  /** A mode whose record has no time. It is no older than the next record that we come to. */
  #undatedMode: string | undefined;
  /** The record before this one was the output of a `/model`. */
  #afterModelOutput = false;
  #hasPrompt = false;
  #hasReply = false;

  /** `at` is the time of the earliest record so far. */
  constructor(private at: number) {}

  get hasTurn(): boolean {
    return this.#hasPrompt && this.#hasReply;
  }

  get hasFolder(): boolean {
    return this.#folder !== undefined;
  }

  get result(): StoredConversation {
    this.#dateMode(0);
    const { mode } = this.#choices;
    return {
      mode: mode && { fullAccess: mode.value === 'bypassPermissions', at: mode.at },
      choices: this.#choices,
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
    if (record.attachment?.type === 'plan_mode') this.#choose('mode', 'plan');
    // Older versions record no mode with a prompt.
    if (type === 'user' && (permissionMode ?? (message?.content && !message.content.startsWith('<'))))
      this.#hasPrompt = true;
    if (type === 'user') this.#choose('mode', permissionMode);
    if (type === 'assistant') this.#takeReply(record);
    else this.#takeCommand(record.content ?? message?.content ?? '');
  }

  #takeReply({ requestedModel, message, effort }: Line): void {
    // Claude writes errors and notices as replies of a model named `<synthetic>`.
    if (!message?.model || message.model.startsWith('<') || this.#hasReply) return;
    this.#hasReply = true;
    this.#choose('model', requestedModel ?? message.model);
    this.#choose('effort', effort);
  }

  /** Claude's own resume forgets a command that no turn has followed. */
  #takeCommand(text: string): void {
    const output = OUTPUT.exec(text)?.[1] ?? '';
    if (/^(Turned on|Enabled) plan mode/.test(output)) this.#choose('mode', 'plan');
    if (this.#hasReply) return;
    this.#choose('pickedEffort', /^Set effort level to (\w+)/.exec(output)?.[1]);

    const argument = this.#afterModelOutput ? MODEL_ARGUMENT.exec(text)?.[1] : undefined;
    if (argument !== undefined) this.#choices.pickedModel = { value: argument, at: this.at };
    const [, name, longContext] = (!this.#choices.pickedModel && MODEL_NAME.exec(output)) || [];
    // The picker leaves only the model's display name, whose first word is its alias.
    this.#choose('pickedModel', name && name.replace(' ', '').toLowerCase() + (longContext ? '[1m]' : ''));
    if (text)
      this.#afterModelOutput = output.startsWith('Set model to') && (!!name || !this.#choices.pickedModel);
  }

  #choose(name: string, value: string | undefined): void {
    if (value !== undefined) this.#choices[name] ??= { value, at: this.at };
  }

  #dateMode(at: number): void {
    if (this.#undatedMode !== undefined) this.#choices.mode ??= { value: this.#undatedMode, at };
  }
}
