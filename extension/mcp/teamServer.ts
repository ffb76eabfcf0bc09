import { McpServer, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { RoleKind } from '../../shared/model';
import { TOOL_SERVER_NAME, toolInputsFor, toolsOf } from '../../shared/teamTools';
import { every } from '../system/events';
import { parseValue } from '../system/json';
import { callHost } from './hostLink';
import { descriptions } from './teamDescriptions';

// The team's tools over MCP. It passes every call on unchecked: the window decides, and records what it refuses.

const Environment = z.object({
  AI_WORKSPACE_HOME: z.string(),
  AI_WORKSPACE_TERMINAL: z.string(),
  AI_WORKSPACE_TOKEN: z.string(),
  AI_WORKSPACE_ROLE: RoleKind,
  /** The ids of the agents that can join a team. */
  AI_WORKSPACE_AGENTS: z.string(),
  AI_WORKSPACE_OUTSIDE: z.string().optional(),
});

/** An agent may give up on a call that is silent for half an hour. */
const PROGRESS_MS = 20_000;

function createServer(env: z.infer<typeof Environment>): McpServer {
  const identity = {
    dataFolder: env.AI_WORKSPACE_HOME,
    terminalId: env.AI_WORKSPACE_TERMINAL,
    token: env.AI_WORKSPACE_TOKEN,
    isOutside: env.AI_WORKSPACE_OUTSIDE !== undefined,
  };
  const toolInputs = toolInputsFor(env.AI_WORKSPACE_AGENTS.split(','));
  const mcp = new McpServer({ name: TOOL_SERVER_NAME, version: '1' });
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });

  server.setRequestHandler('tools/list', () => ({
    tools: toolsOf[env.AI_WORKSPACE_ROLE].map((name) => ({
      name,
      description: descriptions[name],
      inputSchema: z.toJSONSchema(toolInputs[name], { io: 'input' }) as Tool['inputSchema'],
    })),
  }));

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: request }) => {
    const progressToken = request._meta?.progressToken;
    let progress = 0;
    const heartbeat = every(PROGRESS_MS, () => {
      if (progressToken === undefined) return;
      request
        .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress } })
        .catch(() => undefined);
    });
    try {
      const { refused, text } = await callHost(identity, params.name, params.arguments, request.signal);
      return { isError: refused, content: [{ type: 'text', text }] };
    } finally {
      heartbeat.dispose();
    }
  });
  return mcp;
}

const environment = parseValue(Environment, process.env);
if (environment.ok) {
  serveStdio(() => createServer(environment.value));
  // A wait would otherwise keep this process alive after its agent has died.
  process.stdin.once('end', () => process.exit());
} else {
  console.error(`This server is started by AI Workspace. ${environment.reason}`);
  process.exitCode = 2;
}
