// What Pi's own tools are given, and what they record.
import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { expandHome } from '../../system/paths';
import { wholePath } from '../acts';
import { asBlocks, textOf } from '../contentBlocks';
import { asFields, asList, asText, type Fields } from '../fields';
import { markersOf } from '../logs';
import { argumentsIn } from '../words';

export const SHELL_TOOLS: ReadonlySet<unknown> = new Set(['bash', 'powershell']);
export const EDIT_TOOLS: ReadonlySet<unknown> = new Set(['edit', 'write']);
/** The result of a call that an extension has refused without giving a reason. */
export const BLOCKED = 'Tool execution was blocked';
/** One of these is in every result that tells of a changed file. */
export const EDIT_RESULT = markersOf('Name":"edit"', 'Name":"write"', 'Calls":{');

const REPLACED = /^Successfully replaced \d+ block\(s\) in (.+)\.$/m;
/** As Git Bash, WSL and Cygwin spell a drive. */
const SHELL_DRIVE = /^\/(?:mnt\/|cygdrive\/)?([a-z])\/([^\\]*)$/i;

/** Old and new texts. Pi also takes `edits` as JSON text or as one object, and old versions took a single pair. */
export function pairsIn(given: Fields): [string, string][] {
  return [argumentsIn(given.edits), given]
    .flat()
    .map(asFields)
    .flatMap(({ oldText, newText }): [string, string][] =>
      typeof oldText === 'string' && typeof newText === 'string' ? [[oldText, newText]] : [],
    );
}

/** The file of an edit's result. Pi tries several spellings of the name that it was given, and tells which it found. */
export function editedPathIn(result: Fields): string | undefined {
  return result.toolName === 'edit' ? REPLACED.exec(textOf(asBlocks(result.content)))?.[1] : undefined;
}

/** The hunks of an edit's result. Versions before 0.75.5 have only a diff for display. */
export function patchIn({ details }: Fields): string | undefined {
  const patch = asText(asFields(details).patch) ?? '';
  const start = patch.indexOf('\n@@');
  return start < 0 ? undefined : patch.slice(start + 1);
}

/** The calls that a script has made, and that may have done something. Large arguments are not recorded. */
export function nestedCallsIn({ nestedCalls }: Fields): Fields[] {
  return asList(asFields(nestedCalls).calls)
    .map(asFields)
    .filter(({ name, status }) => SHELL_TOOLS.has(name) || (EDIT_TOOLS.has(name) && status === 'ok'));
}

/** Where a path that a tool was given leads. */
export function placeOf(path: string, cwd: string | undefined): string {
  const [, drive, rest = ''] = (cwd?.includes('\\') ? SHELL_DRIVE.exec(path) : null) ?? [];
  if (drive !== undefined) return `${drive.toUpperCase()}:\\${rest.replaceAll('/', '\\')}`;
  try {
    return path.startsWith('file://') ? fileURLToPath(path) : wholePath(cwd, expandHome(path, homedir()));
  } catch {
    // The URL is another platform's.
    return path;
  }
}
