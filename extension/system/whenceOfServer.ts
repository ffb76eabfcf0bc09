import { once } from 'node:events';
import { connect } from 'node:net';
import type { Origin } from './origin';
import { isReplaced, isStillTouched, thisMachine, type Whence, whence } from './thisMachine';

/** Where a peer or a holder runs, or ran. It touches its record and listens on `socket` for as long as it lives. */
export async function whenceOfServer(origin: Origin, touchedAt: number, socket?: string): Promise<Whence> {
  const from = whence(origin, touchedAt);
  if (from === 'here' || (from === 'elsewhere' && !isReplaced(origin, touchedAt))) return from;
  // A container beside this one may not have touched it since we started, but its sockets work here too.
  const mayRunBeside = origin.bootId === thisMachine().bootId && isStillTouched(touchedAt);
  return mayRunBeside && socket !== undefined && (await isListening(socket)) ? 'elsewhere' : 'earlier';
}

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  const connected = await once(socket, 'connect').catch(() => undefined);
  socket.destroy();
  return connected !== undefined;
}
