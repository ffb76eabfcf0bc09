import type { Size } from '../protocol';
import { childrenOf } from './family';
import { asJob, STOPPED_SIGNAL } from './jobControl';
import { type Native, Pty, type PtyProgram } from './pty';
import { Screen } from './screen';
import { WholeSequences } from './sequences';

const GRACE_MS = 3000;

export interface AgentEvents {
  /** Whole sequences, valid only during the call. The screen has not parsed them yet. */
  readonly onOutput: (bytes: Buffer) => void;
  /** Whether a real terminal gets the output, and so answers its queries. */
  readonly isShown: () => boolean;
  readonly onSuspend: () => void;
  readonly onExit: (code: number) => void;
}

/** The program in its pty, and its screen. */
export class Agent {
  readonly screen: Screen;
  readonly pty: Pty;
  readonly #sequences = new WholeSequences();
  #size: Size;
  #isSuspended = false;
  #hasExited = false;

  constructor(
    native: Native,
    program: PtyProgram,
    size: Size,
    private readonly events: AgentEvents,
  ) {
    this.#size = size;
    this.screen = new Screen(size, (answer) => {
      if (!events.isShown() && !this.pty.isFull) this.pty.write(answer);
    });
    process.on(STOPPED_SIGNAL, () => {
      this.#isSuspended = true;
      this.pty.drain();
      events.onSuspend();
    });
    const onOutput = (bytes: Buffer): void => this.#print(this.#sequences.take(bytes));
    this.pty = new Pty(native, asJob(program, process.platform), size, onOutput, (code) => {
      this.#hasExited = true;
      this.#print(this.#sequences.flush());
      events.onExit(code);
    });
  }

  get isSuspended(): boolean {
    return this.#isSuspended;
  }

  type(input: Buffer): void {
    this.pty.write(input);
    this.screen.colours.learnFrom(input);
  }

  /** False if it has that size already. */
  resize(size: Size): boolean {
    if (size.cols === this.#size.cols && size.rows === this.#size.rows) return false;
    this.#size = size;
    this.screen.resize(size);
    this.pty.resize(size);
    // The system tells only the foreground job.
    if (this.#isSuspended) this.#signalJob('SIGWINCH');
    return true;
  }

  continue(): void {
    if (this.#isSuspended && !this.#hasExited) signal(this.pty.pid, 'SIGCONT');
    this.#isSuspended = false;
  }

  /** The shell is spared while it has a job, since its exit is how the holder learns of the agent's. */
  hangUp(): void {
    this.#signalJob('SIGHUP');
    this.continue();
    setTimeout(() => {
      this.#signalJob('SIGKILL');
      if (!this.#hasExited) signal(this.pty.pid, 'SIGKILL');
    }, GRACE_MS);
  }

  #signalJob(name: NodeJS.Signals): void {
    if (this.#hasExited) return;
    const jobs = childrenOf(this.pty.pid);
    if (jobs.length === 0) signal(this.pty.pid, name);
    for (const pid of jobs) if (!signal(-pid, name)) signal(pid, name);
  }

  #print(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.events.onOutput(bytes);
    this.screen.write(bytes);
  }
}

/** False if there is no such process or group. */
function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
