import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AuditEntry, lineOf } from '../../../extension/messages/auditLog';
import { splitCommands } from '../../../extension/terminals/startCommands/words';
import {
  parseCommandLine,
  parseEnvironment,
  parseStat,
} from '../../../extension/system/processes/linux/formats';
import { splitCommandLine } from '../../../extension/system/processes/windows/commandLine';
import { windowsArgument } from '../../../extension/system/shells/windows';
import { linksIn, linkTo } from '../../../extension/threads/markdown/links';

const options = { numRuns: Number(process.env.FUZZ_RUNS ?? 100), seed: Number(process.env.FUZZ_SEED ?? 1) };
const textOf = (characters: string, minLength = 0) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength });
const AWKWARD = ' \t"\\()[]<>%#?;&|$=aé文😀';

test.for<[string, fc.Arbitrary<unknown>, (given: never) => unknown]>([
  [
    'an entry of the audit log',
    fc.string({ unit: fc.oneof(fc.string({ unit: 'binary' }), textOf('\n\r\u0085\u2028\ud83d')) }),
    (text: string) => {
      const [line] = lineOf({ at: new Date(0).toISOString(), event: 'note', text }).split(
        /[\n\r\u0085\u2028]/,
      );
      return AuditEntry.parse(JSON.parse(line)).text;
    },
  ],
  [
    'a link',
    fc.record({
      path: textOf(' ()<>%#?[]aé\u00a0\u3000').map((name) => `a${name}.md`),
      text: textOf(AWKWARD),
    }),
    ({ path, text }) => linksIn(linkTo(path, text)).map(({ whole, ...link }) => link)[0],
  ],
  [
    'quoted words',
    fc.array(textOf(`${AWKWARD}\n`), { minLength: 1 }),
    (words: string[]) => splitCommands(words.map((word) => `'${word}'`).join(' '))[0].map(({ text }) => text),
  ],
  [
    'the arguments of a Windows program',
    fc.array(textOf(AWKWARD)),
    (words: string[]) => splitCommandLine(['a.exe', ...words.map(windowsArgument)].join(' ')).slice(1),
  ],
  [
    'the arguments of a Linux process',
    fc.array(textOf(`${AWKWARD}\n`, 1), { minLength: 1 }),
    (words: string[]) => parseCommandLine(`${words.join('\0')}\0`),
  ],
  ['a variable', textOf(`${AWKWARD}\n`), (value: string) => parseEnvironment(`A=${value}\0`).A],
  ['the name of a process', textOf(' ()Z1\n'), (name: string) => parseStat(`1 (${name}) S 0`).name],
])('reads back %s', { timeout: 30_000 + options.numRuns }, ([, values, roundTrip]) => {
  fc.assert(
    fc.property(values, (value) => void expect(roundTrip(value as never)).toEqual(value)),
    options,
  );
});
