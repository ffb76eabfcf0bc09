// A frame is one byte for its kind, four for its length, and its content: a terminal's bytes, or JSON.
import { type FromHolder, PROTOCOL_VERSION, type ToHolder } from './protocol';

const BYTES = 0;
const MESSAGE = 1;
const HEAD = 5;
const MAX_CONTENT = 32 * 1024 * 1024;

function frameOf(kind: number, content: Buffer): Buffer {
  const frame = Buffer.allocUnsafe(HEAD + content.length);
  frame[0] = kind;
  frame.writeUInt32BE(content.length, 1);
  content.copy(frame, HEAD);
  return frame;
}

export const bytesFrame = (bytes: Buffer | string): Buffer =>
  frameOf(BYTES, typeof bytes === 'string' ? Buffer.from(bytes) : bytes);

export const messageFrame = (message: ToHolder | FromHolder): Buffer =>
  frameOf(MESSAGE, Buffer.from(JSON.stringify({ version: PROTOCOL_VERSION, ...message })));

export interface FrameHandlers<Message> {
  readonly parse: (value: unknown) => Message | undefined;
  readonly onMessage: (message: Message) => void;
  /** The bytes are valid only during the call. */
  readonly onBytes: (bytes: Buffer) => void;
  /** The stream is not made of frames. */
  readonly onGarbage: () => void;
}

/** Returns the function to feed a socket's chunks to. The caller may use a chunk's memory again. */
export function frameReader<Message>(handlers: FrameHandlers<Message>): (chunk: Buffer) => void {
  let rest = Buffer.alloc(0);
  return (chunk) => {
    let data = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (data.length >= HEAD) {
      const length = data.readUInt32BE(1);
      if (length > MAX_CONTENT) {
        handlers.onGarbage();
        return;
      }
      if (data.length < HEAD + length) break;
      const content = data.subarray(HEAD, HEAD + length);
      if (data[0] === BYTES) handlers.onBytes(content);
      const message = data[0] === MESSAGE ? handlers.parse(jsonIn(content)) : undefined;
      if (message) handlers.onMessage(message);
      data = data.subarray(HEAD + length);
    }
    rest = Buffer.from(data);
  };
}

function jsonIn(content: Buffer): unknown {
  try {
    return JSON.parse(content.toString());
  } catch {
    return undefined;
  }
}
