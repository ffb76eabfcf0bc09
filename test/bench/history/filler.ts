import { type Dice, times } from './dice';

/** Nearly every message leaves ASCII, so that no reader gets by on a fast path for it. */
const VOCABULARY = `we it is on for with not this that please rename move check why does fail slow cart
  order invoice checkout payment server client request response query column branch commit module
  import promise listener socket folder option default empty twice before after größe lỗi 数据 🚀`.split(
  /\s+/,
);

/** Text of the kinds and sizes that transcripts hold, cut from stocks that are made once. */
export class Filler {
  readonly #prose: string;
  readonly #source: string;
  readonly #base64: string;

  constructor(private readonly dice: Dice) {
    this.#prose = this.words(150_000);
    this.#source = times(
      25_000,
      (line) =>
        `${line % 700}\t    let ${this.words(1)}${line % 80} = this.${this.words(1)}("${this.words(2)}");`,
    ).join('\n');
    this.#base64 = dice.bytes(4_000_000).toString('base64');
  }

  words(count: number): string {
    return times(count, () => this.dice.oneOf(VOCABULARY)).join(' ');
  }

  prompt(): string {
    return this.words(4 + this.dice.below(40));
  }

  prose(length = this.dice.size({ median: 400, spread: 1, most: 8000 })): string {
    return this.#cut(this.#prose, length);
  }

  toolOutput(): string {
    return this.#cut(this.#source, this.dice.size({ median: 900, spread: 1.3, most: 60_000 }));
  }

  base64(length: number): string {
    return this.#cut(this.#base64, length);
  }

  #cut(stock: string, length: number): string {
    const start = this.dice.below(stock.length - length);
    return stock.slice(start, start + length).replace(/\p{Surrogate}/gu, '');
  }
}
