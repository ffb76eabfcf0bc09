import { homedir } from 'node:os';
import type { ToolAnswer } from '../../shared/teamTools';
import { conversationBehind } from '../agents/callers';
import { CallCounter, MAX_CALLS_A_MINUTE, TOO_MANY_CALLS } from '../system/callCounter';
import { parseValue } from '../system/json';
import { dataFolderOf } from '../system/paths';
import { Caller } from '../threads/caller';
import { NoThreadsFolder } from '../threads/locate';
import { ThreadMemory } from '../threads/memory';
import type { Operation } from '../threads/operation';
import { operations } from '../threads/operations';
import type { Call } from './toolSet';

// The thread tools work on the files themselves, so they need no editor.

const ASK_FOR_FOLDER =
  'Ask the user which folder is to hold their threads, call set_workspace, and try again.';

const userHome = homedir();
const memory = new ThreadMemory(
  { userHome, dataFolder: dataFolderOf(process.env, userHome), configHome: process.env.XDG_CONFIG_HOME },
  console.error,
);
const calls = new CallCounter();
export const operationsByTool = new Map(
  Object.entries<Operation>(operations).map(([name, each]) => [name.replaceAll('-', '_'), each]),
);

async function perform(operation: Operation, given: unknown, meta: unknown): Promise<string> {
  const input = parseValue(operation.input, given ?? {});
  if (!input.ok) throw new Error(`Nothing was done. ${input.reason}`);
  // Asked at each call, since this process outlives a `/clear`.
  const conversation = await conversationBehind({
    meta,
    env: process.env,
    parentPid: process.ppid,
    userHome,
  });
  const caller = new Caller({
    ...{ cwd: process.cwd(), platform: process.platform, now: new Date(), userHome, memory },
    ...{ conversation, key: conversation?.id },
  });
  const { text } = await operation.run(input.value as never, caller);
  const { location } = caller;
  return location?.isDefault ? `(Using threads from ${location.folder.workspace})\n${text}` : text;
}

export async function call({ name, input, meta }: Call): Promise<ToolAnswer> {
  // Each agent starts a server of its own, so there is one caller.
  if (calls.count('agent') > MAX_CALLS_A_MINUTE) throw new Error(TOO_MANY_CALLS);
  const operation = operationsByTool.get(name);
  if (!operation) throw new Error(`There is no tool ${name}.`);
  try {
    return { refused: false, text: await perform(operation, input, meta) };
  } catch (error) {
    if (error instanceof NoThreadsFolder)
      return { refused: true, text: `${error.message} ${ASK_FOR_FOLDER}` };
    throw error;
  }
}
