import { connect, type Socket } from 'node:net';
import { Emitter, type Event } from '../system/events';
import { frameReader, messageFrame } from './frames';
import type { Keeper, Parting, Terms } from './port';
import { parseFromHolder } from './protocol';

/** A holder that is stopped takes a connection, and never answers. */
const ANSWER_MS = 10_000;

/** `whenLost` resolves once the holder's death can be read, with its exit if it has recorded one. */
export function keep(
  path: string,
  terms: Terms,
  whenLost: () => Promise<Parting>,
): Promise<Keeper | undefined> {
  return new Promise((resolve) => {
    const socket = connect(path);
    const keeper = new SocketKeeper(socket, terms);
    const timer = setTimeout(() => socket.destroy(), ANSWER_MS);
    let isKept = false;
    const read = frameReader({
      parse: parseFromHolder,
      onMessage(message) {
        if (message.type === 'exited') keeper.part({ why: 'exited', code: message.code });
        if (message.type === 'displaced') keeper.part({ why: 'displaced' });
        if (message.type !== 'kept') return;
        isKept = true;
        clearTimeout(timer);
        resolve(keeper);
      },
      onBytes: (bytes) => keeper.print(bytes.toString()),
      onGarbage: () => socket.destroy(),
    });
    socket.on('data', read).on('error', () => undefined);
    socket.on('close', () => {
      clearTimeout(timer);
      resolve(undefined);
      if (isKept && keeper.isKeeping) void whenLost().then((parting) => keeper.part(parting));
    });
  });
}

/** A listener that is added some time after `keep` has resolved misses neither the screen nor the parting. */
class SocketKeeper implements Keeper {
  readonly #printed = new Emitter<string>();
  readonly #parted = new Emitter<Parting>();
  #hasReader = false;
  #isDisposed = false;
  #parting: Parting | undefined;

  constructor(
    private readonly socket: Socket,
    private terms: Terms,
  ) {
    this.setTerms(terms);
  }

  get isKeeping(): boolean {
    return !this.#isDisposed && !this.#parting;
  }

  readonly onDidPrint: Event<string> = (listener) => {
    if (!this.#hasReader) {
      this.#hasReader = true;
      this.setTerms(this.terms);
    }
    return this.#printed.event(listener);
  };

  readonly onDidPart: Event<Parting> = (listener) => {
    const parting = this.#parting;
    if (!parting) return this.#parted.event(listener);
    const late = setImmediate(() => this.#isDisposed || listener(parting));
    return { dispose: () => clearImmediate(late) };
  };

  setTerms(terms: Terms): void {
    this.terms = terms;
    const watches = terms.watches && this.#hasReader;
    if (this.isKeeping) this.socket.write(messageFrame({ type: 'keep', terms: { ...terms, watches } }));
  }

  print(text: string): void {
    if (this.isKeeping) this.#printed.fire(text);
  }

  part(parting: Parting): void {
    if (!this.isKeeping) return;
    this.#parting = parting;
    this.socket.destroy();
    this.#parted.fire(parting);
  }

  dispose(): void {
    this.#isDisposed = true;
    // Terms that were just set still arrive.
    this.socket.destroySoon();
  }
}
