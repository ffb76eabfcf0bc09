// dist/holder/client.cjs <data folder> <holder id> [--detach-key]. It shows a holder's agent in this terminal.
import { connect } from 'node:net';
import { bytesFrame, frameReader, messageFrame } from '../frames';
import { pathsOf } from '../paths';
import { HOLDER_VARIABLE } from '../port';
import { DETACH_KEY_FLAG } from '../programs';
import { type FromHolder, LINKED_VARIABLES, parseFromHolder, type ToHolder } from '../protocol';
import { findDetachKey, isPastingAfter } from './detachKey';
import { enterRawMode, leaveRawMode, resetModes, terminalSize } from './terminal';

/** A signal to oneself may take effect just after the call has returned. */
const STOP_TAKES_MS = 20;
const SIGNAL_CODES = { SIGINT: 130, SIGQUIT: 131, SIGTERM: 143 };

const [dataFolder = '', id = '', ...flags] = process.argv.slice(2);
let isAttached = false;
let isPasting = false;
let exitCode: number | undefined;

function leave(code: number, line?: string): never {
  // An agent that has exited in order has reset the terminal itself.
  if (isAttached && (line !== undefined || code > 128)) resetModes();
  if (isAttached) leaveRawMode();
  if (line !== undefined) process.stderr.write(`${isAttached ? '\n' : ''}${line}\n`);
  process.exit(code);
}

if (!process.stdin.isTTY || !process.stdout.isTTY) leave(1, 'An agent can be shown only in a terminal.');
if (process.env[HOLDER_VARIABLE] === id) leave(1, 'An agent cannot be shown inside itself.');

const read = frameReader({
  parse: parseFromHolder,
  onMessage: handle,
  // A write to a terminal blocks, and so the holder learns that it lags.
  onBytes: (bytes) => process.stdout.write(bytes),
  onGarbage: () => socket.destroy(),
});
const buffer = Buffer.allocUnsafe(64 * 1024);
const socket = connect({
  path: pathsOf(dataFolder, id).socket,
  onread: { buffer, callback: (length) => (read(buffer.subarray(0, length)), true) },
});
const send = (message: ToHolder): unknown => socket.write(messageFrame(message));

function handle(message: FromHolder): void {
  if (message.type === 'exited') exitCode = message.code;
  else if (message.type === 'displaced') leave(0, 'This agent is now shown in another terminal.');
  else if (message.type === 'suspended') suspend();
}

/** Stops the shell's whole job, as Ctrl+Z would have. */
function suspend(): void {
  leaveRawMode();
  process.kill(0, 'SIGTSTP');
  setTimeout(() => {
    enterRawMode();
    // A stopped job is not told of a resize, and Node keeps the size that it last heard of.
    process.emit('SIGWINCH', 'SIGWINCH');
    send({ type: 'continue' });
  }, STOP_TAKES_MS);
}

function type(input: Buffer): void {
  const key = flags.includes(DETACH_KEY_FLAG) ? findDetachKey(input, isPasting) : -1;
  isPasting = isPastingAfter(input, isPasting);
  if (key < 0) socket.write(bytesFrame(input));
  else socket.write(bytesFrame(input.subarray(0, key)), () => leave(0, 'Detached.'));
}

socket.on('connect', () => {
  isAttached = true;
  const hungUp = (): never => process.exit(129);
  process.stdin.on('error', hungUp).on('end', hungUp);
  process.stdout.on('error', hungUp).on('resize', () => send({ type: 'resize', size: terminalSize() }));
  for (const [signal, code] of Object.entries(SIGNAL_CODES)) process.on(signal, () => leave(code));
  enterRawMode();
  const sockets = Object.fromEntries(Object.keys(LINKED_VARIABLES).map((name) => [name, process.env[name]]));
  send({ type: 'attach', pid: process.pid, size: terminalSize(), sockets });
  process.stdin.on('data', type);
});
socket.on('error', () => undefined);
socket.on('close', () => {
  if (exitCode !== undefined) leave(exitCode);
  leave(1, isAttached ? 'The agent has ended, because its holder was killed.' : 'That agent is not running.');
});
