import type { Readable, Writable } from 'node:stream';
import type { ToolAnswer } from '../../shared/teamTools';
import type { Call, Tool } from './toolSet';

// The part of MCP that a server of tools needs. With the SDK and zod, each agent's server held 22 MB more.

export interface Tools {
  list(): readonly Tool[];
  /** A call may change the list. */
  call(call: Call): Promise<ToolAnswer>;
}

type Id = string | number;
type Fields = Readonly<Record<string, unknown>>;

/** Newest first, as in `standby-server.sh`. A client of a later one is refused `server/discover`, and falls back. */
export const VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
/** An agent may give up on a call that is silent for half an hour. */
const PROGRESS_MS = 20_000;
const RELIST_MS = 2000;
/** An agent takes up a list some moments after it has fetched it, and tells nobody. */
const TAKE_UP_MS = 300;

const [NOT_JSON, BAD_REQUEST, NO_METHOD, BAD_PARAMS] = [-32700, -32600, -32601, -32602];

const isId = (value: unknown): value is Id => typeof value === 'string' || typeof value === 'number';
const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});

export class ToolServer {
  readonly #running = new Map<unknown, AbortController>();
  #onListed: (() => void) | undefined;

  constructor(
    private readonly tools: Tools,
    private readonly output: Writable,
  ) {}

  /** `start` is what has been read of the input already. */
  listen(input: Readable, start = ''): void {
    let rest = '';
    // Not readline, which also ends a line at a separator that JSON leaves as it is.
    const take = (text: string): void => {
      const [first = '', ...others] = text.split('\n');
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? '';
      for (const line of lines) if (line.trim() !== '') this.#receive(line);
    };
    // A wait would otherwise keep this process alive after its agent has died.
    const end = (): void => this.#running.forEach((call) => call.abort());
    take(start);
    input.setEncoding('utf8').on('data', take).on('end', end).on('error', end);
    this.output.on('error', end);
  }

  #receive(line: string): void {
    let message: Fields;
    try {
      message = fieldsOf(JSON.parse(line));
    } catch {
      this.#fail(null, NOT_JSON, 'The line is not JSON.');
      return;
    }
    const { id, method } = message;
    const params = fieldsOf(message.params);
    if (typeof method !== 'string' || (id !== undefined && !isId(id))) {
      this.#fail(isId(id) ? id : null, BAD_REQUEST, 'Expected one request or notification.');
      return;
    }
    if (id !== undefined) this.#answer(id, method, params);
    else if (method === 'notifications/cancelled') this.#running.get(params.requestId)?.abort();
  }

  #answer(id: Id, method: string, params: Fields): void {
    const { name, arguments: input, _meta: meta } = params;
    switch (method) {
      case 'initialize':
        this.#send({ id, result: greetingFor(params.protocolVersion) });
        break;
      case 'ping':
        this.#send({ id, result: {} });
        break;
      case 'tools/list':
        this.#send({ id, result: { tools: this.tools.list() } });
        this.#onListed?.();
        break;
      case 'tools/call':
        if (typeof name === 'string') void this.#call(id, { name, input, meta });
        else this.#fail(id, BAD_PARAMS, 'The call names no tool.');
        break;
      default:
        this.#fail(id, NO_METHOD, 'Method not found');
    }
  }

  async #call(id: Id, call: Omit<Call, 'signal'>): Promise<void> {
    const running = new AbortController();
    this.#running.set(id, running);
    const heartbeat = this.#keepAlive(fieldsOf(call.meta).progressToken);
    running.signal.addEventListener('abort', () => clearInterval(heartbeat));
    const listed = this.tools.list();
    const answering = this.tools.call({ ...call, signal: running.signal }).catch(refusalOf);
    if (this.tools.list() !== listed) await this.#announceTools();
    const { refused, text } = await answering;
    clearInterval(heartbeat);
    this.#running.delete(id);
    if (!running.signal.aborted)
      this.#send({ id, result: { isError: refused, content: [{ type: 'text', text }] } });
  }

  #keepAlive(progressToken: unknown): NodeJS.Timeout | undefined {
    if (!isId(progressToken)) return undefined;
    let progress = 0;
    return setInterval(() => {
      this.#send({ method: 'notifications/progress', params: { progressToken, progress: ++progress } });
    }, PROGRESS_MS);
  }

  /** Waits for the agent to fetch them, so that the model has them for its very next step. */
  #announceTools(): Promise<void> {
    this.#send({ method: 'notifications/tools/list_changed' });
    return new Promise((resolve) => {
      this.#onListed = () => setTimeout(resolve, TAKE_UP_MS);
      setTimeout(resolve, RELIST_MS);
    });
  }

  #fail(id: Id | null, code: number, message: string): void {
    this.#send({ id, error: { code, message } });
  }

  #send(message: object): void {
    this.output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}

function greetingFor(wanted: unknown): object {
  return {
    protocolVersion: VERSIONS.find((version) => version === wanted) ?? VERSIONS[0],
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: 'ai-workspace', version: '1' },
  };
}

function refusalOf(error: unknown): ToolAnswer {
  return { refused: true, text: error instanceof Error ? error.message : String(error) };
}
