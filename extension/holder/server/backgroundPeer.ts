import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { backgroundScriptOf } from '../paths';

const FIRST_PAUSE_MS = 4500;
const JITTER_MS = 1000;
const LONGEST_PAUSE_MS = 10 * 60 * 1000;
/** Time for a peer that another holder has started to reach this one. */
const STARTING_MS = 8000;

/** Starts the background peer while the holder has no keeper. */
export class BackgroundPeer {
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly dataFolder: string,
    private readonly ptyFd: () => number | undefined,
  ) {}

  setWanted(isWanted: boolean): void {
    clearTimeout(this.#timer);
    if (isWanted) this.#startAfter(FIRST_PAUSE_MS);
  }

  #startAfter(pauseMs: number): void {
    const start = (): void => {
      this.#startAfter(Math.min(pauseMs * 2, LONGEST_PAUSE_MS));
      const script = backgroundScriptOf(this.dataFolder);
      try {
        if (existsSync(script) && takeTurn(`${script}.started`)) run(script, this.ptyFd() ?? 0);
      } catch {
        // Another holder was first, or the next try may do better.
      }
    };
    this.#timer = setTimeout(start, pauseMs + Math.random() * JITTER_MS);
  }
}

function takeTurn(marker: string): boolean {
  const startedAt = statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
  if (startedAt !== undefined && Math.abs(Date.now() - startedAt) < STARTING_MS) return false;
  if (startedAt !== undefined) rmSync(marker);
  writeFileSync(marker, '', { flag: 'wx', mode: 0o600 });
  return true;
}

/** The first shell exits at once, so the peer is not below the holder. */
function run(script: string, ptyFd: number): void {
  const nothing = openSync('/dev/null', 'r+');
  // node-pty leaves the pty open across exec. A peer that had it would keep a killed holder's agent running.
  const stdio = Array.from({ length: Math.max(ptyFd + 1, 3) }, (_, fd) =>
    fd === ptyFd ? nothing : 'ignore',
  );
  try {
    spawn('/bin/sh', ['-c', '/bin/sh "$0" &', script], { detached: true, stdio }).on(
      'error',
      () => undefined,
    );
  } finally {
    closeSync(nothing);
  }
}
