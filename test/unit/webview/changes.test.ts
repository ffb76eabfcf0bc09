import { expect, test } from 'vitest';
import { linesOf } from '../../../webview/changes/lines';
import { tallyInWords } from '../../../webview/changes/words';

test.each([
  [[1, 1, 1, 1], '1 file +1 −1. 1 shell command ran. What it changed is not counted.'],
  [[3, 48, 7, 2], '3 files +48 −7. 2 shell commands ran. What they changed is not counted.'],
  [[2, 0, 5, 0], '2 files +0 −5. No shell command ran. Only its edit tools are counted.'],
])('the count %j in words', ([files, added, removed, shellCommands], words) => {
  expect(tallyInWords({ files, added, removed, shellCommands })).toBe(words);
});

const listing = { files: [{ id: 'a' }], turns: [{ number: 1 }, { number: 4 }], otherFiles: ['b'] };

test.each([
  [listing, [], ['files', 'file a', 'turns', 'turn 4', 'turn 1', 'others', 'other b']],
  [listing, ['files', 'others'], ['files', 'turns', 'turn 4', 'turn 1', 'others']],
  [{ ...listing, files: [], otherFiles: [] }, [], ['turns', 'turn 4', 'turn 1']],
])('the lines of the Changes pane, %#', (changes, folded, keys) => {
  expect(linesOf(changes, folded).map(({ key }) => key)).toEqual(keys);
});
