// Edits as each agent records them, made from a file's text before and after.
import { structuredPatch } from 'diff';
import { editIn } from '../../../extension/agents/claude/work/edits';
import { hunksInDiff } from '../../../extension/agents/hunks';

const patchOf = (before: string, after: string, context: number) =>
  structuredPatch('', '', before, after, '', '', { context }).hunks;
const withoutReturns = (text: string) => text.replaceAll('\r\n', '\n');
const forDisplay = (text: string) =>
  withoutReturns(text).replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));

/** A `toolUseResult` of Edit. `isLarge` leaves the original out, as past 10,000 characters. */
export function claudeResult(
  filePath,
  before,
  after,
  oldString,
  newString,
  isLarge = before.length > 10_000,
) {
  return {
    filePath,
    oldString: withoutReturns(oldString),
    newString: withoutReturns(newString),
    originalFile: isLarge ? null : withoutReturns(before),
    structuredPatch: patchOf(forDisplay(before), forDisplay(after), 3),
    replaceAll: false,
  };
}

/** The same of Write. */
export function claudeWritten(filePath, before, content, isLarge = before?.length > 10_000) {
  if (before === undefined)
    return { type: 'create', filePath, content, structuredPatch: [], originalFile: null };
  const { originalFile, structuredPatch } = claudeResult(filePath, before, content, '', '', isLarge);
  return { type: 'update', filePath, content, originalFile, structuredPatch };
}

export function unifiedDiff(before: string, after: string): string {
  return patchOf(before, after, 1)
    .map(({ oldStart, oldLines, newStart, newLines, lines }) =>
      [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...lines, ''].join('\n'),
    )
    .join('');
}

export const claudeEdit = (before, after, oldString, newString, isLarge?) =>
  editIn(claudeResult('/file', before, after, oldString, newString, isLarge));

export const claudeWrite = (before, content, isLarge?) =>
  editIn(claudeWritten('/file', before, content, isLarge));

export const codexEdit = (before: string, after: string) => ({
  path: '/file',
  change: 'update',
  hunks: hunksInDiff(unifiedDiff(before, after), 1),
});
