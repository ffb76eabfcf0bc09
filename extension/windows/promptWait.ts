import { Emitter, waitUntil } from '../system/events';

/** `overdue`: no prompt has been seen for so long that the shell may be asking something. */
export type Wait = 'waiting' | 'overdue';

export const OVERDUE_MS = 6000;
/** Other extensions type into each new terminal, to activate a virtualenv say. The agent must not get that. */
const OTHERS_FIRST_MS = 1500;
const OTHER_COMMAND_MS = 15_000;

/** Holds a line back until its shell is at a prompt, since an rc file that asks a question would read it. */
export class PromptWait {
  readonly #changed = new Emitter();
  #prompted = false;
  #skipped = false;
  #closed = false;
  #commandRuns = false;
  #shellStartedAt: number | undefined;

  constructor(private readonly onChange: (wait: Wait | undefined) => void) {}

  get commandRuns(): boolean {
    return this.#commandRuns;
  }

  /** There is no prompt left to look for. */
  get isOver(): boolean {
    return this.#prompted || this.#skipped || this.#closed;
  }

  /** Waits for as long as it takes. `wasAnswered` says whether the terminal has had input. */
  async whenReady(wasAnswered: () => boolean): Promise<void> {
    const isOver = (): boolean => this.isOver;
    this.onChange('waiting');
    if (!(await this.#until(isOver, OVERDUE_MS))) {
      this.onChange('overdue');
      while (!(await this.#until(isOver, OVERDUE_MS)));
      this.onChange('waiting');
    }
    // The Enter after a one-key answer lands on the prompt.
    const quietFrom = wasAnswered() && !this.#skipped ? Date.now() : (this.#shellStartedAt ?? Date.now());
    await this.#until(() => false, Math.max(0, quietFrom + OTHERS_FIRST_MS - Date.now()));
    await this.#until(() => !this.#commandRuns, OTHER_COMMAND_MS);
    this.onChange(undefined);
  }

  markShellStarted(): void {
    this.#shellStartedAt ??= Date.now();
  }

  markPrompt(): void {
    this.#prompted = true;
    this.#changed.fire();
  }

  /** The user sees a prompt that we cannot. */
  skip(): void {
    this.#skipped = true;
    this.#changed.fire();
  }

  markCommand(runs: boolean): void {
    this.#commandRuns = runs;
    this.#changed.fire();
  }

  markClosed(): void {
    this.#closed = true;
    this.#changed.fire();
  }

  #until(holds: () => boolean, timeoutMs: number): Promise<boolean> {
    return waitUntil(() => this.#closed || holds(), this.#changed.event, timeoutMs);
  }
}
