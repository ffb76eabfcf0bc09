import { expect, test } from 'vitest';
import { TurnReader } from '../../../extension/agents/opencode/work/turn';

const PATH = '/shop/a.py';
const FILE = '\t\tone\n\t\t\n\t\ttwo\n';
const CUT = '@@ -1,3 +1,3 @@\n one\n \n-two\n+2\n';

const tool = (name: string, input: object, metadata: object = {}, status = 'completed') => ({
  type: 'tool',
  tool: name,
  state: { status, input: { filePath: PATH, ...input }, metadata },
});
const edit = (oldString: string, newString: string, diff = CUT) =>
  tool('edit', { oldString, newString }, { diff });
const overwrite = tool('write', { content: 'new\n' }, { exists: true });
const snapshot = { type: 'patch', files: [PATH] };

/** The last edit of a turn, each of whose steps is a list of parts. `start` is the file in the turn's snapshot. */
function lastEdit(start: string | undefined, ...steps: object[][]) {
  const diffs = start ? [{ file: 'a.py', patch: `@@ -1 +0,0 @@\n${start.replace(/.*\r?\n/g, '-$&')}` }] : [];
  const message = { id: 'u', at: 1, isAssistant: false, parts: [] };
  const reader = new TurnReader({ ...message, data: { role: 'user', summary: { diffs } } }, 'whole');
  for (const parts of steps)
    reader.take({
      ...message,
      data: { parentID: 'u', path: { cwd: '/shop', root: '/shop' } },
      parts: parts.map((data) => ({ id: 'p', at: 1, data: { ...data } })),
    });
  const last = reader.deeds.flatMap((deed) => (deed.kind === 'edits' ? deed.edits : [])).at(-1);
  return last?.isRough ? 'rough' : last?.hunks.flatMap(({ lines }) => lines).join('');
}

const RESTORED = ' \t\tone\n \t\t\n-\t\ttwo\n+\t\t2\n';

test.each([
  ['the snapshot tells the indentation', FILE, [[edit('two', '2')]], RESTORED],
  [
    'so does a file that it wrote',
    undefined,
    [[tool('write', { content: FILE })], [edit('two', '2')]],
    RESTORED,
  ],
  [
    'so do whole lines of the call',
    undefined,
    [[edit('\n\t\ttwo', '\n\t\t2')]],
    ' \t\tone\n \n-\t\ttwo\n+\t\t2\n',
  ],
  ['nothing was cut', undefined, [[edit('\ntwo', '\n2')]], ' one\n \n-two\n+2\n'],
  ['a first line may lack some of it', undefined, [[edit('\ttwo', '\t2')]], 'rough'],
  ['the snapshot is out of date', `\t\tzero\n${FILE}`, [[edit('two', '2')]], 'rough'],
  ['a removed line was only matched loosely', undefined, [[edit('\n    two', '\n\t\t2')]], 'rough'],
  ['tabs and spaces are mixed', '  one\n\n\t\ttwo\n', [[edit('two', '2')]], 'rough'],
  ['line ends are mixed', 'one\r\n\r\ntwo\n', [[edit('two', '2')]], 'rough'],
  ['a write over a file that was not UTF-8', 'caf\uFFFD\n', [[overwrite]], 'rough'],
  ['a write over the snapshot', 'old\r\n', [[overwrite]], '-old\r\n+new\n'],
  [
    'a write over an edit',
    FILE,
    [[edit('two', '2'), snapshot], [overwrite]],
    '-\t\tone\n-\t\t\n-\t\t2\n+new\n',
  ],
  ['a write over an unknown file', undefined, [[overwrite]], 'rough'],
  ["a write over somebody else's change", FILE, [[snapshot], [overwrite]], 'rough'],
  ['a write beside a command', FILE, [[tool('bash', {}), overwrite, snapshot]], 'rough'],
  ['an edit that failed', FILE, [[tool('edit', { oldString: 'a', newString: 'b' }, {}, 'error')]], undefined],
  ['an edit that was interrupted once written', FILE, [[tool('edit', {}, { diff: CUT }, 'error')]], RESTORED],
  ['an edit without a record', FILE, [[tool('edit', { oldString: 'a', newString: 'b' })]], 'rough'],
  [
    'an older multiedit, which has whole files',
    undefined,
    [[tool('multiedit', {}, { results: [{ diff: '', filediff: { before: ' a\n', after: ' b\n' } }] })]],
    '- a\n+ b\n',
  ],
  [
    'a patch that deletes an unknown file',
    undefined,
    [
      [
        tool(
          'apply_patch',
          {},
          { files: [{ filePath: PATH, type: 'delete', patch: '@@ -1 +0,0 @@\n-a\n' }] },
        ),
      ],
    ],
    'rough',
  ],
])('%s', (_name, start, steps, expected) => {
  expect(lastEdit(start, ...steps)).toBe(expected);
});
