import { describe, expect, test } from 'vitest';
import {
  parseCommandLine,
  parseEnvironment,
  parseStat,
} from '../../../extension/system/processes/linux/formats';
import { descendantsIn } from '../../../extension/system/processes/tree';
import { splitCommandLine } from '../../../extension/system/processes/windows/commandLine';

describe('procfs', () => {
  const stat = (name: string, state: string): string =>
    `42 (${name}) ${state} 7 42 42 0 -1 4194304 90 0 0 0 0 0 0 0 20 0 1 0 31337 5595136 222\n`;

  test.each(['bash', 'a b', ') Z 1 (', 'a\nb', ''])('stat gives the name %j', (name) => {
    expect(parseStat(stat(name, 'S'))).toEqual({ pid: 42, parentPid: 7, start: 31337, name });
  });

  test.each([stat('a', 'Z'), stat('a', 'X'), ''])('stat %j is no live process', (text) => {
    expect(parseStat(text)).toBeUndefined();
  });

  test.each([
    ['a\0b c\0\0d\0', ['a', 'b c', '', 'd']],
    ['title\0\0\0\0', ['title']],
    ['a title with no end', ['a title with no end']],
    ['', undefined],
  ])('cmdline %j is %j', (text, words) => {
    expect(parseCommandLine(text)).toEqual(words);
  });

  test.each([
    ['A=b=c\0EMPTY=\0junk\0=x\0', { A: 'b=c', EMPTY: '' }],
    ['', undefined],
  ])('environ %j is %j', (text, variables) => {
    expect(parseEnvironment(text)).toEqual(variables);
  });
});

// The first five are the examples in Microsoft's "Parsing C command-line arguments".
test.each([
  ['p "a b c" d e', ['p', 'a b c', 'd', 'e']],
  [String.raw`p "ab\"c" "\\" d`, ['p', 'ab"c', '\\', 'd']],
  [String.raw`p a\\\b d"e f"g h`, ['p', String.raw`a\\\b`, 'de fg', 'h']],
  [String.raw`p a\\\"b c d`, ['p', String.raw`a\"b`, 'c', 'd']],
  [String.raw`p a\\\\"b c" d e`, ['p', String.raw`a\\b c`, 'd', 'e']],
  ['p "a""b c"', ['p', 'a"b c']],
  ['p "never closed', ['p', 'never closed']],
  ['p  ""\tx ', ['p', '', 'x']],
  [String.raw`"C:\a b\"p.exe x`, [String.raw`C:\a b\p.exe`, 'x']],
])('Windows splits %s', (line, words) => {
  expect(splitCommandLine(line)).toEqual(words);
});

test.each([
  ['nearest first, in any order', '4<2 2<1 3<1 9<8', [2, 3, 4]],
  ['once each', '2<1 2<1', [2]],
  ['through a cycle', '2<1 1<2', [2]],
  ['none for a leaf', '1<0', []],
])('descendants are listed %s', (_, family, expected) => {
  const links = family.split(' ').map((link) => ({ pid: Number(link[0]), parentPid: Number(link[2]) }));
  expect(descendantsIn(links, 1)).toEqual(expected);
});
