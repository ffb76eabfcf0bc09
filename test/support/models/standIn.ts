import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback, LOOPBACK } from '../loopback';
import { until } from '../until';
import { accountIn } from './accounts';
import { directiveIn } from './directives';
import { inSeconds, isUsedUp, quotaHeaders, sendLimit, type StandInQuota } from './quota';

/** The title that agents are given for every conversation. */
export const GENERATED_TITLE = 'Stand-in title';

export interface ModelRequest {
  /** Agents also call the model for chores of their own, such as naming the conversation. */
  readonly purpose: 'turn' | 'title' | 'chore';
  /** What the user wrote, oldest first, without the context that the agent adds. */
  readonly prompts: readonly string[];
  /** Set when the request continues a turn after a tool call. */
  readonly toolResult: string | undefined;
  /** The results of all its calls since the newest prompt. */
  readonly toolResults?: readonly string[];
  readonly body: unknown;
  readonly userAgent?: string;
  /** See `accounts.ts`. */
  readonly account?: string;
  /** It was answered with a usage limit, because its account's quota was used up. */
  readonly wasRefused?: boolean;
}

export type Reply =
  | { readonly kind: 'text'; readonly text: string; readonly inputTokens?: number }
  | { readonly kind: 'run'; readonly command: string }
  | { readonly kind: 'call'; readonly tool: string; readonly input: object }
  | { readonly kind: 'use'; readonly calls: readonly [string, object][] }
  | { readonly kind: 'ask' | 'delegate' };

export type StreamEvent = { readonly type: string } & Record<string, unknown>;

/** One vendor's wire format. */
export interface Dialect {
  readonly path: string;
  read(body: unknown): ModelRequest;
  /** The reply as server-sent events. Only the first is sent while a reply is kept waiting. */
  stream(reply: Reply, request: ModelRequest): [StreamEvent, ...StreamEvent[]];
  /** For a format whose events have no names. */
  format?(event: StreamEvent): string;
  /** For agents that take a title as plain text. */
  titled?(title: string): string;
}

export function usageOf(reply: Reply): { input_tokens: number; output_tokens: number } {
  return { input_tokens: (reply.kind === 'text' && reply.inputTokens) || 1000, output_tokens: 20 };
}

