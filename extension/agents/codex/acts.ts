import * as z from 'zod';
import { tryParseJson } from '../../system/json';
import { fileChange, stepOf, wholeFile } from '../acts';
import type { Act, Call, Result } from '../archive';
import { lenient } from '../lenient';
import { argumentsIn } from '../words';
import { filesInPatch } from '../patch';
import { callsInScript } from './script';

export const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'local_shell'];

/** Codex hands a command line to a shell, which is no part of what was asked for. */
const CommandLine = z.union([
  z.string(),
  z.array(z.string()).transform((words) => {
    const isShell = /(^|[\\/])(\w*sh|powershell|cmd)(\.exe)?$/i.test(words[0] ?? '');
    if (isShell && /^(-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '')) return words.at(-1) ?? '';
    if (words[0] === 'apply_patch') return words.join('\n');
    return words
      .map((word) => (/^[\w./:=@+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
      .join(' ');
  }),
]);
const ShellInput = z.object({ cmd: lenient(CommandLine), command: lenient(CommandLine) });
const PatchInput = z.union([z.string(), z.object({ input: z.string() }).transform(({ input }) => input)]);
const PlanInput = z.object({
  explanation: lenient(z.string()),
  plan: z.array(z.object({ step: z.string(), status: z.string() })).min(1),
});
/** With nothing else on the line, since that would be hidden behind the diff. */
const ONLY_A_PATCH =
  /^\s*(cd [^\s;&|]+ && )?apply_?patch\s+(<<-?\s*['"]?\w+['"]?\s+|['"])?\*\*\* Begin Patch[^]*\*\*\* End Patch['"]?\s*\w*\s*$/;

function editIn(patch: string | undefined): Act | undefined {
  const files = filesInPatch(patch ?? '');
  return files.length > 0 ? { tool: 'edit', files } : undefined;
}

function actOf(tool: string | undefined, input: unknown): Act | undefined {
  if (tool === 'apply_patch') return editIn(PatchInput.safeParse(input).data);
  if (tool === 'view_image') return { tool: 'read' };
  if (tool === 'update_plan') {
    const { explanation: title, plan } = PlanInput.safeParse(input).data ?? {};
    return plan && { tool: 'todos', title, steps: plan.map(({ step, status }) => stepOf(step, status)) };
  }
  if (!SHELL_TOOLS.includes(tool ?? '')) return undefined;
  const { cmd, command: title = cmd } = ShellInput.safeParse(input).data ?? {};
  if (title === undefined) return undefined;
  return (ONLY_A_PATCH.test(title) ? editIn(title) : undefined) ?? { tool: 'command', title };
}

/** A script that makes one call stands for that call. Of several, only a plan leaves no record of its own. */
export function detailedCalls(call: Call): Call[] {
  if (call.tool !== 'exec')
    return [{ ...call, act: actOf(call.tool, argumentsIn(call.input) ?? call.input) }];
  const acts = callsInScript(call.input).map(({ tool, input }) => actOf(tool, input));
  if (acts.length === 1) return [{ ...call, act: acts[0], scripted: true }];
  const plans = acts.filter((act) => act?.tool === 'todos');
  return [call, ...plans.map((act) => ({ ...call, callId: '', act }))];
}

const HEAD =
  /^(?:(?:Chunk ID: |Wall time:? |Process (?:exited|running) with |Original token count: |Exit code: |Total output lines: |Script (?:completed|failed|running))[^\n]*\n)+Output:(?:\n+|$)/;
const REFUSAL = /^(?:Script error:\n)?(?:aborted by user|[^\n]{0,200}rejected by user)/;
const FAILURE =
  /^(?:apply_patch verification failed|patch rejected|failed to parse function arguments|unsupported (?:custom tool )?call|exec_command failed)/;

/** What a script prints of a command, and what early versions gave the model. */
const JsonOutput = z.union([
  z.object({
    chunk_id: z.string(),
    output: z.string(),
    exit_code: lenient(z.number()),
    session_id: lenient(z.number()),
  }),
  z
    .object({ output: z.string(), metadata: z.object({ exit_code: z.number() }) })
    .transform(({ output, metadata }) => ({ output, ...metadata, session_id: undefined })),
]);

export function detailedResult(result: Result): Result {
  // A patch that was given as a command has its own head inside the command's.
  const told = result.text.replace(/^Wall time: .*\nOutput:\n(?=Exit code: )/, '');
  const heads = HEAD.exec(told)?.[0] ?? '';
  const text = told.slice(heads.length);
  const isScript = heads.startsWith('Script');
  const json = (isScript || !heads) && text.startsWith('{') ? tryParseJson(JsonOutput, text) : undefined;
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(heads)?.[1];
  const exitCode = code === undefined ? json?.exit_code : Number(code);
  const bare = { ...result, text: json?.output ?? text.replace(/^Script error:\n/m, ''), exitCode };
  if (exitCode !== undefined) return { ...bare, failed: exitCode !== 0 };
  if (heads.includes(' running') || json?.session_id !== undefined)
    return { ...bare, failed: false, outcome: 'running' };
  const hasFailed = heads.startsWith('Script failed');
  if ((hasFailed || !heads) && REFUSAL.test(text))
    return { ...bare, text: '', failed: true, outcome: 'refused' };
  if (hasFailed || (!heads && FAILURE.test(text))) return { ...bare, failed: true };
  const isApplied = text.startsWith('Success. Updated the following files');
  return { ...bare, failed: false, outcome: isApplied ? undefined : 'unconfirmed' };
}

const Change = z.union([
  z.object({ type: z.enum(['add', 'delete']), content: z.string().catch('') }),
  z.object({ type: z.literal('update'), unified_diff: z.string(), move_path: lenient(z.string()) }),
]);

const Ended = z.object({
  id: lenient(z.string()),
  call_id: lenient(z.string()),
  status: lenient(z.string()),
});
const Ending = z.discriminatedUnion('type', [
  Ended.extend({
    type: z.enum(['FileChange', 'patch_apply_end']),
    changes: z.record(z.string(), Change),
    success: lenient(z.boolean()),
    stderr: z.string().catch(''),
  }),
  Ended.extend({
    type: z.enum(['CommandExecution', 'exec_command_end']),
    command: CommandLine,
    source: lenient(z.string()),
    aggregated_output: z.string().catch(''),
    exit_code: lenient(z.number()),
  }),
]);

export const ENDING_MARKERS = ['FileChange"', 'CommandExecution"'];

/** Codex's own record of a patch or a command that has ended: an item, or in legacy history an event. */
export const ActRecord: z.ZodType<Result> = z
  .object({
    payload: z.union([
      z.object({ type: z.literal('item_completed'), item: Ending }).transform(({ item }) => item),
      Ending,
    ]),
  })
  .transform(({ payload: ending }) => {
    const { id, call_id: callId = id ?? '', status } = ending;
    const common = {
      kind: 'result',
      callId,
      isRecord: true,
      outcome: status === 'declined' ? 'refused' : undefined,
    } as const;
    if ('changes' in ending) {
      const files = Object.entries(ending.changes).map(([path, change]) =>
        change.type === 'update'
          ? fileChange(path, 'update', change.unified_diff.replace(/\n\nMoved to: .*$/, ''), change.move_path)
          : wholeFile(path, change.type, change.content),
      );
      const failed = !(ending.success ?? status === 'completed');
      return { ...common, failed, text: common.outcome ? '' : ending.stderr, act: { tool: 'edit', files } };
    }
    const { command, source, aggregated_output: text, exit_code: exitCode } = ending;
    // The user's own command is already there as their message.
    const act: Act = { tool: 'command', title: source === 'user_shell' ? undefined : command };
    return {
      ...common,
      failed: Boolean(exitCode) || (status ?? 'completed') !== 'completed',
      text,
      exitCode,
      act,
    };
  });
