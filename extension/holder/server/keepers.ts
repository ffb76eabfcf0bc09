import type { Socket } from 'node:net';
import { bytesFrame, messageFrame } from '../frames';
import { RANKS, type Terms } from '../port';

const MAX_UNSENT_BYTES = 256 * 1024;

interface Seat {
  readonly socket: Socket;
  terms: Terms;
  isBehind: boolean;
}

/** The one peer that answers for the agent. It never slows the agent: if it lags, it misses output. */
export class Keepers {
  /** By the last keeper's terms. */
  stays = true;
  #seat: Seat | undefined;

  constructor(
    private readonly snapshot: () => string | undefined,
    private readonly onVacancy: (isVacant: boolean) => void,
  ) {}

  get socket(): Socket | undefined {
    return this.#seat?.socket;
  }

  /** Seats a new keeper, or changes the terms of the present one. */
  offer(socket: Socket, terms: Terms): void {
    const old = this.#seat;
    const isNew = old?.socket !== socket;
    if (old && isNew && RANKS.indexOf(terms.rank) <= RANKS.indexOf(old.terms.rank)) {
      socket.end(messageFrame({ type: 'refused' }));
      return;
    }
    const wasWatching = !isNew && old.terms.watches;
    if (isNew) {
      old?.socket.end(messageFrame({ type: 'displaced' }));
      this.#take({ socket, terms, isBehind: false });
    } else old.terms = terms;
    this.stays = terms.stays ?? this.stays;
    if (!wasWatching) this.#sendScreen();
  }

  print(bytes: Buffer): void {
    const seat = this.#seat;
    if (!seat?.terms.watches) return;
    seat.isBehind ||= seat.socket.writableLength > MAX_UNSENT_BYTES;
    if (!seat.isBehind) seat.socket.write(bytesFrame(bytes));
  }

  /** Sends the screen in place of what it has missed. */
  catchUp(): void {
    if (!this.#seat?.isBehind) return;
    this.#seat.isBehind = false;
    this.#sendScreen();
  }

  #take(seat: Seat): void {
    this.#seat = seat;
    seat.socket.write(messageFrame({ type: 'kept' }));
    const leave = (): void => {
      if (this.#seat !== seat) return;
      this.#seat = undefined;
      this.onVacancy(true);
    };
    seat.socket.on('end', leave).on('close', leave);
    seat.socket.on('drain', () => this.#seat === seat && this.catchUp());
    this.onVacancy(false);
  }

  #sendScreen(): void {
    const screen = this.#seat?.terms.watches ? this.snapshot() : undefined;
    if (screen !== undefined) this.#seat?.socket.write(bytesFrame(screen));
  }
}
