import { join } from 'node:path';
import { CODEX_VERSION } from '../../support/setup/agents';
import { type Dice, times } from './dice';
import type { Filler } from './filler';
import { needleTurn, type Script, type SessionPlan, timestamps } from './plan';

export class CodexScript implements Script {
  readonly file: string;
  readonly #now: () => string;
  #total = { input: 0, cached: 0, output: 0 };

  constructor(
    private readonly plan: SessionPlan,
    private readonly dice: Dice,
    private readonly filler: Filler,
  ) {
    const started = new Date(plan.startedAt).toISOString().replace(/\..*/, '').replaceAll(':', '-');
    const day = started.split(/[-T]/, 3);
    this.file = join('.codex', 'sessions', ...day, `rollout-${started}-${plan.id}.jsonl`);
    this.#now = timestamps(plan);
  }

  opening(): object[] {
    const { id, cwd, branch, firstPrompt } = this.plan;
    return [
      this.#record('session_meta', {
        id,
        timestamp: this.#now(),
        cwd,
        originator: 'codex_cli_rs',
        cli_version: CODEX_VERSION,
        source: 'cli',
        model_provider: 'openai',
        base_instructions: { text: this.filler.prose(14_000) },
        git: { branch },
      }),
      this.#said('user', `<environment_context><cwd>${cwd}</cwd></environment_context>`),
      ...this.#exchange(firstPrompt),
    ];
  }

  turn(): object[] {
    return this.#exchange(this.filler.prompt());
  }

  ending(): object[] {
    return this.plan.needle ? this.#exchange(...needleTurn(this.plan)) : [];
  }

  /** Codex stores each message as an item for the model and again as an event for the screen. */
  #exchange(prompt: string, onlyOutput?: string): object[] {
    const { dice, filler } = this;
    const outputs = onlyOutput ? [onlyOutput] : times(dice.below(7), () => filler.toolOutput());
    const answer = filler.prose();
    return [
      this.#event('task_started', { turn_id: dice.uuid() }),
      this.#record('turn_context', { cwd: this.plan.cwd, model: 'gpt-5-codex' }),
      this.#said('user', prompt),
      this.#event('user_message', { message: prompt, images: [] }),
      this.#item('reasoning', { summary: [], encrypted_content: filler.base64(1500) }),
      ...outputs.flatMap((output) => this.#toolCall(output)),
      this.#event('agent_message', { message: answer }),
      this.#said('assistant', answer),
      this.#tokenCount(),
      this.#event('task_complete', { last_agent_message: answer }),
    ];
  }

  #toolCall(output: string): object[] {
    const call = { call_id: `call_${this.dice.hex(12)}` };
    return [
      this.#item('function_call', { name: 'exec_command', arguments: '{"cmd":"make check"}', ...call }),
      this.#item('function_call_output', { ...call, output }),
    ];
  }

  #tokenCount(): object {
    const usage = ({ input, cached, output }): object => ({
      input_tokens: input,
      cached_input_tokens: cached,
      output_tokens: output,
      total_tokens: input + output,
    });
    const input = this.dice.below(50_000);
    const last = { input, cached: Math.floor(input * 0.8), output: 1 + (this.#total.input % 997) };
    for (const kind of Object.keys(last)) this.#total[kind] += last[kind];
    const info = { total_token_usage: usage(this.#total), last_token_usage: usage(last) };
    return this.#event('token_count', { info });
  }

  #said(role: 'user' | 'assistant', text: string): object {
    const type = role === 'user' ? 'input_text' : 'output_text';
    return this.#item('message', { role, content: [{ type, text }] });
  }

  #item(type: string, fields: object): object {
    return this.#record('response_item', { type, ...fields });
  }

  #event(type: string, fields: object): object {
    return this.#record('event_msg', { type, ...fields });
  }

  #record(type: string, payload: object): object {
    return { timestamp: this.#now(), type, payload };
  }
}
