import { expect, test } from 'vitest';
import { findDetachKey } from '../../../extension/holder/client/detachKey';
import { bytesFrame, frameReader, messageFrame } from '../../../extension/holder/frames';
import { isUnderUserManager } from '../../../extension/holder/launcher/scope';
import { parseToHolder } from '../../../extension/holder/protocol';

function readAll(stream: Buffer, step: number): unknown[] {
  const seen: unknown[] = [];
  const read = frameReader({
    parse: parseToHolder,
    onMessage: (message) => seen.push(message),
    onBytes: (bytes) => seen.push(bytes.toString()),
    onGarbage: () => seen.push('garbage'),
  });
  for (let at = 0; at < stream.length; at += step) read(stream.subarray(at, at + step));
  return seen;
}

test.each([1, 7, 1000])(
  'frames are read in chunks of %i, and unknown or damaged ones are passed over',
  (step) => {
    const stream = Buffer.concat([
      bytesFrame('日本'),
      Buffer.from([7, 0, 0, 0, 2, 1, 1]),
      Buffer.from([1, 0, 0, 0, 1, 0x7b]),
      messageFrame({ type: 'resize', size: { cols: 0, rows: 5 } }),
      messageFrame({ type: 'resize', size: { cols: 1e9, rows: 5 } }),
    ]);
    expect(readAll(stream, step)).toEqual(['日本', { type: 'resize', size: { cols: 2000, rows: 5 } }]);
  },
);

test('a stream that is not frames is refused', () => {
  expect(readAll(Buffer.from('GET / HTTP/1.1'), 100)).toEqual(['garbage']);
});

test('frames keep the bytes that the holders of earlier builds read', () => {
  expect(bytesFrame('a').toString()).toBe('\0\0\0\0\x01a');
  expect(messageFrame({ type: 'stop' }).toString()).toBe('\x01\0\0\0\x1b{"version":1,"type":"stop"}');
});

test.each([
  ['ab\x1c', false, 2],
  ['\x1b[92;133:1u', false, 0],
  ['\x1b[27;5;92~', false, 0],
  ['\\\x1b[92;2u', false, -1],
  ['\x1b[200~\x1c', false, -1],
  ['\x1c', true, -1],
  ['\x1b[201~\x1c', true, 6],
])('in %j, while pasting is %s, the detach key is at %i', (input, wasPasting, at) => {
  expect(findDetachKey(Buffer.from(input), wasPasting)).toBe(at);
});

test.each([
  ['0::/user.slice/user-1000.slice/user@1000.service/app.slice/app-code-41.scope\n', true],
  ['2:cpu:/\n1:name=systemd:/user.slice/user-1000.slice/user@1000.service/code.scope\n', true],
  ['0::/user.slice/user-1000.slice/session-4.scope\n', false],
  ['0::/system.slice/code-server@me.service\n', false],
  ['0::/\n', false],
  ['', false],
])('a holder that starts in the cgroup %j gets a scope of its own: %s', (cgroups, expected) => {
  expect(isUnderUserManager(cgroups)).toBe(expected);
});
