const ESC = 0x1b;
/** `]`, `P`, `_`, `^` and `X` open a string, which runs to a terminator. */
const OPENS_STRING = [0x5d, 0x50, 0x5f, 0x5e, 0x58];
/** A string that is longer, such as an image, is passed on in parts. */
const MAX_HELD_BYTES = 256 * 1024;
const NOTHING = Buffer.alloc(0);

/** Holds back an unfinished escape sequence or character, so that a snapshot can follow any piece of output. */
export class WholeSequences {
  #held = NOTHING;

  /** The result may share the chunk's memory. */
  take(chunk: Buffer): Buffer {
    const data = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    const whole = wholeLength(data);
    const end = data.length - whole > MAX_HELD_BYTES ? wholeCharacters(data) : whole;
    this.#held = end < data.length ? Buffer.from(data.subarray(end)) : NOTHING;
    return data.subarray(0, end);
  }

  flush(): Buffer {
    const held = this.#held;
    this.#held = NOTHING;
    return held;
  }
}

function wholeLength(data: Buffer): number {
  const start = data.lastIndexOf(ESC);
  if (start < 0 || isFinished(data.subarray(start))) return wholeCharacters(data);
  // A last ESC may be the first half of a string's terminator.
  const before = start > 0 && start === data.length - 1 ? data.lastIndexOf(ESC, start - 1) : -1;
  return before >= 0 && !isFinished(data.subarray(before, start)) ? before : start;
}

function isFinished(sequence: Buffer): boolean {
  const [kind, body] = [sequence[1], sequence.subarray(2)];
  if (kind === undefined) return false;
  // CAN and SUB cancel any sequence, and BEL ends an OSC.
  if (sequence.includes(0x18) || sequence.includes(0x1a)) return true;
  if (OPENS_STRING.includes(kind)) return kind === 0x5d && body.includes(0x07);
  if (kind === 0x5b) return body.some((byte) => byte >= 0x40);
  return kind >= 0x30 || body.some((byte) => byte >= 0x30);
}

function wholeCharacters(data: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = data[data.length - back] ?? 0;
    if (byte < 0x80) break;
    if (byte < 0xc0) continue;
    const needs = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2;
    return needs > back ? data.length - back : data.length;
  }
  return data.length;
}
