import { expect, it } from 'vitest';
import { distinctTitle, titleIn, withoutRemark } from '../../../extension/vscode/diffs/labels';

it.each([
  ['Fix it', 'Fix it'],
  ['Fix it (1 file)', 'Fix it'],
  ['Fix it (2,000 files)', 'Fix it'],
  ['Fix it (файлов: 3)', 'Fix it'],
  ['Fix it（3 个文件）', 'Fix it'],
  ['Fix it · 2 (3 files)', 'Fix it · 2'],
  ['Fix it (turn 2) (3 files)', 'Fix it (turn 2)'],
  ['Fix it (turn 2)', 'Fix it (turn 2)'],
  ['Fix it all (3 files)', undefined],
  ['Fix it (Working Tree)', undefined],
])('the tab "%s" has the title %s', (label, title) => {
  expect(titleIn(label, ['Fix it', 'Fix it · 2', 'Fix it (turn 2)'])).toBe(title);
});

it.each([
  [['Other'], 'Fix it'],
  [['Fix it'], 'Fix it · 2'],
  [['Fix it', 'Fix it · 2'], 'Fix it · 3'],
  [['Fix it (3 files)'], 'Fix it · 2'],
])('beside %j a diff is called "%s"', (others, title) => {
  expect(distinctTitle('Fix it', others)).toBe(title);
});

it.each([
  ['Fix it (2 shell commands not shown)', 'Fix it'],
  ['Fix (it), turn 2', 'Fix (it), turn 2'],
])('without its remark, "%s" is "%s"', (title, rest) => {
  expect(withoutRemark(title)).toBe(rest);
});
