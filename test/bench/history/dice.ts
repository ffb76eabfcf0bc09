import { createCipheriv, createHash } from 'node:crypto';

const REFILL = Buffer.alloc(64 * 1024);

/** Chance that repeats: the key stream of a cipher whose key is the seed. */
export class Dice {
  readonly #cipher;
  #stock = Buffer.alloc(0);

  constructor(seed: string) {
    this.#cipher = createCipheriv(
      'aes-256-ctr',
      createHash('sha256').update(seed).digest(),
      Buffer.alloc(16),
    );
  }

  bytes(count: number): Buffer {
    if (count > REFILL.length) return this.#cipher.update(Buffer.alloc(count));
    if (this.#stock.length < count) this.#stock = this.#cipher.update(REFILL);
    const taken = this.#stock.subarray(0, count);
    this.#stock = this.#stock.subarray(count);
    return taken;
  }

  /** From 0 up to, but never, 1. */
  fraction(): number {
    return this.bytes(4).readUInt32LE() / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  oneOf<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** Log-normal: most are near the median and a few are far larger. */
  size({ median, spread, most }: { median: number; spread: number; most: number }): number {
    const radius = Math.sqrt(-2 * Math.log1p(-this.fraction()));
    const deviation = radius * Math.sin(2 * Math.PI * this.fraction());
    return Math.min(most, Math.ceil(median * Math.exp(spread * deviation)));
  }

  hex(bytes: number): string {
    return this.bytes(bytes).toString('hex');
  }

  uuid(): string {
    return this.hex(15).replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-');
  }
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
