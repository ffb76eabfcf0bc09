import type { ToolAnswer } from '../../shared/teamTools';

/** As `tools/list` gives it. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: object;
  readonly annotations?: object;
}

export interface Call {
  readonly name: string;
  readonly input: unknown;
  readonly meta: unknown;
  /** Fires when the agent gives the call up, or ends. */
  readonly signal: AbortSignal;
}

/** A program in the plugin's `tools/`. A server that outlives an update loads the new one, so this stays as it is. */
export interface ToolCode {
  /** What it throws is the call's refusal. */
  call(call: Call): Promise<ToolAnswer>;
}
