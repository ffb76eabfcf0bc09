import type { FileChange, ToolKind } from '../../../shared/transcript';
import { fileChange, replacements } from '../acts';
import type { Act, Result } from '../archive';
import { asFields, asText, type Fields } from '../fields';
import { BLOCKED, editedPathIn, nestedCallsIn, pairsIn, patchIn, SHELL_TOOLS } from './tools';

const PLAIN_TOOLS = new Map<unknown, ToolKind>([
  ['read', 'read'],
  ['grep', 'search'],
  ['find', 'search'],
  ['ls', 'search'],
]);
const EXIT_CODE = /(?:^|\n\n)Command exited with code (-?\d+)$/;
const NO_OUTPUT = '(no output)';

export function actOfCall(tool: unknown, given: unknown): Act | undefined {
  const { command, code } = asFields(given);
  const title = asText(SHELL_TOOLS.has(tool) ? command : tool === 'codemode' ? code : undefined);
  if (title !== undefined) return { tool: 'command', title };
  const file = changeAskedBy(tool, asFields(given));
  if (file) return { tool: 'edit', files: [file] };
  const plain = PLAIN_TOOLS.get(tool);
  return plain && { tool: plain };
}

/** A `write` does not tell whether there was a file before. */
export function changeAskedBy(tool: unknown, given: Fields): FileChange<string> | undefined {
  const { path, content } = given;
  if (typeof path !== 'string') return undefined;
  if (tool === 'edit') return replacements(path, pairsIn(given));
  return tool === 'write' && typeof content === 'string' ? replacements(path, [['', content]]) : undefined;
}

export function detailedResult(result: Result, message: Fields): Result {
  if (result.failed && result.text === BLOCKED) return { ...result, text: '', outcome: 'refused' };
  if (SHELL_TOOLS.has(message.toolName)) {
    const code = result.failed ? EXIT_CODE.exec(result.text)?.[1] : undefined;
    const output = code === undefined ? result.text : result.text.replace(EXIT_CODE, '');
    return { ...result, text: output === NO_OUTPUT ? '' : output, exitCode: code ? Number(code) : undefined };
  }
  const [path, patch] = [editedPathIn(message), patchIn(message)];
  if (path !== undefined && patch !== undefined)
    return { ...result, act: { tool: 'edit', files: [fileChange(path, 'update', patch)] } };
  const edits = nestedCallsIn(message).filter(({ name }) => !SHELL_TOOLS.has(name));
  if (edits.length === 0) return result;
  const files = edits.flatMap((call) => changeAskedBy(call.name, asFields(call.arguments)) ?? []);
  return { ...result, act: { tool: 'command', files, moreFiles: edits.length - files.length } };
}
