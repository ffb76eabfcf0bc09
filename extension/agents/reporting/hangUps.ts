// An agent that loses its terminal in a turn records that as it does a stop by the user. Its plugin leaves
// the time here as it is unloaded.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quietly } from './mailbox';

export class HangUps {
  constructor(private readonly reportsFolder: string) {}

  note(sessionId: string): void {
    const file = this.#fileOf(sessionId);
    quietly(() => {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, String(Date.now()), { mode: 0o600 });
    });
  }

  /** Zero if there was none. */
  timeOf(sessionId: string): number {
    return Number(quietly(() => readFileSync(this.#fileOf(sessionId), 'utf8'))) || 0;
  }

  forget(sessionId: string): void {
    quietly(() => rmSync(this.#fileOf(sessionId), { force: true }));
  }

  #fileOf(sessionId: string): string {
    return join(this.reportsFolder, 'hang-ups', sessionId);
  }
}
