import type { FileChange } from '../../../../shared/transcript';
import { linesOf } from '../../../system/differences';
import { wholePath } from '../../acts';
import type { Edit, Hunk } from '../../deeds';
import { asFields, asText, type Fields } from '../../fields';
import { hunksBetween, roughEdit, wholeEdit } from '../../hunks';
import { diffsIn, type FileDiff, type PrintedHunk, sideOf } from '../diffs';
import { writtenPaths } from '../results';
import { filesOf, patchOf, type ToolCall } from '../tools';

const CONTEXT_LINES = 3;
/** What a diff has in place of a secret, and of a byte that is not UTF-8. */
const STAND_IN = /(?<!\*)\*{6}(?!\*)|\uFFFD/;

export interface Setting {
  readonly cwd: string | undefined;
  /** The text of a deleted file with its real line ends, if they are known. */
  readonly spell: (path: string, recorded: string) => string | undefined;
}

/** What a call has done, by the data of its `tool.execution_complete`. */
export function editsOf(call: ToolCall, done: Fields, { cwd, spell }: Setting): Edit[] {
  const written = writtenPaths(done);
  const asked = filesOf(call).map((file) => ({
    ...file,
    path: (patchOf(call) === undefined ? written?.[0] : undefined) ?? wholePath(cwd, file.path),
    movedTo: file.movedTo && wholePath(cwd, file.movedTo),
  }));
  // A patch that fails keeps the files that it has written so far, and has no diff.
  const files = done.success === true ? asked : asked.filter(({ path }) => written?.includes(path));
  const diffs = diffsIn(asText(asFields(done.result).detailedContent) ?? '');
  return files.flatMap((file, index): Edit[] => {
    const { path, movedTo, change } = file;
    if (change === 'add') {
      // The patches of earlier versions write over a file that is there.
      const mayReplace = written === undefined && call.tool !== 'create';
      return [{ ...wholeEdit(path, 'add', addedText(call, file)), mayReplace }];
    }
    const diff = diffs[index];
    const printed = diff && isOf(diff, file) ? diff.hunks : undefined;
    if (!printed) return [roughEdit(file)];
    const isRough = !isVerbatim(printed, file) || undefined;
    if (change === 'delete') {
      const recorded = printed.flatMap((hunk) => sideOf(hunk, '-')).join('\n');
      const text = spell(path, recorded);
      return [{ ...wholeEdit(path, 'delete', text ?? recorded), isRough: text === undefined }];
    }
    const hunks = printed.flatMap((hunk, at) => exactHunks(hunk, at === printed.length - 1));
    if (isRough && hunks.length === 0) return [roughEdit(file)];
    return hunks.length > 0 || movedTo ? [{ path, movedTo, change, hunks, lacksReturns: true, isRough }] : [];
  });
}

/** From the call, since the diff of a new file may be cut short, and does not tell how the file ends. */
function addedText(call: ToolCall, { hunks }: FileChange<string>): string {
  if (call.tool === 'create') return asText(asFields(call.input).file_text) ?? '';
  return hunks
    .split('\n')
    .flatMap((line) => (line.startsWith('+') ? `${line.slice(1)}\n` : []))
    .join('');
}

function isOf({ from }: FileDiff, { path }: FileChange<string>): boolean {
  const nameOf = (whole: string): string | undefined => whole.split(/[\\/]/).at(-1);
  return from !== undefined && nameOf(from) === nameOf(path);
}

/** The call is recorded as it was made, so a line that it has too is no stand-in. */
function isVerbatim(printed: readonly PrintedHunk[], { hunks }: FileChange<string>): boolean {
  const doubtful = printed.flatMap(({ lines }) => lines.filter((line) => STAND_IN.test(line)));
  const asked = new Set(doubtful.length > 0 ? hunks.split('\n') : []);
  return doubtful.every((line) => asked.has(line));
}

/** With less context after it than usual, a hunk reaches the end. With all of it, its last line may be the end too. */
function exactHunks(hunk: PrintedHunk, isFinal: boolean): Hunk[] {
  const trailing = hunk.lines.length - 1 - hunk.lines.findLastIndex((line) => !line.startsWith(' '));
  const reachesEnd = isFinal && trailing < CONTEXT_LINES;
  const linesOn = (sign: '-' | '+'): string[] => {
    const side = sideOf(hunk, sign);
    return reachesEnd
      ? linesOf(side.join('\n'))
      : (isFinal ? side.slice(0, -1) : side).map((line) => `${line}\n`);
  };
  return hunksBetween(linesOn('-'), linesOn('+')).map(({ oldAt, newAt, lines, isLast }) => ({
    oldAt: hunk.oldAt + oldAt,
    newAt: hunk.newAt + newAt,
    lines,
    isLast: reachesEnd && isLast,
  }));
}
