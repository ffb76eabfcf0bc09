import * as z from 'zod';
import type { ToolAnswer } from '../../shared/teamTools';
import { parseValue } from '../system/json';
import { callHost, type Identity } from './hostLink';
import type { Call } from './toolSet';

const Environment = z.object({
  AI_WORKSPACE_HOME: z.string(),
  AI_WORKSPACE_TERMINAL: z.string(),
  AI_WORKSPACE_TOKEN: z.string(),
  AI_WORKSPACE_OUTSIDE: z.string().optional(),
});

/** Passes it on unchecked: the window decides, and records what it refuses. */
export function call({ name, input, signal }: Call): Promise<ToolAnswer> {
  return callHost(ownIdentity(), name, input, signal);
}

function ownIdentity(): Identity {
  const environment = parseValue(Environment, process.env);
  if (!environment.ok) throw new Error(`This server is started by AI Workspace. ${environment.reason}`);
  const { value: env } = environment;
  return {
    dataFolder: env.AI_WORKSPACE_HOME,
    terminalId: env.AI_WORKSPACE_TERMINAL,
    token: env.AI_WORKSPACE_TOKEN,
    isOutside: env.AI_WORKSPACE_OUTSIDE !== undefined,
  };
}
