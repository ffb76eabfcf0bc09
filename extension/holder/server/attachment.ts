import type { Socket } from 'node:net';
import { bytesFrame, messageFrame } from '../frames';
import type { Size } from '../protocol';
import type { Agent } from './agent';

/** Enough for the agents that were tried. A snapshot from before a repaint is scrambled by the next resize. */
const REPAINT_MS = 300;

/** One client's view of the agent. It loses nothing: while it lags, the agent waits. */
export class Attachment {
  #isLive = false;
  #repaint: NodeJS.Timeout | undefined;
  #agent: Agent | undefined;

  constructor(readonly socket: Socket) {}

  /** It has the screen, and gets all that follows. */
  get isLive(): boolean {
    return this.#isLive;
  }

  /** For an agent that has drawn nothing yet. */
  showFromStart(agent: Agent): void {
    this.#follow(agent);
    this.#isLive = true;
  }

  show(agent: Agent, size: Size): void {
    this.#follow(agent);
    if (agent.resize(size)) this.#repaint = setTimeout(() => this.showNow(), REPAINT_MS);
    else this.showNow();
  }

  showNow(): void {
    if (this.#isLive || !this.#agent) return;
    this.#isLive = true;
    this.print(this.#agent.screen.snapshot());
  }

  resize(size: Size): void {
    if (this.#agent?.resize(size) && !this.#isLive) this.#repaint?.refresh();
  }

  print(bytes: Buffer | string): void {
    if (!this.#isLive) return;
    this.socket.write(bytesFrame(bytes));
    if (this.socket.writableNeedDrain) this.#agent?.pty.setPaused(true);
  }

  tell(line: string): void {
    this.socket.write(bytesFrame(`${line}\r\n`));
  }

  /** A client that is still there is told that another has taken over. */
  end(): void {
    clearTimeout(this.#repaint);
    this.#agent?.pty.setPaused(false);
    this.#agent = undefined;
    if (this.socket.writable) this.socket.end(messageFrame({ type: 'displaced' }));
  }

  #follow(agent: Agent): void {
    this.#agent = agent;
    this.socket.on('drain', () => this.#agent?.pty.setPaused(false));
  }
}
