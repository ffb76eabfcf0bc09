import { linesOf } from '../../../system/differences';
import { wholePath } from '../../acts';
import type { Edit, Hunk } from '../../deeds';
import { asText } from '../../fields';
import { hunksBetween, hunksInDiff, roughEdit, wholeEdit } from '../../hunks';
import { parsePatch } from '../../patch';
import { actOfCall, pairsIn, type RecordedFile, recordedFiles } from '../acts';
import type { ToolCall } from '../calls';
import { type Evidence, oldSideOf, reindented } from './indentation';
import type { Versions } from './versions';

const CONTEXT_LINES = 4;
const BYTE_ORDER_MARK = '\uFEFF';

/** What a call has done to files. It brings `versions` up to date. */
export function editsOf(call: ToolCall, cwd: string | undefined, versions: Versions): Edit[] {
  const recorded = recordedFiles(call);
  // An edit has its diff once it is written, and can be interrupted after that.
  if (call.status !== 'completed' && !(call.status === 'error' && recorded.length > 0)) return [];
  const [path, content] = [asText(call.input.filePath), asText(call.input.content)];
  if (call.tool === 'write' && path !== undefined && content !== undefined)
    return [written(wholePath(cwd, path), content, call.metadata.exists, versions)];

  const applied = (edit: Edit): Edit => (versions.apply(edit), edit);
  return recorded.length > 0
    ? recorded.map((file) =>
        applied(editOf({ ...file, path: wholePath(cwd, file.path) }, call, cwd, versions)),
      )
    : (actOfCall(call)?.files ?? []).map((file) => applied(roughEdit(file, cwd)));
}

/** Of the file that it writes over, it records only that there was one. */
function written(path: string, content: string, existed: unknown, versions: Versions): Edit {
  const version = versions.of(path);
  const keepsMark = version?.lines[0]?.startsWith(BYTE_ORDER_MARK) && !content.startsWith(BYTE_ORDER_MARK);
  const after = existed && keepsMark ? BYTE_ORDER_MARK + content : content;
  versions.wrote(path, after);
  if (!existed) return { ...wholeEdit(path, 'add', after), mayReplace: existed !== false };
  if (!version?.isExact) return { ...wholeEdit(path, 'add', after), change: 'update', isRough: true };
  const { lines } = version;
  return { path, change: 'update', hunks: hunksBetween(lines, linesOf(after)), before: lines.join('') };
}

function editOf(file: RecordedFile, call: ToolCall, cwd: string | undefined, versions: Versions): Edit {
  const { path, movedTo, change, diff, before, after } = file;
  const isPatch = call.tool === 'apply_patch';
  const common = { path, movedTo, change, mayReplace: isPatch && change === 'add' };
  if (before !== undefined && after !== undefined)
    return { ...common, hunks: hunksBetween(linesOf(before), linesOf(after)) };

  const printed = hunksInDiff(diff, CONTEXT_LINES);
  const asked = isPatch ? askedInPatch(call, path, cwd) : askedInEdit(call);
  const lines = versions.of(path)?.lines;
  const hunks = reindented(printed, { ...asked, file: lines });
  if (!hunks || (!isPatch && lines && hidesLineEnds(lines, hunks)))
    return { ...common, hunks: printed, isRough: true };
  // Only a patch keeps carriage returns, and a cut takes those of its blank lines.
  const lacksReturns = isPatch ? hunks !== printed && diff.includes('\r') : change === 'update';
  return { ...common, hunks, lacksReturns, ...(lacksReturns && change === 'delete' && { isRough: true }) };
}

/** An undo gives a line the ending that its file has elsewhere, which in a mixed file may not be its own. */
function hidesLineEnds(file: readonly string[], hunks: readonly Hunk[]): boolean {
  const endingsIn = (lines: readonly string[]): Set<string> =>
    new Set(lines.flatMap((line) => /\r?\n$/.exec(line)?.[0] ?? []));
  const around = hunks.flatMap((hunk) => file.slice(hunk.oldAt, hunk.oldAt + oldSideOf(hunk).length));
  return endingsIn(around).size > 1;
}

function askedInEdit({ input }: ToolCall): Evidence {
  const pairs = pairsIn(input);
  return {
    removed: pairs.flatMap(([old]) => old.split(/\r?\n/)),
    // A replacement can begin anywhere in a line, even within its indentation.
    added: pairs.flatMap(([old, now]) => now.split(/\r?\n/).slice(old === '' ? 0 : 1)),
  };
}

function askedInPatch({ input }: ToolCall, path: string, cwd: string | undefined): Evidence {
  const { files } = parsePatch((asText(input.patchText) ?? '').split(/\r?\n/));
  const lines = files.flatMap((file) => (wholePath(cwd, file.path) === path ? file.lines : []));
  const signed = (sign: string): string[] =>
    lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
  return { removed: signed('-'), added: signed('+') };
}
