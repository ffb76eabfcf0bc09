// node-pty's native half, without its JavaScript. That drops unread output 200 ms after the program's exit, and
// spins while the program does not read its input.
import { constants, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ReadStream } from 'node:tty';
import type { Size } from '../protocol';

/** As in node-pty 1.2.0-beta.19's src/unix/pty.cc. */
interface Binding {
  fork(
    file: string,
    args: readonly string[],
    env: readonly string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: -1,
    gid: -1,
    utf8: true,
    helper: string,
    onExit: OnExit,
  ): { readonly fd: number; readonly pid: number; readonly pty: string };
  resize(fd: number, cols: number, rows: number, pixelWidth: number, pixelHeight: number): void;
}
type OnExit = (code: number, signal: number) => void;

export interface Native {
  readonly binding: Binding;
  readonly folder: string;
}

export interface PtyProgram {
  readonly executable: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

const READ_BYTES = 64 * 1024;
/** More than a pty buffers. A child that the program has left behind may write for ever. */
const MAX_DRAIN_BYTES = 256 * 1024;
const MAX_RETRY_MS = 250;

/** Throws where the prebuilt file does not load, as on musl. */
export function loadNative(build: string): Native {
  const folder = join(build, 'holder', 'prebuilds', `${process.platform}-${process.arch}`);
  const module = { exports: {} };
  process.dlopen(module, join(folder, 'pty.node'));
  return { binding: module.exports as Binding, folder };
}

export class Pty {
  readonly pid: number;
  readonly fd: number;
  readonly #reader: ReadStream;
  readonly #buffer = Buffer.allocUnsafe(READ_BYTES);
  readonly #unwritten: Buffer[] = [];

  /** The bytes that `onOutput` gets are valid only during the call. `onExit` follows the last of them. */
  constructor(
    private readonly native: Native,
    { executable, args, cwd, env }: PtyProgram,
    { cols, rows }: Size,
    private readonly onOutput: (bytes: Buffer) => void,
    onExit: (code: number) => void,
  ) {
    const pairs = Object.entries(env).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}=${value}`,
    );
    const helper = join(native.folder, 'spawn-helper');
    const exited: OnExit = (code, signal) => {
      this.drain();
      this.#reader.pause();
      onExit(signal ? 128 + signal : code);
    };
    const child = native.binding.fork(executable, args, pairs, cwd, cols, rows, -1, -1, true, helper, exited);
    this.pid = child.pid;
    this.fd = child.fd;
    keepOpen(child.pty);
    const callback = (length: number): void => onOutput(this.#buffer.subarray(0, length));
    const options = { onread: { buffer: this.#buffer, callback }, allowHalfOpen: true, autoDestroy: false };
    this.#reader = new ReadStream(child.fd, options);
    this.#reader.on('error', () => undefined).resume();
  }

  /** Whether input is waiting for the program to read what came before. */
  get isFull(): boolean {
    return this.#unwritten.length > 0;
  }

  write(bytes: Buffer | string): void {
    if (this.#unwritten.push(Buffer.from(bytes)) === 1) this.#flush(1);
  }

  resize({ cols, rows }: Size): void {
    try {
      if (!this.#reader.destroyed) this.native.binding.resize(this.fd, cols, rows, 0, 0);
    } catch {
      // The program has just ended.
    }
  }

  /** While it is paused, the program blocks in its writes. */
  setPaused(isPaused: boolean): void {
    if (isPaused) this.#reader.pause();
    else this.#reader.resume();
  }

  /** Passes on all that the program has written, paused or not. */
  drain(): void {
    for (let total = 0; total < MAX_DRAIN_BYTES;) {
      const length = this.#readNow();
      if (length === 0) return;
      total += length;
      this.onOutput(this.#buffer.subarray(0, length));
    }
  }

  #readNow(): number {
    try {
      return this.#reader.destroyed ? 0 : readSync(this.fd, this.#buffer);
    } catch {
      return 0;
    }
  }

  /** Node cannot wait for a pty to take more without blocking, so this tries again. */
  #flush(retryMs: number): void {
    try {
      for (let next = this.#unwritten[0]; next && !this.#reader.destroyed; next = this.#unwritten[0]) {
        const written = writeSync(this.fd, next);
        retryMs = 1;
        if (written < next.length) this.#unwritten[0] = next.subarray(written);
        else this.#unwritten.shift();
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') this.#unwritten.length = 0;
      else setTimeout(() => this.#flush(Math.min(retryMs * 2, MAX_RETRY_MS)), retryMs);
    }
  }
}

/** Once the program's side has closed, libuv can take a short read for the end and leave output unread. */
function keepOpen(device: string): void {
  try {
    openSync(device, constants.O_RDWR | constants.O_NOCTTY);
  } catch {
    // The program has ended already.
  }
}
