// Stands in for an agent in a terminal. It echoes its input, and is told what to do over the socket in $STAND_IN.
import { Buffer } from 'node:buffer';
import { connect } from 'node:net';
import process from 'node:process';
import { createInterface } from 'node:readline';

const socket = connect(process.env.STAND_IN).on('close', () => process.exit(99));
const tell = (event) => socket.write(`${JSON.stringify(event)}\n`);
const { stdin, stdout } = process;
let echoes = true;

const orders = {
  print: (text) => stdout.write(text),
  printBytes: (bytes) => stdout.write(Buffer.from(bytes)),
  echo: (value) => (echoes = value),
  raw: (value) => stdin.setRawMode(value),
  /** Prints `text` at each resize, with the new size. */
  repaint: (text) => stdout.on('resize', () => stdout.write(`${text}${stdout.columns}x${stdout.rows}`)),
  ignore: (signal) => process.on(signal, () => undefined),
  exit: (code) => process.exit(code),
  /** Numbered lines of 100 bytes, and then it may exit. */
  flood({ lines, exit }) {
    for (let line = 0; line < lines; line += 100) {
      const block = Array.from({ length: 100 }, (_, at) => `\x1b[32m${line + at}\x1b[0m é`.padEnd(97, '.'));
      stdout.write(`${block.join('\n')}\n`);
    }
    if (exit !== undefined) process.exit(exit);
  },
};

if (stdin.isTTY) {
  stdin
    .setRawMode(true)
    .setEncoding('utf8')
    .on('error', () => undefined);
  stdin.on('data', (input) => {
    if (echoes) stdout.write(input.replaceAll('\x1b', '^['));
    tell({ input });
  });
}
process.on('SIGCONT', () => tell({ continued: true }));
createInterface({ input: socket }).on('line', (line) => {
  const [order, value] = JSON.parse(line);
  orders[order](value);
  tell({ done: true });
});
const size = [stdout.columns, stdout.rows];
tell({
  start: { pid: process.pid, args: process.argv.slice(2), env: process.env, cwd: process.cwd(), size },
});
