import * as z from 'zod';
import { asFields } from '../fields';
import { lenient } from '../lenient';
import { markersOf } from '../logs';
import { questionsIn } from '../words';

// Plans, questions and what the user types into a dialog travel in tool calls and their results.

/** Our own lead for the reason that the user gives in the dashboard. */
export const REFUSAL_LEAD = 'The user said no.';

/** A tool result with words of the user's holds one of these. They mark a refusal, answers, and a block after the result. */
export const DIALOG_MARKERS = markersOf('_error":true', 'wers":{', '},{"type":"text"');

const REFUSAL = new RegExp(
  `^(?:The user doesn't want to proceed[^\\n]*the user said:|Permission for this tool use was denied[^\\n]*the user said:|${REFUSAL_LEAD})(.*)`,
  's',
);
/** Claude Code's own words, in the place of the user's and after them. */
const NOT_TYPED = /^The user wants to clarify these questions.*|\n\nNote: The user's next message.*/s;

const Plan = z.object({ plan: z.string() });
const Answered = z.object({
  questions: z.array(z.unknown()),
  answers: z.record(z.string(), z.string()),
  annotations: lenient(z.record(z.string(), z.object({ notes: lenient(z.string()) }))),
});

/** What a call puts to the user. */
export function saidInCall(tool: string, input: unknown): string {
  if (tool === 'ExitPlanMode') return Plan.safeParse(input).data?.plan ?? '';
  return tool === 'AskUserQuestion' ? questionsIn(input) : '';
}

export function reasonInRefusal(result: string): string {
  return (REFUSAL.exec(result)?.[1] ?? '').trim().replace(NOT_TYPED, '');
}

export function answersIn(toolUseResult: unknown): string[] {
  if (!asFields(toolUseResult).answers) return [];
  const { answers = {}, annotations = {} } = Answered.safeParse(toolUseResult).data ?? {};
  return [...Object.values(answers), ...Object.values(annotations).map(({ notes = '' }) => notes)];
}
