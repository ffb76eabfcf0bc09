// An agent that loses its terminal in a turn records that as it does a stop by the user. Its plugin leaves
// the time here as it is unloaded.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quietly } from './mailbox';
import { writePrivateFile } from './privateFile';

export class HangUps {
  constructor(private readonly reportsFolder: string) {}

  note(sessionId: string): void {
    quietly(() => writePrivateFile(this.#fileOf(sessionId), String(Date.now())));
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
