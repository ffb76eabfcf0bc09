// What a call of one of Copilot's tools asks for.
import type { FileChange, Step } from '../../../shared/transcript';
import { replacements, stepOf, wholeFile } from '../acts';
import type { Act } from '../archive';
import { asFields, asText, type Fields } from '../fields';
import { filesInPatch } from '../patch';
import { shortLine, subjectOf } from '../words';
import { formIn, questionsOf } from './forms';

export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
}

const SHELLS = ['bash', 'powershell', 'local_shell'];
const PLAIN_KINDS = new Map<string, Act['tool']>([
  ['view', 'read'],
  ['grep', 'search'],
  ['rg', 'search'],
  ['glob', 'search'],
  ['web_search', 'search'],
  ['exit_plan_mode', 'plan'],
]);

/** Early versions had one tool for files, whose `command` is what became the name of each. */
export function callIn({ toolName, arguments: input }: Fields): ToolCall {
  const tool = toolName === 'str_replace_editor' ? asFields(input).command : toolName;
  return { tool: tool === 'str_replace' ? 'edit' : (asText(tool) ?? ''), input };
}

export function commandOf({ tool, input }: ToolCall): string | undefined {
  return SHELLS.includes(tool) ? asText(asFields(input).command) : undefined;
}

export function patchOf({ tool, input }: ToolCall): string | undefined {
  if (tool !== 'apply_patch') return undefined;
  return asText(input) ?? asText(asFields(input).input ?? asFields(input).patch);
}

export function filesOf(call: ToolCall): FileChange<string>[] {
  const patch = patchOf(call);
  if (patch !== undefined) return filesInPatch(patch);
  const { path, file_text: text, old_str: old, new_str: now } = asFields(call.input);
  if (typeof path !== 'string') return [];
  if (call.tool === 'create') return [wholeFile(path, 'add', asText(text) ?? '')];
  const isEdit = call.tool === 'edit' || call.tool === 'insert';
  return isEdit ? [replacements(path, [[asText(old) ?? '', asText(now) ?? '']])] : [];
}

/** The files that it names, without the work of comparing texts. */
export function pathsOf(call: ToolCall): string[] {
  const patch = patchOf(call);
  if (patch !== undefined)
    return filesInPatch(patch).flatMap(({ path, movedTo }) => [path, movedTo ?? []].flat());
  const path = ['create', 'edit', 'insert'].includes(call.tool)
    ? asText(asFields(call.input).path)
    : undefined;
  return path === undefined ? [] : [path];
}

export function actOf(call: ToolCall): Act | undefined {
  const [title, files, plain] = [commandOf(call), filesOf(call), PLAIN_KINDS.get(call.tool)];
  if (title !== undefined) return { tool: 'command', title };
  if (files.length > 0) return { tool: 'edit', files };
  const steps = call.tool === 'update_todo' ? stepsIn(asText(asFields(call.input).todos) ?? '') : [];
  return steps.length > 0 ? { tool: 'todos', steps } : plain && { tool: plain };
}

function stepsIn(checklist: string): Step<string>[] {
  return [...checklist.matchAll(/^[ \t]*[-*] \[(.)\] (.+)$/gm)].map(([, mark, label = '']) =>
    stepOf(label, mark === ' ' ? 'pending' : 'completed'),
  );
}

export function summaryOf(call: ToolCall): string {
  const [command, [path]] = [commandOf(call), pathsOf(call)];
  if (command !== undefined) return shortLine(`Run ${command}`);
  if (path !== undefined) return shortLine(`Edit ${path}`);
  const { path: viewed, message } = asFields(call.input);
  if (call.tool === 'view') return shortLine(`Read ${asText(viewed) ?? ''}`);
  return shortLine(`${call.tool} ${subjectOf(call.input) ?? asText(message) ?? ''}`);
}

/** What `ask_user` asks, as Markdown. */
export function questionIn(input: unknown): string {
  return questionsOf(formIn(input))
    .map(({ text, options }) => [text, ...options.map(({ label }) => `- ${label}`)].join('\n'))
    .join('\n\n');
}
