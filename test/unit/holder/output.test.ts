import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Screen } from '../../../extension/holder/server/screen';
import { WholeSequences } from '../../../extension/holder/server/sequences';

const CHARACTERS = ['a', '\n', 'é', '日', '🙂'];
const CONTROLS = ['\x1b[31m', '\x1b[2;3H', '\x1b[?25l', '\x1b(B', '\x1b=', '\x1b[5 q'];
const STRINGS = ['\x1b]0;日本\x07', '\x1b]2;title\x1b\\', '\x1bP+q544e\x1b\\', '\x1b_Gi=1\x07;\x1b\\'];
const SIZE = { cols: 20, rows: 6 };

test('output is passed on whole, and cut only between sequences and characters', () => {
  const outputs = fc.array(fc.constantFrom(...CHARACTERS, ...CONTROLS, ...STRINGS), { maxLength: 30 });
  fc.assert(
    fc.property(outputs, fc.integer({ min: 1, max: 9 }), (pieces, step) => {
      const bytes = Buffer.from(pieces.join(''));
      const sequences = new WholeSequences();
      let passed = '';
      for (let at = 0; at < bytes.length; at += step) {
        passed += sequences.take(bytes.subarray(at, at + step)).toString();
        const whole = pieces.map((_, count) => pieces.slice(0, count + 1).join(''));
        expect(passed).toBe(whole.findLast((text) => Buffer.byteLength(text) <= at + step) ?? '');
      }
    }),
  );
});

test('a string that never ends is not held back without limit', () => {
  const sequences = new WholeSequences();
  expect(sequences.take(Buffer.from('\x1b]52;c;'))).toHaveLength(0);
  expect(sequences.take(Buffer.alloc(300_000, 'A'))).toHaveLength(300_007);
});

function snapshotAfter(output: string): string {
  const screen = new Screen(SIZE, () => undefined);
  screen.write(Buffer.from(output));
  return screen.snapshot();
}

test.each([
  ['\x1b[>1u\x1b[>5u\x1b[<u', '\x1b[=1;1u', '5u'],
  ['\x1b[>1u\x1b[=4;2u', '\x1b[>5u', '\x1b[>1u'],
  ['\x1b[>7u\x1b[<9u\x1b[?2031h', '\x1b[?2031h', 'u'],
  ['\x1b[>4;2m\x1b[>4m\x1b[?1006;2031h\x1b[?2031l', '\x1b[?1006h', '\x1b[>4'],
  ['\x1b[>1u\x1b[?1006h\x1bcafter', 'after', '1006'],
  ['\x1b]7501;working\x1b\\\x1b]7501;?\x1b\\', '\x1b]7501;working\x1b\\', '?'],
])('after %j a snapshot has %j, and not %j', (output, wanted, unwanted) => {
  expect(snapshotAfter(output)).toContain(wanted);
  expect(snapshotAfter(output)).not.toContain(unwanted);
});

test('the colours in force do not fill the alternate screen, and still apply to what follows', async () => {
  const terminal = new xterm.Terminal({ ...SIZE, allowProposedApi: true });
  await new Promise<void>((resolve) => terminal.write(`${snapshotAfter('\x1b[?1049ha\x1b[41m')}b`, resolve));
  const line = terminal.buffer.active.getLine(0);
  expect([0, 1, 2].map((column) => line?.getCell(column)?.isBgDefault())).toEqual([true, false, true]);
});

test('colours are dark until a terminal has said otherwise', () => {
  const answers: string[] = [];
  const screen = new Screen(SIZE, (answer) => answers.push(answer));
  screen.colours.learnFrom(Buffer.from('typed\x1b]10;rgb:00/11/22\x07'));
  screen.write(Buffer.from('\x1b]10;?;?\x07'));
  expect(answers).toEqual(['\x1b]10;rgb:00/11/22\x1b\\', '\x1b]11;rgb:1818/1818/1818\x1b\\']);
});
