import { closeSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { mayHaveThreads } from './mayHaveThreads';
import { ToolServer } from './protocol';
import type { Tool, ToolCode } from './toolSet';

// The server of all our tools. Its arguments name the sets to offer. It lists them from files that the build has
// written, and loads their code at the first call.

/** The standby has read a message that it could not answer, and left it in this file descriptor. */
const HANDOVER = { flag: '--handover', descriptor: 3 };
/** The tools that lead to a first thread, while there can be none. After a call, all the thread tools. */
const FIRST_THREAD = 'first-thread';

const args = process.argv.slice(2);
const named = args.filter((word) => word !== HANDOVER.flag);
const isHandedOver = args.includes(HANDOVER.flag);

function offer(names: readonly string[]): { name: string; tools: Tool[] }[] {
  return names.map((name) => ({
    name,
    tools: JSON.parse(readFileSync(join(__dirname, 'tools', `${name}.json`), 'utf8')) as Tool[],
  }));
}

const whole = (named.length > 0 ? named : ['threads']).map((name) =>
  name === FIRST_THREAD ? 'threads' : name,
);
const sets = offer(whole);
// What the standby has listed stands, since the agent has to be told of a change.
const isShort = named.includes(FIRST_THREAD) && (isHandedOver || !mayHaveThreads(process.cwd(), process.env));
const everyTool = sets.flatMap(({ tools }) => tools);
let listed = isShort ? offer(named).flatMap(({ tools }) => tools) : everyTool;

const server = new ToolServer(
  {
    list: () => listed,
    async call(call) {
      // The first set also gets the names that none has, and words their refusal.
      const { name = '' } =
        sets.find(({ tools }) => tools.some(({ name }) => name === call.name)) ?? sets[0] ?? {};
      if (name === 'threads') listed = everyTool;
      const program = name === 'threads' || name === 'history' ? name : 'team';
      return (createRequire(__filename)(`./tools/${program}.cjs`) as ToolCode).call(call);
    },
  },
  process.stdout,
);

const start = isHandedOver ? readFileSync(HANDOVER.descriptor, 'utf8') : '';
if (isHandedOver) closeSync(HANDOVER.descriptor);
server.listen(process.stdin, start);
