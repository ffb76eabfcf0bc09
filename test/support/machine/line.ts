import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** The network between two machines: a relay on loopback that a test can slow, stall and cut. */
export class Line {
  /** Each way. */
  delayMs = 0;
  bytes = 0;
  packets = 0;
  connections = 0;
  #isCut = false;
  readonly #stalled = new Set<'up' | 'down'>();
  #heldUp: (() => void)[] = [];
  readonly #ends = new Set<{ near: Socket; far: Socket }>();
  readonly #server = createServer({ allowHalfOpen: true }, (near) => this.#relay(near));

  constructor(private readonly farPort: number) {}

  async listen(): Promise<number> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return (this.#server.address() as AddressInfo).port;
  }

  /** Nothing gets through, and nothing says so. `up` is towards the host. */
  stall(...ways: ('up' | 'down')[]): void {
    for (const way of ways.length > 0 ? ways : (['up', 'down'] as const)) this.#stalled.add(way);
  }

  /** Whether something waits in a stalled line. */
  get isHolding(): boolean {
    return this.#heldUp.length > 0;
  }

  /** Ends the connections, with what is held up in them, and refuses new ones. */
  cut(): void {
    this.#isCut = true;
    this.#heldUp = [];
    for (const { near, far } of this.#ends) [near, far].forEach((socket) => socket.destroy());
  }

  /** Ends them at this end alone. The result lets what was held up reach the host after all. */
  abandon(): () => void {
    const late = this.#heldUp.splice(0);
    for (const { near } of this.#ends) near.removeAllListeners('close').removeAllListeners('end').destroy();
    this.#stalled.clear();
    return () => late.forEach((deliver) => deliver());
  }

  mend(): void {
    this.#isCut = false;
    this.#stalled.clear();
    for (const deliver of this.#heldUp.splice(0)) deliver();
  }

  close(): void {
    this.cut();
    this.#server.close();
  }

  #relay(near: Socket): void {
    this.connections++;
    if (this.#isCut) return void near.resetAndDestroy();
    const far = connect({ port: this.farPort, host: '127.0.0.1', allowHalfOpen: true });
    const ends = { near, far };
    this.#ends.add(ends);
    far.on('close', () => this.#ends.delete(ends));
    for (const [way, from, to] of [
      ['up', near, far],
      ['down', far, near],
    ] as const) {
      const carry = (arrive: () => void): void => {
        if (this.#stalled.has(way)) this.#heldUp.push(arrive);
        else if (this.delayMs > 0) setTimeout(arrive, this.delayMs);
        else arrive();
      };
      from.setNoDelay().on('error', () => undefined);
      from.on('data', (chunk: Buffer) => {
        this.bytes += chunk.length;
        this.packets++;
        carry(() => to.write(chunk));
      });
      from.on('end', () => carry(() => to.end())).on('close', () => carry(() => to.destroy()));
    }
  }
}
