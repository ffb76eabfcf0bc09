// Pi's patch is of the text without its byte order mark and carriage returns, which the file keeps. After a fuzzy
// match it has the lines as they really were.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Edit, Hunk } from '../../deeds';
import { asText, type Fields } from '../../fields';
import { hunksInDiff, roughEdit, wholeEdit } from '../../hunks';
import { changeAskedBy } from '../acts';
import { editedPathIn, patchIn, placeOf } from '../tools';

const CONTEXT_LINES = 4;
const BOM = '\ufeff';

/** Of a call that has succeeded. A script's calls have no `result` of their own. */
export function editOf(
  tool: unknown,
  given: Fields,
  result: Fields,
  cwd: string | undefined,
): Edit | undefined {
  const named = editedPathIn(result) ?? asText(given.path);
  if (named === undefined) return undefined;
  const path = placeOf(named, cwd);
  if (tool === 'write' && typeof given.content === 'string')
    return { ...wholeEdit(path, 'add', given.content), mayReplace: true };
  const patch = patchIn(result);
  if (patch === undefined) {
    // In the versions without a patch, a fuzzy match also respelled the rest of the file, and left no record of that.
    const asked = changeAskedBy(tool, given);
    return asked && roughEdit({ ...asked, path });
  }
  const hunks = hunksInDiff(patch, CONTEXT_LINES).map((hunk) =>
    hunk.oldAt === 0 && startsWithBom(path) ? withBom(hunk) : hunk,
  );
  return { path, change: 'update', lacksReturns: true, hunks };
}

/** Only the file tells. If it has gained or lost the mark since, its first line has been changed like any other. */
function startsWithBom(path: string): boolean {
  let descriptor: number | undefined;
  try {
    if (!isAbsolute(path) || !statSync(path).isFile()) return false;
    descriptor = openSync(path, 'r');
    const start = Buffer.alloc(Buffer.byteLength(BOM));
    readSync(descriptor, start);
    return start.toString() === BOM;
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The mark stays in front, so a line that becomes the first, or ceases to be, has changed. */
function withBom(hunk: Hunk): Hunk {
  const firstOf = (other: string): number => hunk.lines.findIndex((line) => !line.startsWith(other));
  const [old, now] = [firstOf('+'), firstOf('-')];
  const lines = hunk.lines.flatMap((line, index) => {
    if (index !== old && index !== now) return line;
    const text = line.slice(1);
    if (old === now || !line.startsWith(' ')) return line.charAt(0) + BOM + text;
    return index === old ? [`-${BOM}${text}`, `+${text}`] : [`-${text}`, `+${BOM}${text}`];
  });
  return { ...hunk, lines: [...(old < 0 ? [`-${BOM}`] : []), ...lines, ...(now < 0 ? [`+${BOM}`] : [])] };
}
