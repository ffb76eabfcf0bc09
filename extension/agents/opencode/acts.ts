import type { FileChange } from '../../../shared/transcript';
import { fileChange, replacements, stepOf, wholeFile } from '../acts';
import type { Act } from '../archive';
import { filesInPatch } from '../patch';
import { asFields, asList, asText, type Fields } from '../fields';
import type { ToolCall } from './calls';

const KINDS = new Map<string, Act['tool']>([
  ['read', 'read'],
  ['glob', 'search'],
  ['grep', 'search'],
  ['list', 'search'],
  ['websearch', 'search'],
  ['codesearch', 'search'],
  ['plan_exit', 'plan'],
]);

/** What its input asks for. */
export function actOfCall({ tool, input }: Pick<ToolCall, 'tool' | 'input'>): Act | undefined {
  const command = asText(input.command);
  if (tool === 'bash' && command !== undefined) return { tool: 'command', title: command };
  if (tool === 'todowrite') return todosIn(input);
  const [files, kind] = [filesAskedFor(tool, input), KINDS.get(tool)];
  return files.length > 0 ? { tool: 'edit', files } : kind && { tool: kind };
}

/** What an edit has done. Its diffs are shown as opencode shows them, without the indentation that all lines share. */
export function actOfResult(call: ToolCall): Act | undefined {
  const asked = actOfCall(call);
  if (asked?.tool !== 'edit') return undefined;
  const { tool, input, metadata } = call;
  const path = asText(input.filePath) ?? '';
  if (tool === 'write' && metadata.exists === false)
    return { tool: 'edit', files: [wholeFile(path, 'add', asText(input.content) ?? '')] };
  const files = recordedFiles(call).map(({ path, change, diff, movedTo }) =>
    fileChange(path, change, diff, movedTo),
  );
  return files.length > 0 ? { tool: 'edit', files } : asked;
}

export interface RecordedFile extends Pick<FileChange<string>, 'path' | 'movedTo' | 'change'> {
  /** Its hunks, without the heading. */
  readonly diff: string;
  /** Older versions kept the whole file, on both sides. */
  readonly before?: string;
  readonly after?: string;
}

/** A `write` records no diff. */
export function recordedFiles({ tool, input, metadata }: ToolCall): RecordedFile[] {
  if (tool === 'edit') return editedFile(input.filePath, input, metadata);
  if (tool === 'multiedit')
    return asList(metadata.results).flatMap((result, index) =>
      editedFile(input.filePath, asFields(asList(input.edits)[index]), asFields(result)),
    );
  return (tool === 'apply_patch' ? asList(metadata.files) : []).map(asFields).flatMap((file) => {
    const change = file.type === 'add' || file.type === 'delete' ? file.type : 'update';
    return recordedFile(file.filePath, change, file.patch ?? file.diff, file);
  });
}

function editedFile(path: unknown, { oldString }: Fields, metadata: Fields): RecordedFile[] {
  const details = asFields(metadata.filediff);
  // Older versions let an empty `oldString` write over a file.
  const change = oldString === '' && !details.before ? 'add' : 'update';
  return recordedFile(details.file ?? path, change, metadata.diff, details);
}

function recordedFile(
  path: unknown,
  change: RecordedFile['change'],
  diff: unknown,
  { movePath, before, after }: Fields,
): RecordedFile[] {
  if (typeof path !== 'string' || typeof diff !== 'string') return [];
  const sides = { before: asText(before), after: asText(after) };
  return [{ path, change, movedTo: asText(movePath), diff: withoutHeading(diff), ...sides }];
}

function withoutHeading(diff: string): string {
  const start = diff.search(/^@@/m);
  return start < 0 ? '' : diff.slice(start);
}

/** The texts that an `edit` or a `multiedit` replaces, each with the one that takes its place. */
export function pairsIn(input: Fields): [string, string][] {
  return (Array.isArray(input.edits) ? input.edits.map(asFields) : [input]).flatMap(
    ({ oldString, newString }): [string, string][] =>
      typeof oldString === 'string' && typeof newString === 'string' ? [[oldString, newString]] : [],
  );
}

function filesAskedFor(tool: string, input: Fields): FileChange<string>[] {
  if (tool === 'apply_patch' || tool === 'patch') return filesInPatch(asText(input.patchText) ?? '');
  const [path, content] = [asText(input.filePath), asText(input.content)];
  if (path === undefined) return [];
  if (tool === 'write') return content === undefined ? [] : [replacements(path, [['', content]])];
  const pairs = tool === 'edit' || tool === 'multiedit' ? pairsIn(input) : [];
  return pairs.length > 0 ? [replacements(path, pairs)] : [];
}

function todosIn({ todos }: Fields): Act | undefined {
  const steps = asList(todos)
    .map(asFields)
    .map(({ content, status }) =>
      stepOf(asText(content) ?? '', status === 'cancelled' ? 'deleted' : asText(status)),
    );
  return steps.length > 0 ? { tool: 'todos', steps } : undefined;
}
