import { spawnSync } from 'node:child_process';
import type { Size } from '../protocol';

const POP_KEYBOARD = '\x1b[<99u\x1b[=0;1u';
const PRIVATE_MODES = [1, 9, 45, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1015, 1016, 2004, 2026, 2031, 2048];

/** Undoes what an agent may have set. Some of these move the cursor, so it is saved around them. */
const RESET = [
  POP_KEYBOARD,
  // Each screen has its own saved cursor, and its own keyboard flags.
  '\x1b7\x1b[?1049l',
  POP_KEYBOARD,
  '\x1b7\x1b[r\x1b8',
  ...PRIVATE_MODES.map((mode) => `\x1b[?${mode}l`),
  '\x1b[>4;0m\x1b[4l\x1b[?7h\x1b[?25h\x1b[0 q\x1b(B\x1b[0m',
].join('');

export function enterRawMode(): void {
  process.stdin.setRawMode(true);
  // Node's raw mode still turns LF into CRLF. Leaving it undoes this too.
  spawnSync('stty', ['-opost'], {
    stdio: ['inherit', 'ignore', 'ignore'],
    env: { PATH: `/bin:/usr/bin:${process.env.PATH ?? ''}` },
  });
}

export function leaveRawMode(): void {
  process.stdin.setRawMode(false);
}

export function resetModes(): void {
  process.stdout.write(RESET);
}

/** A pty that nobody has sized has 0 columns. */
export const terminalSize = (): Size => ({
  cols: process.stdout.columns || 80,
  rows: process.stdout.rows || 24,
});
