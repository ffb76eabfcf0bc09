import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { unless } from './errors';

/**
 * Adds to a terminal's output, so the program in it reads nothing. It is one write, which cannot fall inside a
 * write of that program's. Returns false if the terminal did not take it all, as while its buffer is full.
 */
export async function printOnTty(device: string, text: string): Promise<boolean> {
  // It must neither become our controlling terminal, nor hold a thread while its output is paused.
  const flags = constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK;
  const tty = await unless(['ENOENT', 'EIO', 'EACCES'], open(device, flags));
  try {
    const result = tty && (await unless(['EAGAIN', 'EIO'], tty.write(text)));
    return result?.bytesWritten === Buffer.byteLength(text);
  } finally {
    await tty?.close();
  }
}
