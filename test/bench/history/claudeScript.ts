import { join } from 'node:path';
import { CLAUDE_VERSION } from '../../support/setup/agents';
import { type Dice, times } from './dice';
import type { Filler } from './filler';
import { needleTurn, type Script, type SessionPlan, timestamps } from './plan';

const BYTES_BETWEEN_COMPACTIONS = 4_000_000;
const SCREENSHOT_BYTES = 300_000;
const LONGEST_LINE_BYTES = 5_000_000;
const MODEL = 'claude-sonnet-4-5';

type Content = string | object[];

export class ClaudeScript implements Script {
  readonly file: string;
  readonly #now: () => string;
  readonly #entrypoint: string;
  #lastUuid: string | null = null;
  #compactions = 0;
  #wroteLongestLine = false;
  #tokens = 0;

  /** With an `agentId`, it is the transcript of one of the session's subagents. */
  constructor(
    private readonly plan: SessionPlan,
    private readonly dice: Dice,
    private readonly filler: Filler,
    private readonly agentId?: string,
  ) {
    const stem = join('.claude', 'projects', plan.cwd.replace(/[^a-z\d]/gi, '-'), plan.id);
    this.file = `${agentId ? join(stem, 'subagents', `agent-${agentId}`) : stem}.jsonl`;
    this.#now = timestamps(plan);
    this.#entrypoint = dice.chance(0.6) ? 'cli' : dice.oneOf(['claude-vscode', 'sdk-cli']);
  }

  opening(): object[] {
    const { quirk, firstPrompt } = this.plan;
    const withPicture = quirk === 'hugeFirstLine';
    const prompt = withPicture
      ? [this.#picture(SCREENSHOT_BYTES), { type: 'text', text: firstPrompt }]
      : firstPrompt;
    return [...this.#exchange(prompt), ...this.#titles()];
  }

  turn(bytesSoFar: number): object[] {
    const records: object[] = [];
    if (bytesSoFar > (this.#compactions + 1) * BYTES_BETWEEN_COMPACTIONS) records.push(...this.#compaction());
    if (this.plan.quirk === 'giant' && !this.#wroteLongestLine && bytesSoFar > this.plan.bytes / 2) {
      this.#wroteLongestLine = true;
      records.push(...this.#toolCall([this.#picture(LONGEST_LINE_BYTES)]));
    }
    return [...records, ...this.#exchange(this.filler.prompt())];
  }

  ending(): object[] {
    if (this.agentId) return [];
    const { id: sessionId, needle, quirk, firstPrompt: lastPrompt } = this.plan;
    const records = needle ? this.#exchange(...needleTurn(this.plan)) : [];
    records.push(...this.#titles(), { type: 'last-prompt', lastPrompt, sessionId });
    if (!quirk) records.push(this.#cost());
    if (quirk === 'hugeLastLine') records.push(...this.#toolCall([this.#picture(SCREENSHOT_BYTES)]));
    if (quirk === 'openQuestion') {
      const question = {
        type: 'tool_use',
        id: 'toolu_open',
        name: 'AskUserQuestion',
        input: { questions: [] },
      };
      records.push(this.#reply(question, 'tool_use'));
    }
    return records;
  }

  #exchange(prompt: Content, onlyOutput?: string): object[] {
    const { dice, filler } = this;
    const outputs = onlyOutput ? [onlyOutput] : times(dice.below(7), () => filler.toolOutput());
    const thinking = filler.prose(dice.size({ median: 300, spread: 1, most: 8000 }));
    return [
      { type: 'file-history-snapshot', messageId: dice.uuid(), snapshot: { trackedFileBackups: {} } },
      this.#prompt(prompt),
      this.#reply({ type: 'thinking', thinking, signature: filler.base64(400) }, null),
      ...outputs.flatMap((output) => this.#toolCall(output)),
      this.#reply({ type: 'text', text: filler.prose() }, 'end_turn'),
      this.#link({ type: 'system', subtype: 'turn_duration', durationMs: dice.below(60_000) }),
    ];
  }

  #toolCall(output: Content): object[] {
    const id = `toolu_${this.dice.hex(12)}`;
    const tool = this.dice.chance(0.5)
      ? { name: 'Bash', input: { command: 'make check' } }
      : { name: 'Read', input: { file_path: `${this.plan.cwd}/lib/cart.ts` } };
    // Claude Code stores a tool's text twice.
    const copy = typeof output === 'string' ? { toolUseResult: { stdout: output, stderr: '' } } : {};
    return [
      this.#reply({ type: 'tool_use', id, ...tool }, 'tool_use'),
      this.#prompt([{ tool_use_id: id, type: 'tool_result', content: output }], copy),
    ];
  }

  #compaction(): object[] {
    this.#compactions++;
    const boundary = { type: 'system', subtype: 'compact_boundary', logicalParentUuid: this.#lastUuid };
    this.#lastUuid = null;
    return [
      this.#link(boundary),
      this.#prompt(this.filler.prose(8000), { isCompactSummary: true }),
      ...this.#titles(),
    ];
  }

  #cost(): object {
    const [costUSD, startTime] = [this.#tokens / 2e6, this.plan.startedAt];
    const modelUsage = { [MODEL]: { inputTokens: this.#tokens, costUSD } };
    return { type: 'cost-state', sessionId: this.plan.id, totalCostUSD: costUSD, startTime, modelUsage };
  }

  #titles(): object[] {
    if (this.agentId) return [];
    const { id: sessionId, generatedTitle: aiTitle, userTitle: customTitle } = this.plan;
    const records: object[] = [];
    if (aiTitle) records.push({ type: 'ai-title', aiTitle, sessionId });
    if (customTitle) records.push({ type: 'custom-title', customTitle, sessionId });
    return records;
  }

  #picture(bytes: number): object {
    const source = { type: 'base64', media_type: 'image/png', data: this.filler.base64(bytes) };
    return { type: 'image', source };
  }

  #prompt(content: Content, further: object = {}): object {
    return this.#link({ type: 'user', message: { role: 'user', content }, ...further });
  }

  #reply(block: object, stopReason: string | null): object {
    const { dice } = this;
    const message = {
      model: MODEL,
      id: `msg_${dice.hex(12)}`,
      type: 'message',
      role: 'assistant',
      content: [block],
      stop_reason: stopReason,
      stop_sequence: null,
      usage: {
        input_tokens: dice.below(100),
        cache_creation_input_tokens: dice.below(5000),
        cache_read_input_tokens: dice.below(120_000),
        output_tokens: dice.below(1000),
      },
    };
    this.#tokens += Object.values(message.usage).reduce((sum, count) => sum + count);
    return this.#link({ message, requestId: `req_${dice.hex(12)}`, type: 'assistant' });
  }

  /** The folder comes after the message, as Claude Code writes it, so a huge line pushes it far in. */
  #link(fields: object): object {
    const parentUuid = this.#lastUuid;
    this.#lastUuid = this.dice.uuid();
    return {
      parentUuid,
      isSidechain: this.agentId !== undefined,
      agentId: this.agentId,
      ...fields,
      uuid: this.#lastUuid,
      timestamp: this.#now(),
      userType: 'external',
      entrypoint: this.#entrypoint,
      cwd: this.plan.cwd,
      sessionId: this.plan.id,
      version: CLAUDE_VERSION,
      gitBranch: this.plan.branch,
    };
  }
}
