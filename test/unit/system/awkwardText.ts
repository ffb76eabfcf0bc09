import fc from 'fast-check';

/** Text that some shell would split, expand, run or drop. */
export const AWKWARD_TEXTS = [
  ...['', ' ', 'two words', ' padded ', "it's", "''", 'say "hi"', '"', '{"a": "b c"}'],
  ...['$(echo no)', '`echo no`', '(echo no)', '$HOME', '${HOME}', '$env:HOME', '@args', '@(1)'],
  ...[
    'a;b',
    'a && b | c',
    '> out',
    '# note',
    '*',
    '?',
    '[a-z]*',
    '{a,b}',
    'a,b',
    '~',
    '~/x',
    '=ls',
    'a=~',
    'a:=ls',
  ],
  ...['%', '%PATH%', '%s', '%self', '!', '!!', 'hi!there', "'!!", '"!!"', '^a^b'],
  ...[
    'a\nb',
    '\n',
    'end\n\n',
    '\r\n',
    'a\tb',
    '-\t!! \'"`%s\\',
    '\t*',
    '\x03\x04\x15\x1b[A\x7f',
    '\u2028',
    '\uf600',
  ],
  ...['\\', '\\\\', '\\n', "\\'", '\\"', 'C:\\two words\\'],
  ...['‘single’', '“double”', '‚low„', '–dash', 'a\u00a0b'],
  ...['Tiếng Việt', 'Tie\u0302\u0301ng', '日本語の 引数', '🙂', '👩‍💻'],
  ...['-', '--', '-n', '-x.y', '-a:b', '--flag=a b', '1kb', '0x10', '007', '1e3'],
];

/** Any text without a NUL, rich in what shells give a meaning to. */
export const anyText = fc
  .string({
    maxLength: 8,
    unit: fc.oneof(
      fc.constantFrom(...' \'"`$\\!%^&|;<>()[]{}*?~#=-,:@\n\r\t‘’“”'),
      fc.constantFrom(...AWKWARD_TEXTS),
      fc.string({ unit: 'binary-ascii', minLength: 1, maxLength: 1 }),
      fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
    ),
  })
  .filter((text) => !text.includes('\0') && text !== '--%');
