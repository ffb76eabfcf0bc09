import type { FileChange } from '../../shared/transcript';
import { fileChange } from './acts';

export interface PatchedFile {
  readonly kind: 'add' | 'delete' | 'update';
  readonly path: string;
  movedTo?: string | null;
  readonly lines: string[];
}

const FILE_HEAD = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE = /^\*\*\* Move to: (.+)$/;
/** Codex may take an indented heading for one, so that is no line of context. */
const CHANGE_LINE = /^([-+]|@@|$| (?!\s*\*\*\* ))/;
const KINDS = { Add: 'add', Update: 'update', Delete: 'delete' } as const;

/** Reads the lines of an `apply_patch` text, and tells whether it understood every one. */
export function parsePatch(lines: readonly string[]): { files: PatchedFile[]; isExact: boolean } {
  const files: PatchedFile[] = [];
  let isExact = true;
  for (const line of lines) {
    const [, verb, path] = FILE_HEAD.exec(line) ?? [];
    const [file, movedTo] = [files.at(-1), MOVE.exec(line)?.[1]];
    if (path) files.push({ kind: KINDS[verb as keyof typeof KINDS], path: path.trim(), lines: [] });
    else if (file && movedTo && !file.movedTo) file.movedTo = movedTo.trim();
    else if (line !== '*** End of File') {
      isExact &&= file !== undefined && CHANGE_LINE.test(line);
      if (!line.startsWith('***')) file?.lines.push(line);
    }
  }
  return { files, isExact };
}

/** The files of an `apply_patch` text, which may stand inside a command line. */
export function filesInPatch(patch: string): FileChange<string>[] {
  const all = patch.split(/\r?\n/);
  const end = all.findIndex((line) => line.startsWith('*** End Patch'));
  return parsePatch(end < 0 ? all : all.slice(0, end)).files.map(({ path, kind, movedTo, lines }) =>
    fileChange(path, kind, lines.map(asDiffLine).join('\n'), movedTo ?? undefined),
  );
}

/** What follows `@@` is text to look for, and no line number. */
function asDiffLine(line: string): string {
  return line.startsWith('@@') ? '@@' : /^[ +-]/.test(line) ? line : ` ${line}`;
}
