import * as z from 'zod';
import type { RoleKind } from '../../shared/model';
import { toolInputsFor, toolsOf } from '../../shared/teamTools';
import { teamAgents } from '../agents';
import { historyInputs } from './history/inputs';
import { descriptions } from './teamDescriptions';
import { operationsByTool } from './threadTools';
import type { Tool } from './toolSet';

// Only the build runs this. It saves each list, so that a server can give it without loading any tool's code.

/** Without a threads folder every other tool is refused, and each name is sent with every request. */
const FIRST_THREAD_TOOLS = ['list', 'create', 'resume', 'set_workspace', 'init'];
/** For an agent without the skill. As the server's instructions, it would be sent with every request. */
const ABOUT_THREADS =
  ' A thread keeps long-running work in Markdown, across conversations. You write the prose; these tools name ' +
  'the files and keep the links, so do not edit those by hand.';

const schemaOf = (input: z.ZodType): object => z.toJSONSchema(input, { io: 'input' });
const hints = (onlyReads: boolean): object => ({
  readOnlyHint: onlyReads,
  destructiveHint: false,
  openWorldHint: false,
});

const threads = [...operationsByTool].map(([name, { description, input, onlyReads = false }]) => ({
  name,
  description: `Threads: ${description}.${name === 'create' || name === 'resume' ? ABOUT_THREADS : ''}`,
  inputSchema: schemaOf(input),
  annotations: hints(onlyReads),
}));

function teamListOf(kind: RoleKind): Tool[] {
  const inputs = toolInputsFor(teamAgents().map(({ id }) => id));
  return toolsOf[kind].map((name) => ({
    name,
    description: descriptions[name],
    inputSchema: schemaOf(inputs[name]),
  }));
}

/** By the name of the set, as a server's arguments have it. */
export const lists: Readonly<Record<string, readonly Tool[]>> = {
  threads,
  'first-thread': threads.filter(({ name }) => FIRST_THREAD_TOOLS.includes(name)),
  orchestrator: teamListOf('orchestrator'),
  worker: teamListOf('worker'),
  history: Object.entries(historyInputs).map(([name, { description, input }]) => ({
    name,
    description,
    inputSchema: schemaOf(input),
    annotations: hints(true),
  })),
};
