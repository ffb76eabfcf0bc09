import { once } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { until } from '../until';

export const STAND_IN_AGENT = join(import.meta.dirname, 'standInAgent.mjs');

interface Start {
  readonly pid: number;
  readonly args: string[];
  readonly env: Record<string, string>;
  readonly cwd: string;
  readonly size: [number, number];
}

/** One running `standInAgent.mjs`. */
export class StandIn {
  start!: Start;
  input = '';
  continued = 0;
  readonly #waiting: (() => void)[] = [];

  constructor(readonly socket: Socket) {
    createInterface({ input: socket })
      .on('error', () => undefined)
      .on('line', (line) => {
        const event = JSON.parse(line);
        this.start ??= event.start;
        this.input += event.input ?? '';
        if (event.continued) this.continued++;
        if (event.done) this.#waiting.shift()?.();
      });
    socket.on('close', () => this.#waiting.splice(0).forEach((resolve) => resolve()));
  }

  /** Resolves once it has done so, or has ended. */
  do(order: string, value?: unknown): Promise<void> {
    this.socket.write(`${JSON.stringify([order, value])}\n`);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  async receives(text: string): Promise<void> {
    await until(`${JSON.stringify(text)} in the agent's input`, () => this.input.includes(text));
  }
}

/** Every stand-in that is started with this socket in $STAND_IN. They end when it closes. */
export class StandIns {
  readonly all: StandIn[] = [];
  readonly #server: Server = createServer((socket) => this.all.push(new StandIn(socket)));
  #taken = 0;

  async listen(path: string): Promise<void> {
    await once(this.#server.listen(path), 'listening');
  }

  next(): Promise<StandIn> {
    const index = this.#taken++;
    return until('an agent to start', () => this.all[index]?.start && this.all[index]);
  }

  close(): void {
    this.#server.close();
    for (const { socket } of this.all) socket.destroy();
  }
}