export function uniqueId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`;
}

/** A model API on loopback that obeys the directives in `directives.ts` and records what it is sent. */
export class StandInModel {
  readonly requests: ModelRequest[] = [];
  private readonly server = createServer((incoming, response) => void this.serve(incoming, response));
  private readonly held = new EventEmitter().setMaxListeners(0);
  private readonly scripts = new Map<string, { title: string; replies: Reply[] }>();
  private readonly quotas = new Map<string | undefined, StandInQuota>();
  private port = 0;
  private hasRecovered = false;

  private constructor(private readonly dialect: Dialect) {}

  static async start(dialect: Dialect): Promise<StandInModel> {
    const model = new StandInModel(dialect);
    model.port = await listenOnLoopback(model.server);
    return model;
  }

  get url(): string {
    return `http://${LOOPBACK}:${this.port}`;
  }

  /** Waits for a turn whose newest prompt contains `prompt`. */
  received(prompt: string): Promise<ModelRequest> {
    return until(`the model to receive "${prompt}"`, () => this.latestTurnWith(prompt));
  }

  /** Waits for the result of the tool call that `prompt` asked for. */
  resultOf(prompt: string, timeoutMs?: number): Promise<string> {
    return until(`the result of "${prompt}"`, () => this.latestTurnWith(prompt)?.toolResult, timeoutMs);
  }

  /** The conversation in which `prompt` was last sent, oldest first and ending with it. Empty until then. */
  historyOf(prompt: string): string[] {
    return [...(this.latestTurnWith(prompt)?.prompts ?? [])];
  }

  /** Finishes every reply that `hold` keeps open. Waits for one first, since an agent looks busy before it asks. */
  async release(): Promise<void> {
    await until('a held reply', () => this.held.emit('release'));
  }

  /** For a prompt in a user's own words: its title, and a reply to each request. After the last one it holds. */
  script(prompt: string, title: string, replies: readonly Reply[]): void {
    this.scripts.set(prompt, { title, replies: [...replies] });
  }

  /** What every response says from now on: to one account, or to all that have none of their own. */
  setQuota(quota: StandInQuota, account?: string): void {
    this.quotas.set(account, quota);
  }

  /** From now on, `busy` is served. */
  recover(): void {
    this.hasRecovered = true;
  }

  async stop(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private latestTurnWith(prompt: string): ModelRequest | undefined {
    return this.requests.findLast(
      ({ purpose, prompts }) => purpose === 'turn' && prompts.at(-1)?.includes(prompt),
    );
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.method !== 'POST' || incoming.url?.split('?')[0] !== this.dialect.path) {
      return sendError(response, 404, 'The stand-in model has no such endpoint');
    }
    try {
      const request = this.dialect.read(await json(incoming));
      const account = accountIn(incoming.headers);
      const quota = this.quotas.get(account) ?? this.quotas.get(undefined) ?? {};
      const wasRefused = isUsedUp(quota);
      this.requests.push({ ...request, userAgent: incoming.headers['user-agent'], account, wasRefused });
      if (wasRefused) return sendLimit(response, quota);
      for (const [name, value] of Object.entries(quotaHeaders(quota)))
        response.setHeader(name, String(value));
      await this.answer(request, response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendError(response, 400, String(error));
    }
  }

  private async answer(request: ModelRequest, response: ServerResponse): Promise<void> {
    const { format = namedEvent, titled = (title) => JSON.stringify({ title }) } = this.dialect;
    const send = (reply: Reply, wait?: Wait): Promise<void> =>
      sendEvents(response, this.dialect.stream(reply, request).map(format), wait);
    const say = (text: string, wait?: Wait): Promise<void> => send({ kind: 'text', text }, wait);

    const prompt = request.prompts.at(-1) ?? '';
    const [, script] = [...this.scripts].find(([words]) => prompt.includes(words)) ?? [];
    if (request.purpose === 'title') return say(titled(script?.title ?? GENERATED_TITLE));
    if (request.purpose === 'chore') return say('ok');
    if (script?.replies.length) return send(script.replies.shift());
    if (script) return say('Done.', (signal) => once(this.held, 'release', { signal }));

    const echo = `echo: ${prompt}`;
    const directive = directiveIn(prompt);
    const step = directive.kind === 'steps' && directive.calls[request.toolResults?.length ?? 0];
    if (step) return send({ kind: 'use', calls: [step] });
    if (request.toolResult !== undefined) return say(`done: ${request.toolResult}`);
    switch (directive.kind) {
      case 'echo':
      case 'steps':
        return say(echo);
      case 'tokens':
        return send({ kind: 'text', text: echo, inputTokens: directive.count });
      case 'slow':
        return say(echo, (signal) => sleep(directive.seconds * 1000, undefined, { signal }));
      case 'hold':
        return say(echo, (signal) => once(this.held, 'release', { signal }));
      case 'run':
      case 'call':
        return send(directive);
      case 'use':
        return send({ kind: 'use', calls: directive.calls });
      case 'ask':
      case 'delegate':
        return send({ kind: directive.kind });
      case 'busy':
        return this.hasRecovered ? say(echo) : sendBusy(response, directive.seconds);
      case 'limit':
        return sendLimit(response, { fiveHours: { percent: 100, resetsAt: inSeconds(directive.seconds) } });
      case 'fail':
        return sendError(response, 400, 'The prompt asked for a failure');
    }
  }
}

/** Delays a reply. The signal fires if the agent hangs up meanwhile. */
type Wait = (signal: AbortSignal) => Promise<unknown>;

function namedEvent(event: StreamEvent): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

async function sendEvents(response: ServerResponse, [first, ...rest]: string[], wait?: Wait): Promise<void> {
  const hangUp = new AbortController();
  response.once('close', () => hangUp.abort());

  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(first);
  await wait?.(hangUp.signal);
  response.end(rest.join(''));
}

/** Both vendors' clients understand this shape. */
function sendError(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }));
}

function sendBusy(response: ServerResponse, seconds: number): void {
  response.writeHead(429, { 'content-type': 'application/json', 'retry-after': String(seconds) });
  response.end(JSON.stringify({ type: 'error', error: { type: 'rate_limit_error', message: 'Busy' } }));
}
