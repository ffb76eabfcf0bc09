// Claude Code's `structuredPatch` is for display: it has no carriage returns, and two spaces for each leading tab.
// The other fields of a result give back as much of the real spelling as they can.
import { asCount, asFields, asList, asText, type Fields } from '../../fields';
import type { Edit, Hunk } from '../../deeds';
import { hunkOf, hunksBetween, loosely, wholeEdit } from '../../hunks';
import { linesOf } from '../../../system/differences';

const CONTEXT_LINES = 3;

/** From a `toolUseResult`. Undefined if that does not tell what was done. */
export function editIn(done: Fields): Edit | undefined {
  const path = asText(done.filePath ?? done.notebook_path);
  if (path === undefined) return undefined;
  const after = asText(done.content ?? done.updated_file);
  if (done.type === 'create' && after !== undefined) return { ...wholeEdit(path, 'add', after), after };

  const before = asText(done.originalFile ?? done.original_file)?.replaceAll('\r\n', '\n');
  const common = { path, change: 'update', lacksReturns: true, before } as const;
  if (before !== undefined && after)
    return {
      ...common,
      after,
      hunks: hunksBetween(linesOf(before), linesOf(after.replaceAll('\r\n', '\n'))),
    };
  if (!Array.isArray(done.structuredPatch)) return undefined;
  const patch = done.structuredPatch.map(asFields).map(({ oldStart, newStart, lines }) => {
    const printed = asList(lines).map((line) => asText(line)?.replace(/\r$/, '') ?? '');
    return hunkOf(asCount(oldStart), asCount(newStart), printed, CONTEXT_LINES);
  });
  if (after !== undefined) return { ...common, after, hunks: spelled(patch, before ?? '', after) };

  const [oldString = '', newString = ''] = [asText(done.oldString), asText(done.newString)];
  if (oldString === '' && before === '') return { ...wholeEdit(path, 'add', newString), after: newString };
  const rebuilt = before && oldString && replaced(before, oldString, newString, done.replaceAll === true);
  const [old, now] = before && rebuilt ? [linesOf(before), linesOf(rebuilt)] : [];
  if (old && now && agrees(patch, old, now)) return { ...common, hunks: hunksBetween(old, now) };
  return {
    ...common,
    hunks: spelled(patch, before ?? oldString, newString),
    isRough: changesIndentation(oldString, newString) || undefined,
  };
}

function replaced(text: string, oldString: string, newString: string, everywhere: boolean): string {
  return everywhere ? text.replaceAll(oldString, () => newString) : text.replace(oldString, () => newString);
}

/** What was written is not `newString` where the file has curly quotes, nor where that is empty. */
function agrees(patch: readonly Hunk[], old: readonly string[], now: readonly string[]): boolean {
  let grown = 0;
  const isEachThere = patch.every(({ newAt, lines }) => {
    const kept = lines.filter((line) => !line.startsWith('-'));
    grown += kept.length - lines.filter((line) => !line.startsWith('+')).length;
    return kept.every((line, index) => line.slice(1) === loosely(now[newAt + index] ?? ''));
  });
  return isEachThere && old.length + grown === now.length;
}

/** Gives each changed line the indentation that it has in one of the texts, where only one line there fits. */
function spelled(patch: readonly Hunk[], oldText: string, newText: string): Hunk[] {
  const spellers = { '-': spellerOf(oldText), '+': spellerOf(newText) };
  return patch.map((hunk) => {
    const guessed: number[] = [];
    const lines = hunk.lines.map((line, index) => {
      const sign = line.charAt(0);
      if (!line.startsWith('  ', 1)) return line;
      const exact = sign === '-' || sign === '+' ? spellers[sign](line.slice(1)) : undefined;
      if (exact === undefined) guessed.push(index);
      return exact === undefined ? line : sign + exact;
    });
    return { ...hunk, lines, guessed };
  });
}

/** The text may end in mid-line. */
function spellerOf(text: string): (loose: string) => string | undefined {
  const lines = linesOf(text.replaceAll('\r\n', '\n'));
  const spellings = new Map<string, string | undefined>();
  for (const line of lines) {
    const loose = loosely(line);
    spellings.set(loose, spellings.has(loose) && spellings.get(loose) !== line ? undefined : line);
  }
  const last = lines.at(-1) ?? '';
  const start = last.trim() && !last.endsWith('\n') ? loosely(last) : undefined;
  return (loose) => {
    if (spellings.has(loose)) return spellings.get(loose);
    return start !== undefined && loose.startsWith(start) ? last + loose.slice(start.length) : undefined;
  };
}

/** From tabs to spaces or back, which the patch does not show. */
function changesIndentation(oldString: string, newString: string): boolean {
  const old = new Set(linesOf(oldString));
  const loose = new Set([...old].map(loosely));
  return linesOf(newString).some((line) => !old.has(line) && loose.has(loosely(line)));
}
