import type { Decision } from '../../../../shared/attention';
import type { Asked } from '../../reporting/reporter';
import type { Api, PermissionRequest, QuestionRequest } from './api';

/** What one session or subagent waits for, by id. Its terminal shows the same, and either can answer. */
export function requestsOf(api: Api, sessionId: string): [string, Asked][] {
  const { session } = api.state;
  const directory = session.get(sessionId)?.directory;
  const permissions = session.permission(sessionId).map((request): [string, Asked] => [
    request.id,
    {
      on: 'permission',
      details: { ...request, call: callOf(api, request) },
      answer: (decision) => decide(api, { requestID: request.id, directory }, decision),
    },
  ]);
  const questions = session.question(sessionId).map((request): [string, Asked] => [
    request.id,
    {
      on: 'question',
      details: request,
      answer: (decision) => answer(api, { requestID: request.id, directory }, request, decision),
    },
  ]);
  return [...permissions, ...questions];
}

/** A request can come a moment before its call has its input. */
function callOf(api: Api, { tool }: PermissionRequest): object | undefined {
  const part = tool && api.state.part(tool.messageID).findLast(({ callID }) => callID === tool.callID);
  return part?.state?.status === 'running' ? { tool: part.tool, input: part.state.input } : undefined;
}

async function decide({ client }: Api, which: object, decision: Decision): Promise<boolean> {
  if (decision.kind === 'answer') return false;
  const reply =
    decision.kind === 'deny'
      ? { reply: 'reject', message: decision.reason || undefined }
      : { reply: decision.kind === 'always' ? 'always' : 'once' };
  return (await client.permission.reply({ ...which, ...reply })).data === true;
}

async function answer(
  { client }: Api,
  which: object,
  { questions }: QuestionRequest,
  decision: Decision,
): Promise<boolean> {
  if (decision.kind === 'deny') return (await client.question.reject(which)).data === true;
  if (decision.kind !== 'answer') return false;
  const answers = decision.answers.map((text, index) => {
    const { multiple, options = [] } = questions[index] ?? {};
    const chosen = text.split(', ');
    return multiple && chosen.every((each) => options.some(({ label }) => label === each)) ? chosen : [text];
  });
  return (await client.question.reply({ ...which, answers })).data === true;
}
