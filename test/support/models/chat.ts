// The Chat Completions API, as far as opencode, Pi and Copilot CLI use it.
import { z } from 'zod';
import { type Dialect, type ModelRequest, type Reply, StandInModel, uniqueId, usageOf } from './standIn';

const Text = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().default('') }))
    .transform((parts) => parts.map(({ text }) => text).join('\n')),
]);
const Body = z.object({
  model: z.string(),
  messages: z.array(z.object({ role: z.string(), content: Text.catch('') })),
  tools: z.array(z.unknown()).catch([]),
});

type Call = [name: string, input: object];

/** What differs between the agents that speak it. */
export interface ChatClient {
  /** A user message without the context that the agent adds. Empty if it is all context. */
  typed(content: string): string;
  run(command: string): Call;
  /** The name of a team tool. */
  teamTool(tool: string): string;
  /** Puts `QUESTION` to the user. */
  readonly ask?: Call;
  /** Starts a subagent whose prompt is `hold`. */
  readonly delegate?: Call;
}

export function startChat(client: ChatClient): Promise<StandInModel> {
  return StandInModel.start({
    path: '/v1/chat/completions',
    read: (body) => read(body, client),
    stream: (reply, request) => stream(reply, request, client),
    format: (event) => `data: ${event.type === 'done' ? '[DONE]' : JSON.stringify(event.chunk)}\n\n`,
    titled: (title) => title,
  });
}

function read(raw: unknown, client: ChatClient): ModelRequest {
  const { messages, tools } = Body.parse(raw);
  const typed = messages.map(({ role, content }) => (role === 'user' ? client.typed(content).trim() : ''));
  const since = messages.slice(typed.findLastIndex(Boolean) + 1);
  const toolResults = since.flatMap(({ role, content }) => (role === 'tool' ? content : []));
  return {
    purpose: tools.length === 0 ? 'title' : 'turn',
    prompts: typed.filter(Boolean),
    toolResult: toolResults.at(-1),
    toolResults,
    body: raw,
  };
}

function stream(reply: Reply, { body }: ModelRequest, client: ChatClient): ReturnType<Dialect['stream']> {
  const head = {
    id: uniqueId('chat'),
    object: 'chat.completion.chunk',
    created: 1,
    model: Body.parse(body).model,
  };
  const event = (delta: object, finish_reason: string | null = null, more = {}) => ({
    type: 'chunk',
    chunk: { ...head, choices: [{ index: 0, delta, finish_reason }], ...more },
  });
  const tool_calls = callsOf(reply, client).map(([name, input], index) => ({
    index,
    id: uniqueId('call'),
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  const { input_tokens: prompt_tokens, output_tokens: completion_tokens } = usageOf(reply);
  const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
  return [
    event({ role: 'assistant' }),
    event(reply.kind === 'text' ? { content: reply.text } : { tool_calls }),
    event({}, reply.kind === 'text' ? 'stop' : 'tool_calls', { usage }),
    { type: 'done' },
  ];
}

function callsOf(reply: Reply, client: ChatClient): readonly Call[] {
  if (reply.kind === 'text') return [];
  if (reply.kind === 'use') return reply.calls;
  if (reply.kind === 'run') return [client.run(reply.command)];
  if (reply.kind === 'call') return [[client.teamTool(reply.tool), reply.input]];
  const call = client[reply.kind];
  if (!call) throw new Error(`This agent has no tool to ${reply.kind}.`);
  return [call];
}
