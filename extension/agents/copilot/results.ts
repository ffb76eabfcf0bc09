import type { FileChange } from '../../../shared/transcript';
import { fileChange } from '../acts';
import type { Result } from '../archive';
import { asFields, asList, asText, type Fields } from '../fields';
import { diffsIn, type FileDiff } from './diffs';

const EXIT = /\n?<(?:shellId: \S+ completed|exited|command with id: \S+ exited) with exit code (-?\d+)>$/;
const STILL_RUNNING =
  /\n?<command (?:started in (?:detached )?background|with shellId: \S+ is still running)[^>]*>$/;

/** From the data of a `tool.execution_complete`. */
export function resultOf({ toolCallId, success, result, error }: Fields): Result {
  const failed = success === false;
  const text = asText(failed ? asFields(error).message : asFields(result).content) ?? '';
  return { kind: 'result', callId: asText(toolCallId) ?? '', text, failed };
}

export function isRefusal({ error }: Fields): boolean {
  const { code } = asFields(error);
  return code === 'denied' || code === 'rejected';
}

/** What the user wrote in answer to a question, or as they refused a call. */
export function usersWordsIn(data: Fields): string {
  const { text } = resultOf(data);
  const lead = isRefusal(data)
    ? /^The user rejected this tool call\. User feedback: /
    : /^User (selected|responded): /;
  return lead.test(text) ? text.replace(lead, '') : '';
}

/** The files that were written, also by a call that then failed. Earlier versions do not say. */
export function writtenPaths({ fileEdits }: Fields): string[] | undefined {
  return Array.isArray(fileEdits)
    ? asList(fileEdits).flatMap((edit) => asText(asFields(edit).path) ?? [])
    : undefined;
}

export function detailedResult(data: Fields): Result {
  const result = resultOf(data);
  if (isRefusal(data)) return { ...result, text: usersWordsIn(data) ? '' : result.text, outcome: 'refused' };
  // Only the end of an output is searched, since it can be long.
  const end = result.text.slice(-500);
  const [running, exit] = [STILL_RUNNING.exec(end), EXIT.exec(end)];
  const text = result.text.slice(0, result.text.length - ((running ?? exit)?.[0].length ?? 0));
  if (running) return { ...result, text, outcome: 'running' };
  const exitCode = asFields(data.shellExecution).exitCode ?? (exit && Number(exit[1]));
  if (typeof exitCode === 'number') return { ...result, text, exitCode, failed: exitCode !== 0 };
  const files = changedFiles(data);
  return files ? { ...result, act: { tool: 'edit', files } } : result;
}

/** Unlike the call, the diff has line numbers and context. A `view` comes with a diff too, but writes nothing. */
function changedFiles(data: Fields): FileChange<string>[] | undefined {
  const paths = writtenPaths(data) ?? [];
  const diffs = paths.length > 0 ? diffsIn(asText(asFields(data.result).detailedContent) ?? '') : [];
  const files = diffs.flatMap((diff) => shownChange(diff, paths) ?? []);
  return files.length > 0 && files.length === diffs.length ? files : undefined;
}

function shownChange(
  { from, to, hunks }: FileDiff,
  paths: readonly string[],
): FileChange<string> | undefined {
  const [path, movedTo] = [from ?? to, to ?? from].map((name) =>
    paths.find((each) => each.replaceAll('\\', '/').replace(/^\//, '') === name?.replaceAll('\\', '/')),
  );
  if (path === undefined || !hunks) return undefined;
  const printed = hunks.flatMap(({ oldAt, newAt, lines }, index) => [
    `@@ -${oldAt + Number(from !== undefined)} +${newAt + Number(to !== undefined)} @@`,
    // A bare sign at the very end stands for the file's last line break.
    ...(index === hunks.length - 1 && lines.at(-1)?.length === 1 && (!from || !to || lines.at(-1) === ' ')
      ? lines.slice(0, -1)
      : lines),
  ]);
  const change = from === undefined ? 'add' : to === undefined ? 'delete' : 'update';
  return fileChange(path, change, printed.join('\n'), movedTo === path ? undefined : movedTo);
}
