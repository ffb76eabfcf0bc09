import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { type Letter, letterFile, type LetterState, mailboxIn } from './protocol';

// Runs inside the agent.

/** Under the watcher, which some file systems leave silent. */
const LOOK_EVERY_MS = 2000;

/** Undefined leaves the letter where it is. For an answer, the work tells whether it was in time. */
export type Taker = (letter: Letter) => (() => unknown) | undefined;

export class Mailbox {
  readonly #stop: () => void;

  constructor(
    private readonly extrasFolder: string,
    private readonly taker: Taker,
  ) {
    mkdirSync(mailboxIn(extrasFolder), { recursive: true, mode: 0o700 });
    const timer = setInterval(this.look, LOOK_EVERY_MS).unref();
    const watcher = quietly(() => watch(mailboxIn(extrasFolder), { persistent: false }, this.look));
    watcher?.on('error', () => undefined);
    this.#stop = () => {
      clearInterval(timer);
      watcher?.close();
    };
  }

  readonly look = (): void => {
    for (const name of quietly(() => readdirSync(mailboxIn(this.extrasFolder))) ?? [])
      if (name.endsWith('.letter')) this.#take(basename(name, '.letter')).catch(() => undefined);
  };

  close(): void {
    this.#stop();
  }

  /** It throws if the letter has been withdrawn meanwhile. */
  async #take(id: string): Promise<void> {
    const file = (state: LetterState): string => letterFile(this.extrasFolder, id, state);
    const letter = JSON.parse(readFileSync(file('letter'), 'utf8')) as Letter;
    const work = this.taker(letter);
    if (!work) return;
    renameSync(file('letter'), file('taken'));
    const wasInTime = await new Promise((resolve) => resolve(work())).catch(() => false);
    if (letter.kind === 'message') rmSync(file('taken'));
    else renameSync(file('taken'), file(wasInTime === true ? 'accepted' : 'late'));
  }
}

/** Nothing of ours may end the agent, or print into its screen. */
export function quietly<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
