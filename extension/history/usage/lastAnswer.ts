import { join } from 'node:path';
import type { Transcript } from '../../agents';
import { digestOf } from '../../system/digest';
import { readWhole, writeWhole } from '../index/chunkFile';
import type { UsageCount, UsageSpan } from '../port';

type Cells = UsageCount['cells'];

/** Spares loading the ledger while neither it nor any transcript has changed. */
export class LastAnswer {
  readonly #file: string;
  readonly #question: string;

  constructor(dataFolder: string, spans: readonly UsageSpan[], transcripts: readonly Transcript[]) {
    this.#file = join(dataFolder, 'cache', 'usage');
    // The time zone decides where a day begins.
    const zone = [process.env.TZ, ...[0, 6].map((month) => new Date(2026, month).getTime())];
    const listing = transcripts.map(({ id, file, stamp }) => [id, file, stamp]);
    this.#question = digestOf(JSON.stringify([spans, zone, listing]), 32);
  }

  find(ledgerStamps: readonly string[]): Cells | undefined {
    // It has passed its checksum, so it is as we wrote it.
    const kept = readWhole(this.#file)?.json as { readonly basis: string; readonly cells: Cells } | undefined;
    return kept?.basis === this.#basisOf(ledgerStamps) ? kept.cells : undefined;
  }

  keep(ledgerStamps: readonly string[], cells: Cells): void {
    try {
      writeWhole(this.#file, { basis: this.#basisOf(ledgerStamps), cells });
    } catch {
      // The next count takes longer.
    }
  }

  #basisOf(ledgerStamps: readonly string[]): string {
    return [this.#question, ...ledgerStamps].join();
  }
}
