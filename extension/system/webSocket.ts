import { once } from 'node:events';

const LARGEST_MESSAGE = 32 * 2 ** 20;

export interface TextSocket {
  send(text: string): void;
  close(): void;
}

interface Listeners {
  readonly onText: (text: string) => void;
  readonly onClose: () => void;
}

/** A WebSocket on a local socket. It keeps no process alive. */
export async function openWebSocket(
  socketPath: string,
  { onText, onClose }: Listeners,
  timeoutMs: number,
): Promise<TextSocket> {
  const { WebSocket } = await import('ws');
  // `ws` would not decode a path's spaces and accents. Any other address would go to the editor's proxy.
  const address = Object.defineProperty(new URL('ws+unix:/'), 'pathname', { value: socketPath });
  const options = { handshakeTimeout: timeoutMs, maxPayload: LARGEST_MESSAGE, perMessageDeflate: false };
  const socket = new WebSocket(address, options);
  socket.on('upgrade', (response) => response.socket.unref());
  socket.on('message', (data: Buffer) => onText(data.toString()));
  await once(socket, 'open');
  socket.on('error', () => undefined).on('close', onClose);
  return { send: (text) => socket.send(text), close: () => socket.terminate() };
}
